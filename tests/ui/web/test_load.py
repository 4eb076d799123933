"""What a page costs, in counts."""

import json

from playwright.sync_api import expect

# What xterm.js does for each letter that a new terminal shows.
MEASURE_A_LETTER = """() => {
    const ruler = document.querySelector(".xterm-width-cache-measure-container span");
    ruler.textContent += "m";
    return ruler.offsetWidth;
}"""


def test_a_terminal_restyles_nothing_around_it_and_a_page_that_goes_is_dropped_at_once(bench, browser, room):
    project = bench.project()
    sessions = [bench.session(project) for _ in range(3)]
    room.open_session(sessions[0].id)
    room.expect_terminal("ready>")

    def restyled():
        browser.start_tracing(page=room.page, categories=["devtools.timeline"])
        room.page.evaluate(MEASURE_A_LETTER)
        events = json.loads(browser.stop_tracing())["traceEvents"]
        return sum(event["args"].get("elementCount", 0) for event in events if event["name"] == "UpdateLayoutTree")

    assert min(restyled() for _ in range(3)) <= 20  # the page may have had something else to do
    room.page.add_style_tag(content=".nothing:has(.at-all) span { color: red }")
    assert restyled() > 20  # see the head of base.css

    room.page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide', { persisted: true }))")
    room.go("Tasks")
    room.page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide'))")
    expect(room.page.get_by_role("main")).to_have_count(0)
