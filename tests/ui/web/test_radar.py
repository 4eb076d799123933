import pytest
from playwright.sync_api import expect

from protocol.sessions import RenameSession
from tests.support import fake_agent
from tests.support.sandbox import eventually

PATH = "billing/<b>retries</b>/a-rather-long-name-for-a-file-that-goes-on-and-on.py"


@pytest.fixture
def rivals(sandbox, desk, bench):
    """A direct agent, a task and a shell, of which the first conflicts with the others and the last with the base."""
    project = desk.bench.project(files={"app.py": "one\ntwo\nthree\n", "README": "Hello\n"})
    direct = desk.bench.wait(desk.bench.session(), activity="idle")
    task, shell = desk.working(title="Retry failed charges"), desk.bench.session(harness="shell")
    desk.call(RenameSession(direct.id, "Prices in <i>cents</i>"))
    for session, files in ((direct, [PATH, "app.py"]), (desk.session(task), [PATH]), (shell, ["app.py", "README"])):
        for path in files:
            bench.write(session, path, f"{session.id}\n")
    sandbox.git(project.path, "rm", "README")
    sandbox.git(project.path, "commit", "-m", "Drop it")
    return direct, task, shell


def test_a_conflict_shows_on_both_sides_is_told_and_goes(desk, bench, room, rivals):
    direct, task, shell = rivals
    banners = room.visit(f"/sessions/{direct.id}").page.get_by_role("status", name="Conflicts")
    expect(room.session(direct.id)).to_contain_text("Conflicts with 2 others")
    expect(room.session(desk.session(task).id)).to_contain_text("Conflicts with Prices in <i>cents</i>")
    expect(banners).to_contain_text(f"{PATH} · added on both sides; line 1 here; line 1 there")
    expect(banners.get_by_role("button")).to_have_text(["Tell this agent", "Tell the other", "Tell this agent"])

    banners.get_by_role("button").last.click()
    [prompt] = eventually(lambda: fake_agent.prompts(direct.worktree))
    assert (shell.branch in prompt, "app.py" in prompt, PATH in prompt) == (True, True, False)
    room.visit(f"/tasks/{task.id}")
    expect(banners).to_contain_text("Conflicts with “Prices in <i>cents</i>”")
    room.run_command("Tell this agent")
    eventually(lambda: "task.messaged" in desk.log(task))

    room.run_command("Go to the radar")
    expect(room.rows("Conflicts")).to_have_count(3)
    expect(room.rows("Suggested landing order")).to_contain_text(["1. Retry failed", "2. Prices", "3. Shell"])
    bench.write(direct, "app.py", "one\ntwo\nthree\n")
    expect(room.rows("Conflicts")).to_have_count(2)


def test_nothing_is_serious_and_nothing_sticks_out(room, rivals, check):
    room.visit(f"/sessions/{rivals[0].id}")
    expect(room.page.locator(".clash")).to_have_count(2)
    check()
    room.run_command("Go to the radar")
    expect(room.rows("Conflicts")).to_have_count(3)
    check()
