"""Every screen, as axe sees it and at the sizes that it must fit."""

import pytest
from playwright.sync_api import expect

from protocol.projects import SetProject
from protocol.sessions import RenameSession, SendMessage
from protocol.settings import SetSetting
from tests.support.requirements import npm_folder

AUDIT = """async () => (await axe.run()).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))"""
STICKING_OUT = """() => [...document.querySelectorAll(".shell :is(button, a, .field), dialog :is(button, .field)")]
    .filter((control) => {
        const [own, frame] = [control, control.closest(".pane, dialog, body")].map((e) => e.getBoundingClientRect());
        return own.width && (own.left < frame.left || own.right > frame.right + 0.5);
    })
    .map((control) => control.outerHTML)"""


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 1280), ("light", 390)])
def test_nothing_is_serious_and_nothing_sticks_out(bench, room, theme, width):
    def check():
        assert room.page.evaluate(AUDIT) == []
        assert room.page.evaluate(STICKING_OUT) == []

    bench.call(SetSetting("ui.theme", theme))
    room.page.set_viewport_size({"width": width, "height": 800})
    room.visit().page.evaluate((npm_folder("bundle") / "axe-core/axe.min.js").read_text())
    check()

    project = bench.project("a-project-whose-name-goes-on-and-on-and-on-and-on", {"app.py": "price = 1\n"})
    bench.call(SetProject(project.id, "bypass_permissions", "true"))
    session = bench.session(project)
    bench.call(
        RenameSession(session.id, "Retry failed charges with back-off, at most five times, and then tell someone")
    )
    bench.write(session, "app.py", "price = 2  # in cents\n")
    bench.run(session, f"report blocked permission {'very-long-' * 20}")
    expect(room.needs).to_have_count(1)
    bench.call(SendMessage(session.id, "Then run the tests"))
    check()

    for key in ["n", "a", "?", "Control+k"]:
        room.page.keyboard.press(key)
        expect(room.dialog).to_be_visible()
        check()
        room.page.keyboard.press("Escape")
        expect(room.dialog).to_be_hidden()

    room.go("Sessions")
    room.expect_terminal("ready>")
    check()
    room.run_command("Go to the changes")
    room.open_diff("app.py")
    check()
    room.go("Settings")
    expect(room.page.get_by_role("group", name="Harnesses")).to_contain_text("puppet")
    check()
