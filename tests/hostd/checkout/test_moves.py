"""History, and the steps that move HEAD: updates, cherry-picks, reverts, resets, and their conflicts."""

from types import SimpleNamespace

import pytest

from hostd.checkout.checkpoints import retention
from protocol.changes import Scope
from protocol.checkout_review import CheckoutConflict, CheckoutHistory, CheckoutMessage, CommitCheckout
from protocol.source_control import Page
from protocol.steps import Apply, OnFiles, Proceed, PutBack, Reset, Resolve, Update


async def undo(target, checkout, outcome):
    await target.rewind(checkout, SimpleNamespace(id=outcome.checkpoint))


async def test_history_is_paged_from_a_fixed_tip(sandbox, target, repo, commit_file):
    checkout, path = await target.checkout(repo)
    for name in "abc":
        commit_file(path, name, "x\n")
    first = await target.ask(CheckoutHistory(checkout, Page(limit=2)))
    commit_file(path, "d", "x\n")
    second = await target.ask(CheckoutHistory(checkout, Page(first.tip, skip=2, limit=2)))
    assert [commit.subject for commit in first.commits + second.commits][:3] == ["Write c", "Write b", "Write a"]
    assert (first.more, second.more, second.commits[1].parents) == (True, False, [])
    assert len((await target.ask(CheckoutHistory(checkout, Page(since_base=True)))).commits) == 4
    assert list(await target.files(checkout, Scope("commit", second.commits[1].id))) == [
        ".gitignore",
        "a.txt",
        "src/b.py",
    ]
    assert await target.ask(CheckoutMessage(checkout, first.tip)) == "Write c"
    for name in ("--all", "nothing", "^main", "@{upstream}"):
        assert (await target.refusal(CheckoutHistory(checkout, Page(name)))).code == "COMMIT_NOT_FOUND"


@pytest.mark.parametrize("mode", ["soft", "mixed", "hard"])
async def test_a_reset_can_be_undone(sandbox, target, repo, commit_file, write, state, mode):
    checkout, path = await target.checkout(repo)
    commit_file(path, "done", "x\n")
    write(path, {"a.txt": "staged\n", "new": "x\n"})
    sandbox.git(path, "add", "a.txt")
    before = state(path)
    outcome = await target.step(checkout, Reset(mode, "HEAD~"))
    assert {area: list(files) for area, files in (await target.areas(checkout)).items()} == {
        "soft": {"staged": ["a.txt", "done"], "untracked": ["new"]},
        "mixed": {"unstaged": ["a.txt"], "untracked": ["done", "new"]},
        "hard": {"untracked": ["new"]},
    }[mode]
    await undo(target, checkout, outcome)
    assert state(path) == before


@pytest.mark.parametrize(
    "step", [Reset("hard", "main"), Update("merge"), Update("rebase"), Apply("cherry-pick", "main")]
)
async def test_no_move_overwrites_an_ignored_file(sandbox, target, repo, commit_file, state, step):
    checkout, path = await target.checkout(repo)
    commit_file(path, "mine", "x\n")
    (repo / "data.log").write_text("theirs\n")
    sandbox.git(repo, "add", "--force", "data.log")
    sandbox.git(repo, "commit", "-m", "Track it")
    (path / "data.log").write_text("precious\n")
    before = state(path)
    assert ((await target.refused(checkout, step)).details["files"], state(path)) == (["data.log"], before)


async def test_a_hard_reset_spares_what_is_too_large_to_save(target, repo, monkeypatch):
    monkeypatch.setattr(retention, "MAX_FILE_BYTES", 100)
    checkout, path = await target.checkout(repo)
    (path / "a.txt").write_text("x" * 200)
    assert (await target.refused(checkout, Reset("hard", "HEAD"))).code == "IN_THE_WAY"


@pytest.mark.parametrize(("strategy", "parents"), [("merge", 2), ("rebase", 1)])
async def test_update_from_the_base(sandbox, target, repo, commit_file, hook, state, strategy, parents):
    checkout, path = await target.checkout(repo)
    commit_file(path, "mine", "x\n")
    commit_file(repo, "theirs", "x\n")
    hook("post-merge", "echo the hook ran")
    hook("post-rewrite", "echo the hook ran")
    before = state(path)
    assert (await target.status(checkout)).behind_base == 1
    outcome = await target.step(checkout, Update(), strategy)
    status = await target.status(checkout)
    assert (status.behind_base, len(status.commits[0].parents), "the hook ran" in outcome.output) == (0, parents, True)
    assert list(await target.files(checkout)) == ["mine"]
    assert "already" in (await target.step(checkout, Update())).summary
    await undo(target, checkout, outcome)
    assert state(path) == before


@pytest.mark.parametrize("strategy", ["merge", "rebase"])
async def test_uncommitted_work_stays_and_is_never_stashed(sandbox, target, repo, commit_file, strategy):
    sandbox.git(repo, "config", f"{strategy}.autoStash", "true")
    checkout, path = await target.checkout(repo)
    (path / "a.txt").write_text("mine\n")
    commit_file(repo, "other", "x\n")
    await target.step(checkout, Update(strategy))
    commit_file(repo, "a.txt", "theirs\n")
    error = await target.refused(checkout, Update(strategy))
    assert ("a.txt" in error.message, (path / "a.txt").read_text(), sandbox.git(path, "stash", "list")) == (
        True,
        "mine\n",
        "",
    )


async def test_cherry_pick_and_revert_of_a_merge_too(sandbox, target, repo, commit_file):
    checkout, path = await target.checkout(repo)
    await target.step(checkout, Apply("cherry-pick", commit_file(repo, "picked", "x\n")))
    commit_file(repo, "merged", "x\n")
    sandbox.git(path, "commit", "--amend", "-m", "Another commit than the base's")
    await target.step(checkout, Update("merge"))
    await target.step(checkout, Apply("revert", "HEAD"))
    assert ((path / "picked").exists(), (path / "merged").exists()) == (True, False)


async def test_a_cherry_pick_that_turns_out_empty_can_be_skipped(target, repo, commit_file):
    checkout, path = await target.checkout(repo)
    error = await target.refused(checkout, Apply("cherry-pick", commit_file(path, "same", "x\n")))
    assert "skip" in error.remedy
    await target.step(checkout, Proceed("skip"))
    assert (await target.status(checkout)).operation is None


@pytest.mark.parametrize("kind", ["merge", "rebase", "cherry-pick", "revert"])
async def test_each_operation_is_aborted_or_resolved_and_continued(sandbox, target, repo, commit_file, state, kind):
    sandbox.git(repo, "config", "core.editor", "sleep 600 #")
    checkout, path = await target.checkout(repo)
    first = commit_file(path, "a.txt", "one\nfirst\nthree\n")
    commit_file(repo, "a.txt", "one\nbase's\nthree\n")
    if kind == "revert":
        commit_file(path, "a.txt", "one\nsecond\nthree\n")
    step = Update(kind) if kind in ("merge", "rebase") else Apply(kind, first if kind == "revert" else "main")
    before = state(path)

    assert (await target.step(checkout, step)).conflicts == ["a.txt"]
    assert (await target.status(checkout)).operation.kind == kind
    assert await target.areas(checkout) == {"conflicts": {"a.txt": "conflicted"}}
    assert (await target.refused(checkout, Proceed("continue"))).code == "UNRESOLVED_CONFLICTS"
    assert (await target.refused(checkout, Reset("hard", "HEAD"))).code == "OPERATION_UNDER_WAY"
    assert (await target.refused(checkout, Resolve("a.txt", "disk"))).code == "CONFLICT_MARKERS"
    assert "in conflict" in (await target.refused(checkout, OnFiles("stage", ["."]))).message
    await target.step(checkout, Resolve("a.txt", "text", "one\nboth\nthree\n"))
    aborted = await target.step(checkout, Proceed("abort"))
    assert state(path) == before

    await undo(target, checkout, aborted)
    await target.step(checkout, Proceed("continue"))
    status = await target.status(checkout)
    assert (status.operation, status.branch, await target.areas(checkout)) == (None, checkout.branch, {})
    assert sandbox.git(path, "show", "HEAD:a.txt") == "one\nboth\nthree"
    assert "#" not in await target.ask(CheckoutMessage(checkout, "HEAD"))


async def test_a_rebase_stops_at_each_conflict_and_names_the_sides(sandbox, target, repo, commit_file):
    checkout, path = await target.checkout(repo)
    for name in ("a.txt", "src/b.py"):
        commit_file(path, name, "mine\n")
        commit_file(repo, name, "theirs\n")
    sandbox.git(repo, "branch", "icode/just-begun")
    await target.step(checkout, Update("rebase"))
    operation = (await target.status(checkout)).operation
    assert (operation.ours, operation.theirs[8:], operation.progress) == ("main", "Write a.txt", "1 of 2")
    await target.step(checkout, Resolve("a.txt", "theirs"))
    assert (await target.step(checkout, Proceed("continue"))).conflicts == ["src/b.py"]

    await target.step(checkout, Proceed("abort"))
    sandbox.git(repo, "branch", "also-there")
    await target.step(checkout, Update("merge"))
    assert (await target.status(checkout)).operation.theirs == "main"


@pytest.fixture
def conflict(sandbox, target):
    async def make(base, ours, theirs):
        repo = sandbox.repo(files={"file": base} if base else {"other": ""})
        checkout, path = await target.checkout(repo)
        for folder, content in ((path, ours), (repo, theirs)):
            (folder / "file").write_bytes(content) if content else (folder / "file").unlink()
            sandbox.git(folder, "add", "--all")
            sandbox.git(folder, "commit", "-m", "Change it")
        await target.step(checkout, Update("merge"))
        return checkout, path / "file", await target.ask(CheckoutConflict(checkout, "file"))

    return make


@pytest.mark.parametrize(
    "sides", [(b"a\n", b"b\n", None), (b"a\n", None, b"c\n"), (b"\0a", b"\0b", b"\0c"), (None, b"b\n", b"c\n")], ids=str
)
async def test_either_side_can_be_taken_and_taken_back(target, conflict, state, sides):
    checkout, file, found = await conflict(*sides)
    assert (found.has_ours, found.has_theirs, found.mergeable) == (bool(sides[1]), bool(sides[2]), not sides[0])
    before = state(file.parent)
    for take, content in zip(["ours", "theirs"], sides[1:], strict=True):
        outcome = await target.step(checkout, Resolve("file", take))
        assert (file.read_bytes() if file.exists() else None) == content
        assert set(await target.areas(checkout)) <= {"staged"}
        await target.step(checkout, PutBack(outcome.saved))
        assert state(file.parent) == before


async def test_a_resolution_keeps_the_bytes_of_the_lines_that_it_keeps(target, conflict):
    sides = (b"\xef\xbb\xbfcaf\xe9\r\nmixed\nlone\rcr\r\n%s\r\nend" % word for word in (b"base", b"\xe8", b"theirs"))
    checkout, file, found = await conflict(*sides)
    assert ("<<<<<<<" in found.result, found.ours.split("\r\n")[2], found.base.split("\r\n")[2]) == (
        True,
        "\\xe8",
        "base",
    )
    text = "caf\\xe9\nmixed\nlone␍cr\n\\xe8\ntheirs\nnew\nend"
    assert (await target.refused(checkout, Resolve("file", "text", text.replace("new", "né")))).code == "NOT_UTF8"
    await target.step(checkout, Resolve("file", "text", text, found.version))
    assert file.read_bytes() == b"\xef\xbb\xbfcaf\xe9\r\nmixed\nlone\rcr\r\n\xe8\r\ntheirs\r\nnew\r\nend"


async def test_a_resolution_never_overwrites_a_newer_file(target, conflict):
    checkout, file, found = await conflict(b"a\n", b"b\n", b"c\n")
    file.write_text("the agent's\n")
    assert (await target.refused(checkout, Resolve("file", "text", "mine\n", found.version))).code == "DIFF_CHANGED"
    await target.step(checkout, Resolve("file", "disk"))
    assert (file.read_text(), await target.areas(checkout)) == ("the agent's\n", {"staged": {"file": "modified"}})


async def test_tracked_files_only_and_an_amendment_that_can_be_undone(sandbox, target, repo, write):
    checkout, path = await target.checkout(repo)
    write(path, {"a.txt": "x\n", "new": "x\n"})
    assert (await target.refusal(CommitCheckout(checkout, "", amend=True))).code == "NOTHING_TO_AMEND"
    first = await target.ask(CommitCheckout(checkout, "#1 First", "tracked"))
    assert await target.areas(checkout) == {"untracked": {"new": "added"}}
    amended = await target.ask(CommitCheckout(checkout, "", "everything", amend=True))
    assert (amended.subject, amended.replaced, (await target.status(checkout)).ahead_of_base) == (
        "#1 First",
        first.commit,
        1,
    )
    await target.step(checkout, Reset("soft", amended.replaced))
    assert await target.areas(checkout) == {"staged": {"new": "added"}}


async def test_commits_and_merges_are_signed(sandbox, target, repo, commit_file):
    signer = (
        'cat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; printf -- "-----BEGIN PGP SIGNATURE-----\\nmine\\n"'
    )
    checkout, path = await target.checkout(repo)
    commit_file(repo, "theirs", "x\n")
    sandbox.git(repo, "config", "gpg.program", sandbox.script("signer", signer))
    sandbox.git(repo, "config", "commit.gpgSign", "true")
    (path / "mine").touch()
    await target.ask(CommitCheckout(checkout, "Mine", "everything"))
    await target.step(checkout, Update("merge"))
    assert ["gpgsig" in sandbox.git(path, "cat-file", "commit", each) for each in ("HEAD", "HEAD^")] == [True, True]


async def test_a_resolution_that_is_undone_can_be_had_again_and_is_no_discard(target, conflict):
    checkout, file, _ = await conflict(b"a\n", b"b\n", b"c\n")
    resolved = await target.step(checkout, Resolve("file", "text", "typed by hand\n"))
    assert (await target.refused(checkout, PutBack())).code == "NOTHING_TO_UNDO"
    undone = await target.step(checkout, PutBack(resolved.saved))
    await target.step(checkout, PutBack(undone.saved))
    assert file.read_text() == "typed by hand\n"


async def test_an_aborted_merge_gets_no_conflict_back(target, conflict):
    checkout, _, _ = await conflict(b"a\n", b"b\n", b"c\n")
    resolved = await target.step(checkout, Resolve("file", "ours"))
    await target.step(checkout, Proceed("abort"))
    assert (await target.refused(checkout, PutBack(resolved.saved))).code == "CHANGED_SINCE"


@pytest.mark.parametrize("how", [None, "continue", "skip", "abort"])
async def test_no_commit_of_a_rebase_overwrites_an_ignored_file(sandbox, target, repo, commit_file, how):
    checkout, path = await target.checkout(repo)
    commit_file(path, "a.txt", "mine\n")
    (path / "data.log").write_text("tracked for a while\n")
    sandbox.git(path, "add", "--force", "data.log")
    sandbox.git(path, "commit", "-m", "Track it")
    if how != "abort":
        sandbox.git(path, "rm", "data.log")
        sandbox.git(path, "commit", "-m", "Drop it")
    commit_file(repo, "a.txt", "theirs\n")
    if how:
        await target.step(checkout, Update("rebase"))
        await target.step(checkout, Resolve("a.txt", "theirs"))
    (path / "data.log").write_text("precious\n")
    error = await target.refused(checkout, Proceed(how) if how else Update("rebase"))
    assert (error.details["files"], (path / "data.log").read_text()) == (["data.log"], "precious\n")


@pytest.mark.parametrize("kind", ["rebase", "cherry-pick"])
async def test_continuing_keeps_lines_of_the_message_that_look_like_comments(sandbox, target, repo, commit_file, kind):
    checkout, path = await target.checkout(repo)
    message = "#123 Fix it\n\nBody.\n# Heading"
    for folder in (path, repo):
        commit_file(folder, "a.txt", folder.name)
        sandbox.git(folder, "commit", "--amend", "--cleanup=whitespace", "-m", message)
    await target.step(checkout, Update(kind) if kind == "rebase" else Apply(kind, "main"))
    await target.step(checkout, Resolve("a.txt", "theirs"))
    await target.step(checkout, Proceed("continue"))
    assert (await target.ask(CheckoutMessage(checkout, "HEAD")), (await target.status(checkout)).operation) == (
        message,
        None,
    )


async def test_committing_everything_leaves_a_nested_repository_and_reaches_outside_a_sparse_cone(
    sandbox, target, repo, write
):
    checkout, path = await target.checkout(repo)
    sandbox.git(path, "sparse-checkout", "set", "other")
    sandbox.repo("profile/worktrees/one/nested")
    write(path, {"outside/new": "x\n"})
    await target.ask(CommitCheckout(checkout, "Work", "everything"))
    assert await target.files(checkout, Scope("commit", "HEAD")) == {"outside/new": ("added", 1, 0)}
