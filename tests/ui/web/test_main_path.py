"""From a first sign-in to a commit, and across crashes."""

from playwright.sync_api import expect


def test_from_sign_in_to_commit(sandbox, room):
    repo = sandbox.repo("billing", {"app.py": "price = 1\n"})
    room.add_project(repo)
    session = room.new_session("shell")
    room.type("echo 'price = 2' > app.py; echo written-$((6 * 7))")
    room.expect_terminal("written-42")

    diff = room.open_diff("app.py")
    expect(diff).to_contain_text("price = 1")
    expect(diff).to_contain_text("price = 2")
    room.commit("Raise the price")

    room.show_changes("Since the base")
    expect(room.files).to_contain_text("committed")
    assert sandbox.git(repo, "log", "-1", "--format=%s", f"icode/{session}") == "Raise the price"
    assert (repo / "app.py").read_text() == "price = 1\n"
