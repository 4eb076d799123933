"""Five tasks in one train, of which one conflicts, and one breaks the check only together with another."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from protocol.undo import RestoreSession

FILES = {"prices.sh": "tea=3\n", "motto.txt": "Drink\n", "test_shop.sh": "true\n"}
TASKS = {
    "Rename the price": "write prices.sh green_tea=3",
    "Change the motto": "write motto.txt Sip",
    "Test the price": 'write test_tea.sh . ./prices.sh && test "$tea" = 3 || ! echo tea has no price',
    "Another motto": "write motto.txt Gulp",
    "Write a menu": "write MENU.md Sencha",
}


@pytest.mark.timeout(400)
def test_exactly_the_right_three_reach_the_branch(sandbox, desk, room):
    repo = Path(desk.bench.project(files=FILES).path)
    desk.bench.set(check="for test in test_*.sh; do sh $test || exit 1; done")
    tasks = [desk.new(instruction, title=title) for title, instruction in TASKS.items()]
    room.go("Tasks")
    expect(room.rows("To review").filter(has_text="Check passed")).to_have_count(5, timeout=120_000)
    expect(room.rows("To review").filter(has_text="Conflict")).to_have_count(2)
    room.go("Projects")
    expect(room.needs.filter(has_text="Check passed")).to_have_count(5)
    room.go("Tasks")

    room.button("Land…").click()
    for title in TASKS:
        room.button(f"Add: {title}").click()
    expect(room.rows("Train")).to_contain_text([f"{title}{repo.name}To review" for title in TASKS])
    expect(room.rows("Train").last).to_contain_text("after a commit of its 1 uncommitted file")
    room.answer("Land")
    expect(room.button("Undo landing")).to_be_visible(timeout=120_000)
    expect(room.rows("Cars")).to_contain_text(["Landed", "Landed", "tea has no price", "in motto.txt", "Landed"])

    landed = ["Rename the price", "Change the motto", "Write a menu"]
    assert sandbox.git(repo, "log", "--reverse", "--format=%s").split("\n") == ["First commit", *landed]
    assert (sandbox.git(repo, "status", "--short"), (repo / "motto.txt").read_text()) == ("", "Sip\n")
    room.button("Send back: Another motto").click()
    desk.wait(tasks[3], tries=2)
    room.button("Clean up").click()
    expect(room.toast).to_contain_text("Removed the checkouts of 3 tasks")
    room.button("Undo landing").click()
    expect(room.toast).to_contain_text("icode session restore")
    for place in (0, 1, 4):
        desk.call(RestoreSession(desk.show(tasks[place]).session))
    room.button("Undo landing").click()
    expect(room.rows("Cars").first).to_contain_text("Undone")
    assert sandbox.git(repo, "log", "--format=%s") == "First commit"
