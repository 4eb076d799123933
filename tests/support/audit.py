"""A screen as axe sees it, and whether its controls fit."""

import pytest

from protocol.settings import SetSetting
from tests.support.requirements import npm_folder

WIDE, NARROW = 1280, 390
AUDIT = """async (options) => (await axe.run({ ...options, resultTypes: ["violations"] })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))"""
WITHOUT_COLOURS = {"rules": {"color-contrast": {"enabled": False}}}  # the slowest rule, and the same at any width
STICKING_OUT = """() => [...document.querySelectorAll(".shell :is(button, a, .field), dialog :is(button, .field)")]
    .filter((control) => {
        const [own, frame] = [control, control.closest(".pane, dialog, body")].map((e) => e.getBoundingClientRect());
        const scrolls = control.closest("[role=tablist], [data-layout=board]");
        return control.checkVisibility({ visibilityProperty: true }) && own.width && !scrolls
            && (own.left < frame.left || own.right > frame.right + 0.5);
    })
    .map((control) => control.outerHTML)"""
REPAINTED = """async (dark) => {
    do await new Promise(requestAnimationFrame); while (Quasar.Dark.isActive !== dark);
    await new Promise(requestAnimationFrame);
}"""


@pytest.fixture(params=[WIDE, NARROW])
def check(request, sandbox, room):
    """Call it on each screen. The test runs at both widths, and the wide one is looked at in both themes."""
    page = room.page

    def use(scheme):
        page.emulate_media(color_scheme=scheme)
        page.evaluate(REPAINTED, scheme == "dark")

    def check():
        if not page.evaluate("'axe' in window"):
            page.evaluate((npm_folder("bundle") / "axe-core/axe.min.js").read_text())
        assert page.evaluate(AUDIT, {} if request.param == WIDE else WITHOUT_COLOURS) == []
        assert page.evaluate(STICKING_OUT) == []
        if request.param == WIDE:
            use("dark")
            assert page.evaluate(AUDIT, {"runOnly": ["color-contrast", "link-in-text-block"]}) == [], "when dark"
            use("light")

    sandbox.client().call(SetSetting("ui.theme", "system"))
    page.set_viewport_size({"width": request.param, "height": 800})
    room.visit()
    return check
