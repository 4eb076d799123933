"""The areas, their diffs, and staging and discarding whole files."""

import shutil

import pytest
import trio

from hostd.checkout.diffs import raw
from hostd.checkout.steps import files as whole_files
from hostd.checkout.steps import index
from protocol.changes import BASE, REVIEW, STAGED, UNSTAGED, Scope, Subject
from protocol.checkout_review import CheckoutChanges, CheckoutImage, CheckoutPatch, KeepReviewed
from protocol.steps import OnFiles, PutBack
from tests.hostd.checkout.test_changes import NAMES, RESHAPING_CONFIG, snapshot

MORE_CONFIG = """
[status]
    renames = false
    aheadBehind = false
    relativePaths = true
[diff]
    mnemonicPrefix = true
    orderFile = .gitignore
[log]
    showSignature = true
[i18n]
    logOutputEncoding = UTF-16
[format]
    pretty = oneline
"""


@pytest.fixture(params=["", RESHAPING_CONFIG + MORE_CONFIG], ids=["plain", "reshaping"])
async def busy(request, sandbox, target, repo, commit_file, write):
    """A checkout with one of each kind of change."""
    commit_file(repo, "old name", "1\n2\n3\n4\n")
    checkout, path = await target.checkout(repo)
    commit_file(path, "café", "1\n")
    write(path, {"a.txt": "ONE\ntwo\nthree\n", "intent": "i\n", "new/deep/x": "x\ny", "empty": "", "x.log": ""})
    sandbox.git(path, "add", "a.txt")
    sandbox.git(path, "add", "--intent-to-add", "intent")
    sandbox.git(path, "mv", "old name", "new name")
    write(path, {"a.txt": "ONE\ntwo\nthree\nfour\n"})
    (path / "src/b.py").unlink()
    (path / ".gitignore").chmod(0o755)
    (path / "link").symlink_to("nowhere")
    with (sandbox.home / ".gitconfig").open("a") as file:
        file.write(request.param)
    return checkout, path


STAGED_AT_FIRST = {"a.txt": "modified", "new name": "renamed"}


async def test_each_area_has_its_files_and_its_own_diff(target, repo, busy):
    checkout, _ = busy
    git_folder = snapshot(repo / ".git")
    assert await target.areas(checkout) == {
        "staged": STAGED_AT_FIRST,
        "unstaged": {".gitignore": "modified", "a.txt": "modified", "intent": "added", "src/b.py": "deleted"},
        "untracked": {"empty": "added", "link": "added", "new/deep/x": "added"},
    }
    status = await target.status(checkout)
    assert [(commit.subject, commit.author) for commit in status.commits] == [("Write café", "Test Person")]
    assert [(file.added, file.removed) for file in status.unstaged + status.untracked] == [
        *[(0, 0), (1, 0), (1, 0), (0, 1)],
        *[(0, 0), (1, 0), (2, 0)],
    ]
    assert await target.texts(checkout, "a.txt", scope=STAGED) == ("one\ntwo\nthree\n", "ONE\ntwo\nthree\n")
    assert await target.texts(checkout, "a.txt", scope=UNSTAGED) == ("ONE\ntwo\nthree\n", "ONE\ntwo\nthree\nfour\n")
    for scope in (STAGED, UNSTAGED, BASE, Scope("commit", "HEAD")):
        for file in (await target.ask(CheckoutChanges(checkout, scope))).files:
            assert (await target.diff(checkout, file.path, file.old_path, scope)).version == file.version, file
    staged, unstaged = [(await target.ask(CheckoutPatch(checkout, scope))).text for scope in (STAGED, UNSTAGED)]
    assert ("+ONE" in staged, "+four" in staged, "+ONE" in unstaged, "+y" in unstaged) == (True, False, False, True)
    assert snapshot(repo / ".git") == git_folder


async def test_staging_everything_is_git_add_and_unstaging_is_git_reset(sandbox, target, busy, state):
    checkout, path = busy
    files = state(path)["files"]
    await target.step(checkout, OnFiles("stage", ["new/"]))
    assert (await target.areas(checkout))["staged"] == STAGED_AT_FIRST | {"new/deep/x": "added"}
    await target.step(checkout, OnFiles("stage", ["."]))
    ours = sandbox.git(path, "write-tree")
    sandbox.git(path, "add", "--all")
    assert sandbox.git(path, "write-tree") == ours
    await target.step(checkout, OnFiles("unstage", ["new name"]))
    assert (await target.areas(checkout))["unstaged"] == {"old name": "deleted"}
    await target.step(checkout, OnFiles("unstage", ["."]))
    assert sandbox.git(path, "write-tree") == sandbox.git(path, "rev-parse", "HEAD^{tree}")
    assert state(path)["files"] == files
    assert (await target.refused(checkout, OnFiles("unstage", ["."]))).code == "NOTHING_TO_DO"


async def test_a_discard_keeps_what_is_staged_and_is_undone_whole(target, busy, state):
    checkout, path = busy
    before = state(path)
    outcome = await target.step(checkout, OnFiles("discard", ["."]))
    assert await target.areas(checkout) == {"staged": STAGED_AT_FIRST}
    assert ((path / "a.txt").read_text(), (path / "new").exists(), (path / "x.log").exists()) == (
        "ONE\ntwo\nthree\n",
        False,
        True,
    )
    await target.step(checkout, PutBack(outcome.saved))
    assert state(path) == before
    assert (await target.refused(checkout, PutBack(outcome.saved))).code == "NOTHING_TO_UNDO"


async def test_undo_leaves_other_work_alone_and_overwrites_none(target, repo, write):
    checkout, path = await target.checkout(repo)
    write(path, {"a.txt": "mine\n", "src/b.py": "mine\n"})
    first = await target.step(checkout, OnFiles("discard", ["a.txt"]))
    await target.step(checkout, OnFiles("discard", ["src"]))
    write(path, {"src/b.py": "the agent's\n"})
    error = await target.refused(checkout, PutBack())
    assert (error.code, "src/b.py" in error.message) == ("CHANGED_SINCE", True)
    await target.step(checkout, PutBack(first.saved))
    assert [(path / name).read_text() for name in ("a.txt", "src/b.py")] == ["mine\n", "the agent's\n"]
    assert (await target.refused(checkout, PutBack("../x"))).code == "NOTHING_TO_UNDO"


async def test_a_discard_spares_what_was_written_after_the_person_looked(target, repo, write, monkeypatch):
    checkout, path = await target.checkout(repo)
    write(path, {"a.txt": "seen\n"})
    step = OnFiles("discard", ["a.txt"], [(await target.status(checkout)).unstaged[0].version])
    write(path, {"a.txt": "news\n"})
    assert (await target.refused(checkout, step)).code == "DIFF_CHANGED"

    write(path, {"a.txt": "seen\n"})
    discard = whole_files.discard
    monkeypatch.setattr(whole_files, "discard", lambda *given: write(path, {"a.txt": "late\n"}) or discard(*given))
    assert (await target.refused(checkout, step)).code == "DIFF_CHANGED"
    assert (path / "a.txt").read_text() == "late\n"


async def test_a_file_and_a_folder_that_have_swapped(sandbox, target, repo, write, state):
    checkout, path = await target.checkout(repo)
    (path / "a.txt").unlink()
    shutil.rmtree(path / "src")
    write(path, {"a.txt/inner": "x\n"})
    write(sandbox.home, {"b.py": "private\n"})
    (path / "src").symlink_to(sandbox.home)
    before = state(path)
    for alone in ("a.txt", "src/b.py"):
        assert (await target.refused(checkout, OnFiles("discard", [alone]))).code == "IN_THE_WAY"
    await target.step(checkout, OnFiles("discard", ["."]))
    assert await target.areas(checkout) == {}
    await target.step(checkout, PutBack())
    assert (state(path), (sandbox.home / "b.py").read_text()) == (before, "private\n")
    await target.step(checkout, OnFiles("stage", ["."]))
    assert list(await target.areas(checkout)) == ["staged"]


@pytest.mark.parametrize("name", [*NAMES, "latin-\udce9"], ids=ascii)
async def test_any_file_name(sandbox, target, name):
    checkout, path = await target.checkout(sandbox.repo(files={name: "old\n", "other": "old\n"}))
    for each in (name, "other"):
        (path / each).write_text("new\n")
    await target.step(checkout, OnFiles("stage", [name]))
    assert await target.areas(checkout) == {"staged": {name: "modified"}, "unstaged": {"other": "modified"}}
    for verb in ("unstage", "discard"):
        await target.step(checkout, OnFiles(verb, [name]))
    assert await target.areas(checkout) == {"unstaged": {"other": "modified"}}
    await target.step(checkout, PutBack())
    assert (path / name).read_text() == "new\n"


async def test_a_submodule_is_staged_by_its_commit_and_never_discarded(sandbox, target, with_submodule, commit_file):
    checkout, path = with_submodule
    (path / "lib/lib.py").write_text("dirty\n")
    assert "of its own" in (await target.diff(checkout, "lib", scope=UNSTAGED)).omitted
    assert "of its own" in (await target.refused(checkout, OnFiles("stage", ["lib"]))).message
    moved = commit_file(path / "lib", "lib.py", "two\n")
    assert f"to {moved[:10]}" in (await target.diff(checkout, "lib", scope=UNSTAGED)).omitted
    sandbox.repo("profile/worktrees/one/nested")
    assert "repository of its own" in (await target.refused(checkout, OnFiles("discard", ["."]))).message
    await target.step(checkout, OnFiles("stage", ["."]))
    assert await target.areas(checkout) == {"staged": {"lib": "modified"}, "untracked": {"nested": "added"}}


async def test_staging_waits_for_the_agents_lock_and_never_breaks_it(target, repo, monkeypatch):
    checkout, path = await target.checkout(repo)
    (path / "new").touch()
    (lock := repo / ".git/worktrees/one/index.lock").touch()
    monkeypatch.setattr(index, "PATIENCE_SECONDS", 0)
    for verb in ("stage", "discard"):
        (path / "a.txt").write_text("mine\n")
        assert (await target.refused(checkout, OnFiles(verb, ["."]))).code == "CHECKOUT_BUSY"
        assert ((path / "a.txt").read_text(), lock.exists()) == ("mine\n", True)
    monkeypatch.setattr(index, "PATIENCE_SECONDS", 60)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(target.step, checkout, OnFiles("stage", ["new"]))
        await trio.sleep(0.3)
        lock.unlink()
    assert (await target.areas(checkout))["staged"] == {"new": "added"}


async def test_a_version_lasts_through_touching_staging_and_committing_but_no_edit(sandbox, target, repo):
    checkout, path = await target.checkout(repo)

    async def version(scope):
        return (await target.ask(CheckoutChanges(checkout, scope))).files[0].version

    (path / "a.txt").write_text("1\n")
    first = await version(UNSTAGED)
    (path / "a.txt").write_text("1\n")
    sandbox.git(path, "add", "a.txt")
    assert await version(STAGED) == first
    sandbox.git(path, "commit", "-m", "Work")
    assert await version(BASE) == await version(Scope("commit", "HEAD")) == first
    (path / "a.txt").write_text("2\n")
    assert await version(BASE) != first


async def test_since_the_last_review(sandbox, target, repo, write):
    sandbox.git(repo, "config", "core.autocrlf", "true")
    checkout, path = await target.checkout(repo)
    write(path, {"a.txt": "1\r\n", "new": "1\r\n", "goes": "soon\r\n"})
    (path / "src/b.py").unlink()
    assert await target.files(checkout, REVIEW) == await target.files(checkout)
    areas = await target.areas(checkout)
    await target.ask(KeepReviewed(checkout))
    assert (await target.files(checkout, REVIEW), await target.areas(checkout)) == ({}, areas)
    write(path, {"new": "1\r\n2\r\n"})
    (path / "goes").unlink()
    sandbox.git(path, "commit", "--all", "-m", "Work")
    sandbox.git(path, "gc", "--prune=now")
    assert await target.files(checkout, REVIEW) == {"goes": ("deleted", 0, 1), "new": ("modified", 1, 0)}
    assert await target.texts(checkout, "new", scope=REVIEW) == ("1\n", "1\n2\n")


async def test_generated_and_huge_files_fold_and_unfold(sandbox, target, write):
    huge = "".join(f"package-{number} 1.0.0\n" for number in range(100_000))
    attributes = "made.py linguist-generated\nwanted.lock -linguist-generated\n"
    checkout, path = await target.checkout(sandbox.repo(files={"uv.lock": huge, ".gitattributes": attributes}))
    write(path, {"uv.lock": huge.replace("e-500 1", "e-500 2"), "made.py": "x\n", "wanted.lock": "x\n", "big": huge})
    folded = await target.diff(checkout, "made.py")
    assert (folded.omitted, folded.unfolds, folded.after) == ("This file is generated.", True, "")
    assert (await target.diff(checkout, "made.py", unfold=True)).after == "x\n"
    assert (await target.diff(checkout, "wanted.lock")).after == "x\n"
    patch = (await target.diff(checkout, "uv.lock", unfold=True)).patch
    assert (patch.text[:11], "\n+package-500 2" in patch.text, patch.truncated) == ("@@ -498,7 +", True, False)
    assert (await target.diff(checkout, "big", unfold=True)).patch.truncated


@pytest.mark.parametrize(
    ("before", "after", "remark"),
    [
        (b"a\nb\n", b"a\r\nb\r\n", "line endings"),
        (b"a\r\nb\n", b"a\nb\r\n", "line endings"),
        (b"a\n", b"a", "newline at the end was removed"),
        (b"a\n", b"\xef\xbb\xbfa\n", "byte-order mark was added"),
        (b"caf\xe9\n", b"caf\xe8\n", "not UTF-8"),
    ],
)
async def test_what_the_lines_do_not_show_is_remarked_on(sandbox, target, before, after, remark):
    checkout, path = await target.checkout(sandbox.repo(files={"file": before}))
    (path / "file").write_bytes(after)
    diff = await target.diff(checkout, "file")
    assert (len(diff.remarks), remark in diff.remarks[0], diff.before != diff.after) == (1, True, True)


async def image(target, checkout, path, side):
    send, receive = trio.open_memory_channel(20)
    with send:
        await target.handlers[CheckoutImage](CheckoutImage(checkout, Subject(path), side), send.send)
    return b"".join([part.data async for part in receive])


async def test_an_image_comes_whole_even_past_a_frame_or_from_lfs(sandbox, target, lfs, write):
    write(lfs, {"art/.gitattributes": "*.png filter=lfs -text\n", "art/a.png": b"\x89PNG\0old"})
    sandbox.git(lfs, "add", "art/.gitattributes", "art/a.png")
    sandbox.git(lfs, "commit", "-m", "Draw")
    checkout, path = await target.checkout(lfs)
    write(path, {"art/a.png": b"\x89PNG\0new", "b.PNG": (large := b"\x89PNG\0" * 10**6)})
    assert [(await target.diff(checkout, name)).images for name in ("art/a.png", "b.PNG")] == [
        ["before", "after"],
        ["after"],
    ]
    assert [await image(target, checkout, "art/a.png", side) for side in ("before", "after")] == [
        b"\x89PNG\0old",
        b"\x89PNG\0new",
    ]
    assert await image(target, checkout, "b.PNG", "after") == large


async def test_a_flood_of_untracked_files_is_counted_and_hides_no_edit(target, repo, write, monkeypatch):
    monkeypatch.setattr(raw, "MAX_FILES", 10)
    checkout, path = await target.checkout(repo)
    write(path, {f"junk{number}": "" for number in range(30)} | {"src/b.py": ""})
    status = await target.status(checkout)
    assert (len(status.unstaged), len(status.untracked), status.unlisted) == (1, 9, 21)


async def test_a_branch_without_a_commit(sandbox, target, repo):
    checkout, path = await target.checkout(repo)
    sandbox.git(path, "switch", "--orphan", "fresh")
    (path / "first").write_text("1\n")
    await target.step(checkout, OnFiles("stage", ["."]))
    assert await target.texts(checkout, "first", scope=STAGED) == ("", "1\n")
    await target.step(checkout, OnFiles("unstage", ["."]))
    assert await target.areas(checkout) == {"untracked": {"first": "added"}}


async def test_a_discard_that_fails_half_way_discards_nothing(sandbox, target, write, state):
    repo = sandbox.repo(files={".gitattributes": "z filter=offline\n", "a": "old\n", "z": "old\n"})
    checkout, path = await target.checkout(repo)
    for key, value in {"clean": "cat", "smudge": "false", "required": "true"}.items():
        sandbox.git(repo, "config", f"filter.offline.{key}", value)
    write(path, {"a": "mine\n", "z": "mine\n"})
    before = state(path)
    assert ((await target.refused(checkout, OnFiles("discard", ["."]))).code, state(path)) == ("GIT_FAILED", before)
