import os

import pytest
import trio

from protocol.checkout_review import CommitCheckout


@pytest.fixture
async def edited(sandbox, target, repo):
    """A checkout with a staged edit, a further edit of that file, and a new file."""
    checkout, path = await target.checkout(repo)
    (path / "a.txt").write_text("staged\n")
    sandbox.git(path, "add", "a.txt")
    (path / "a.txt").write_text("unstaged\n")
    (path / "new").touch()
    return checkout


async def test_a_commit_takes_what_is_staged_and_then_everything(sandbox, target, repo, hook, edited):
    sandbox.git(repo, "config", "commit.cleanup", "strip")
    hook("pre-commit", "git diff --cached --name-only -- '*.txt' | sed 's/^/checked /'")
    commit = await target.ask(CommitCheckout(edited, "#12 Café\n\nWhy."))
    assert (commit.subject, commit.branch) == ("#12 Café", "icode/one")
    assert "checked a.txt" in commit.output
    assert sandbox.git(repo, "show", f"{commit.commit}:a.txt") == "staged"
    error = await target.refusal(CommitCheckout(edited, "More"))
    assert (error.code, "--all" in error.remedy) == ("NOTHING_TO_COMMIT", True)
    await target.ask(CommitCheckout(edited, "More", "everything"))
    assert sandbox.git(edited.path, "status", "--short") == ""
    assert (await target.refusal(CommitCheckout(edited, "More", "everything"))).code == "NOTHING_TO_COMMIT"


async def test_a_commit_needs_a_message_and_an_identity(sandbox, target, edited):
    assert (await target.refusal(CommitCheckout(edited, " \n"))).code == "EMPTY_MESSAGE"
    assert (await target.refusal(CommitCheckout(edited, "é" * 50_001))).code == "TEXT_TOO_LONG"
    (sandbox.home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    assert (await target.refusal(CommitCheckout(edited, "Work"))).code == "NO_IDENTITY"


async def test_a_refusing_hook_is_quoted_and_the_index_is_as_it_was(sandbox, target, hook, edited):
    hook("pre-commit", "echo lint found 3 faults; exit 1")
    error = await target.refusal(CommitCheckout(edited, "Work", "everything"))
    assert (error.code, "lint found 3 faults" in error.message) == ("COMMIT_FAILED", True)
    assert sandbox.git(edited.path, "status", "--short") == "MM a.txt\n?? new"


@pytest.mark.parametrize(("name", "status"), [("pre-commit", "MM a.txt\n?? new"), ("post-commit", "")])
async def test_a_cancelled_commit_leaves_an_index_that_fits_head(sandbox, target, repo, hook, edited, name, status):
    os.mkfifo(started := sandbox.home / "started")
    hook(name, f"echo > {started}; sleep 600")
    async with trio.open_nursery() as nursery:
        nursery.start_soon(target.ask, CommitCheckout(edited, "Work", "everything"))
        await trio.Path(started).read_text()
        nursery.cancel_scope.cancel()
    assert sandbox.git(edited.path, "status", "--short") == status
    assert list(repo.glob(".git/**/*.lock")) == []


async def test_conflict_markers_are_not_committed_and_a_resolved_merge_is(sandbox, target, repo, commit_file):
    checkout, path = await target.checkout(repo)
    commit_file(path, "a.txt", "ours\n")
    commit_file(repo, "a.txt", "theirs\n")
    sandbox.run("git", "merge", "main", cwd=path)
    error = await target.refusal(CommitCheckout(checkout, "Merge", "everything"))
    assert (error.code, error.details["files"]) == ("UNRESOLVED_CONFLICTS", ["a.txt"])
    sandbox.git(path, "checkout", "HEAD", "a.txt")
    await target.ask(CommitCheckout(checkout, "Merge"))
    assert len(sandbox.git(path, "log", "-1", "--format=%p").split()) == 2


async def test_what_an_agent_stages_during_a_refused_commit_stays_staged(sandbox, target, hook, edited):
    hook("pre-commit", "git mv new renamed; exit 1")
    await target.refusal(CommitCheckout(edited, "Work", "everything"))
    assert "A  renamed" in sandbox.git(edited.path, "status", "--short")


async def test_a_commit_that_would_be_on_no_branch_is_refused(sandbox, target, edited):
    sandbox.git(edited.path, "switch", "--detach")
    assert (await target.refusal(CommitCheckout(edited, "Work"))).code == "DETACHED_HEAD"
