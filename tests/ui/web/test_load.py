"""What a page costs, in counts."""

import json
from functools import partial

from playwright.sync_api import expect

from protocol.sessions import RenameSession

# What xterm.js does for each letter that a new terminal shows.
MEASURE_A_LETTER = """() => {
    const ruler = document.querySelector(".xterm-width-cache-measure-container span");
    ruler.textContent += "m";
    return ruler.offsetWidth;
}"""


def test_a_change_restyles_little_around_it_and_a_page_that_goes_is_dropped_at_once(bench, browser, room):
    project = bench.project()
    sessions = [bench.session(project) for _ in range(3)]
    room.open_session(sessions[0].id)
    room.expect_terminal("ready>")

    def restyled(change):
        browser.start_tracing(page=room.page, categories=["devtools.timeline"])
        change()
        events = json.loads(browser.stop_tracing())["traceEvents"]
        return sum(event["args"].get("elementCount", 0) for event in events if event["name"] == "UpdateLayoutTree")

    def measure_a_letter():
        room.page.evaluate(MEASURE_A_LETTER)

    def rename(title):
        bench.call(RenameSession(sessions[1].id, title))
        expect(room.session(sessions[1].id)).to_contain_text(title)
        measure_a_letter()

    # The least of three, since the page may have had something else to do.
    assert min(restyled(measure_a_letter) for _ in range(3)) <= 5
    assert min(restyled(partial(rename, title)) for title in ("First", "Second", "Third")) <= 60
    room.page.add_style_tag(content=".shell:has(.nothing) span { color: red }")
    assert restyled(measure_a_letter) > 20  # see the head of base.css

    bench.write(sessions[0], "new.txt", "new\n")  # the rule for a wide diff, which sleeps until there is one
    room.open_diff("new.txt")
    room.button("Widen the diff").click()
    expect(room.session(sessions[0].id)).to_be_hidden()

    room.page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide', { persisted: true }))")
    room.go("Tasks")
    with room.page.expect_event("load"):  # NiceGUI reloads a page that the server no longer has
        room.page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide'))")
        room.page.evaluate("setInterval(() => socket.connected && socket.disconnect().connect(), 1000)")
