import pytest

from protocol.gates import MoveToStage, RunGate
from tests.support import fake_agent
from tests.support.sandbox import eventually

RESOLVE = "write shared.txt both; run git add . && GIT_EDITOR=true git rebase --continue"


@pytest.fixture
def behind(sandbox, desk, repo):
    """A task whose uncommitted work conflicts with main."""
    task = desk.reviewed("write shared.txt ours")
    (repo / "shared.txt").write_text("theirs\n")
    sandbox.git(repo, "commit", "-am", "Theirs")
    return task


def state(sandbox, desk, task):
    worktree = desk.worktree(task)
    count = sandbox.git(worktree, "rev-list", "--count", "HEAD")
    return (worktree / "shared.txt").read_text(), count, sandbox.git(worktree, "status", "--short", "--branch")[:9]


REBASED, AS_BEFORE = ("both\n", "3", "## icode/"), ("ours\n", "2", "## icode/")


def test_it_fetches_needs_no_agent_without_conflicts_and_never_pushes(sandbox, desk, hub):
    task = desk.reviewed()
    hub.push("main", {"new.txt": "new\n"})
    after = desk.call(RunGate(task.id, "rebase", wait=True))
    assert (after.gate.status, after.stage, len(after.attempts)) == ("passed", "review", 1)
    assert (desk.worktree(task) / "new.txt").exists()
    assert (fake_agent.errands(sandbox.home), hub.git("branch", "--format=%(refname:short)")) == ([], "main")


def test_with_prompts_bypassed_a_headless_agent_resolves_and_git_judges(sandbox, desk, behind):
    desk.bench.set(bypass_permissions="true")
    markers = "run git add . && GIT_EDITOR=true git rebase --continue"
    scripts = {
        "say All done!": "not finished",
        f"{markers}; say Done": "conflict markers",
        "run git rebase --skip; say Done": "dropped the work in shared.txt",
        "run git rebase --abort; say No": "not finished",
    }
    fake_agent.leave_errands(sandbox.home, *scripts, f"{RESOLVE}; say Done")
    for why in scripts.values():
        gate = desk.call(RunGate(behind.id, "rebase", wait=True)).gate
        assert (gate.status, why in gate.detail, state(sandbox, desk, behind)) == ("failed", True, AS_BEFORE)
    after = desk.call(RunGate(behind.id, "rebase", wait=True))
    assert (after.gate.status, len(after.attempts), state(sandbox, desk, behind)) == ("passed", 1, REBASED)
    assert "shared.txt" in fake_agent.errands(sandbox.home)[0]["prompt"]


@pytest.mark.parametrize("ending", ["resolved", "cancelled"])
def test_otherwise_it_is_resolved_in_the_tasks_terminal_even_across_a_crash(sandbox, desk, repo, behind, ending):
    (repo / ".icode/prompts").mkdir(parents=True)
    (repo / ".icode/prompts/rebase.md").write_text(f"hold; {RESOLVE}")
    desk.call(RunGate(behind.id, "rebase"))
    eventually(lambda: len(desk.prompts(behind)) == 2)
    desk.bench.kill_core()
    desk.release(behind) if ending == "resolved" else desk.call(MoveToStage(behind.id, "implementing"))
    desk.wait(behind, situation="review")
    assert state(sandbox, desk, behind) == (REBASED if ending == "resolved" else AS_BEFORE)
    assert fake_agent.errands(sandbox.home) == []
