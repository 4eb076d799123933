"""A project on another machine, in the control room."""

from playwright.sync_api import expect

from protocol.harnesses import ListHarnesses
from tests.support import fake_agent


def test_a_guest_is_browsed_and_offers_its_own_harnesses(sandbox, workbench, guests, room):
    guest = guests("ssh")
    (sandbox.bin / "claude").rename(guest.bin / "claude")
    workbench.call(ListHarnesses(refresh=True))
    repo = guest.repo("shop")
    workbench.project("here")
    room.go("Projects")
    room.button("Add project").click()
    room.dialog.get_by_role("combobox", name="Target").fill(guest.name)
    room.dialog.get_by_role("combobox", name="Folder").fill(str(repo)[:-2])
    room.dialog.get_by_role("option", name=f"{repo}/").click(timeout=60_000)
    room.answer("Add project")
    expect(room.project("shop")).to_contain_text(f"shop ({guest.name})")

    room.button("New session").click()
    claude, project = room.dialog.locator("[value=claude]"), room.dialog.get_by_role("combobox", name="Project")
    project.select_option(label="here")
    expect(claude).to_be_disabled()
    project.select_option(label=f"shop ({guest.name})")
    expect(claude).to_be_enabled()
    room.page.keyboard.press("Escape")

    room.open_settings("Targets")
    room.button(f"Slots of {guest.name}").click()
    room.dialog.get_by_role("textbox").fill("6")
    room.answer("Save")
    expect(room.rows("Targets").last).to_contain_text("Connected · 1 project · 6 slots · Linux")


def test_terminal_changes_and_unsaved_text_come_through_a_lost_link(workbench, desk, guests, room):
    workbench.guest = guest = guests("wsl")
    session = workbench.wait(workbench.session("hold; write b.txt hello; after-the-cut"), activity="working")
    worktree = workbench.worktree(session)
    room.open_session(session.id)
    room.open_file("README.md", ":1")
    room.page.keyboard.type("Before ")

    guest.cut()
    room.expect_state(session.id, "Unavailable")
    room.page.keyboard.type("during ")
    room.page.keyboard.press("Control+s")
    expect(room.toast).to_contain_text(guest.name)
    fake_agent.release(worktree)
    room.button(f"Connect now: {guest.name}").click()
    guest.mend()

    room.expect_state(session.id, "Done")
    room.expect_terminal("after-the-cut")
    expect(room.row("b.txt")).to_be_visible()
    room.expect_text("README.md", "Before during # A project\n")
    room.editor("README.md").click()
    room.page.keyboard.press("Control+s")
    room.expect_unsaved("README.md", False)
    assert (worktree / "README.md").read_text() == "Before during # A project\n"
    room.type("write c.txt typed")
    expect(room.row("c.txt")).to_be_visible()

    task = desk.reviewed()
    guest.cut()
    room.page.get_by_role("link", name="Why").click()
    expect(room.rows("Targets").last).to_contain_text("Unreachable")
    room.visit(f"/tasks/{task.id}")
    expect(room.button("Reject")).to_be_enabled()
    expect(room.button("Accept")).to_be_disabled()
    expect(room.page.locator(".banner.warning:visible")).to_have_count(1)
    guest.mend()
    expect(room.button("Accept")).to_be_enabled(timeout=60_000)
