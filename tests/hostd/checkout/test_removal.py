import errno
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from attrs import evolve

from hostd.checkout import disk
from hostd.checkout.checkpoints import retention
from hostd.checkout.removal import remove
from hostd.checkout.trash import Bin
from protocol.checkpoints import ReadCheckpoints
from protocol.removal import ExpireRemoved, InspectRemoval, RemoveCheckout, RestoreCheckout


def removal(target, checkout, **options):
    return RemoveCheckout(checkout, target.trash, **options)


def restoration(target, checkout):
    return RestoreCheckout(checkout, target.trash)


def collect_garbage(sandbox, repo):
    sandbox.git(repo, "reflog", "expire", "--expire=now", "--all")
    sandbox.git(repo, "gc", "--prune=now")


def fail(*_):
    raise OSError(errno.EIO, "Input/output error")


async def test_removal_leaves_the_branch_and_trashes_what_cannot_be_rebuilt(sandbox, target, repo, write, state):
    write(repo, {".git/info/exclude": ".env\ndata.db\nnode_modules\ntarget\n.venv\n"})
    checkout, path = await target.checkout(repo)
    write(path, {".env": "KEY=1", "src/data.db": "rows", "build/report": "?"})
    write(path, {".venv/pyvenv.cfg": "", ".venv/src/x/.git/HEAD": ""})
    before = state(path)
    write(path, {"node_modules/x/index.js": "", "target/CACHEDIR.TAG": ""})

    git_files = sorted((repo / ".git").rglob("*"))
    inspection = await target.ask(InspectRemoval(checkout))
    assert sorted((repo / ".git").rglob("*")) == git_files
    assert (inspection.refusal, inspection.facts.rebuildable) == (None, ["node_modules", "target"])
    removed = await target.ask(removal(target, checkout))
    assert removed.trashed == inspection.facts.to_trash == [".env", ".venv", "build", "src/data.db"]
    assert Path(removed.trash, ".env").read_text() == "KEY=1"
    assert list(path.parent.iterdir()) == []
    assert sandbox.git(repo, "branch", "--list", "icode/one") == "  icode/one"
    assert await target.ask(removal(target, checkout)) == removed

    for _ in range(2):
        assert (await target.ask(restoration(target, checkout))).notes == []
        assert state(path) == before


async def test_an_ignored_folder_that_holds_tracked_files_is_taken_apart(sandbox, target, repo, write, state):
    write(repo, {"build/tracked": "tracked"})
    sandbox.git(repo, "add", "--force", "build")
    sandbox.git(repo, "commit", "-m", "Track a built file")
    checkout, path = await target.checkout(repo)
    write(path, {"build/out": "out", "build/deep/out": "out"})
    before = state(path)
    assert (await target.ask(removal(target, checkout))).trashed == ["build/deep", "build/out"]
    await target.ask(restoration(target, checkout))
    assert state(path) == before


async def test_a_bare_repositorys_sparse_checkout_is_removed_and_restored(sandbox, target, repo, write, state):
    sandbox.git(sandbox.root, "clone", "--bare", repo, "bare.git")
    checkout, path = await target.checkout(sandbox.root / "bare.git")
    sandbox.git(path, "sparse-checkout", "set", "elsewhere")
    before = state(path)
    await target.ask(removal(target, checkout))
    await target.ask(restoration(target, checkout))
    assert (state(path), sandbox.git(path, "sparse-checkout", "list")) == (before, "elsewhere")


async def test_a_read_only_folder_does_not_stop_a_removal(target, repo):
    checkout, path = await target.checkout(repo)
    (path / "src").chmod(0o555)
    await target.ask(removal(target, checkout))
    assert list(path.parent.iterdir()) == []


async def test_a_folder_that_cannot_be_read_is_not_taken_for_empty(target, repo, write):
    checkout, path = await target.checkout(repo)
    write(path, {"private/work": "unsaved"})
    (path / "private").chmod(0)
    error = await target.refusal(removal(target, checkout))
    (path / "private").chmod(0o700)
    assert "private" in error.message  # root can read it, and finds it dirty
    assert (path / "private/work").read_text() == "unsaved"


@pytest.mark.parametrize("inner", ["build/worktrees/a", "staged", "lib/a.db"])
async def test_a_worktree_inside_stops_even_a_discard(
    sandbox, target, with_submodule, write, commit_file, state, inner
):
    checkout, path = with_submodule
    owner = path / "lib" if inner.startswith("lib/") else path
    sandbox.git(owner, "worktree", "add", "--detach", path / inner)
    sandbox.git(path, "add", "--all")
    commit_file(path / inner, "own", "only here")
    write(path / inner, {"new": "new"})
    before = state(path / inner)
    for discard in (False, True):
        error = await target.refusal(removal(target, checkout, discard=discard))
        assert (error.code, error.details) == ("WORKTREE_NESTED", {"worktrees": [inner]})
    assert state(path / inner) == before
    shutil.rmtree(path / inner)  # a registration alone is no reason
    await target.ask(removal(target, checkout, discard=True))
    assert not path.exists()


async def test_a_submodule_in_a_submodule_is_guarded_and_restored(sandbox, target, with_submodule, commit_file, state):
    checkout, path = with_submodule
    sandbox.git(path / "lib", "submodule", "add", sandbox.repo("deeper"), "deep/er")
    commit_file(path / "lib/deep/er", "own", "only here")
    (path / "lib/deep/er/new").touch()
    facts = (await target.ask(InspectRemoval(checkout))).facts
    assert ("lib/deep/er/new" in facts.dirty, facts.submodule_commits) == (True, {"lib/deep/er": 1})
    parts = path, path / "lib", path / "lib/deep/er"
    before = list(map(state, parts))
    await target.ask(removal(target, checkout, discard=True))
    await target.ask(restoration(target, checkout))
    assert list(map(state, parts)) == before


async def test_dirty_files_are_named_even_those_that_git_hides(sandbox, target, repo, write):
    sandbox.git(repo, "config", "status.showUntrackedFiles", "no")
    checkout, path = await target.checkout(repo)
    assert (await target.ask(InspectRemoval(checkout))).refusal is None
    sandbox.git(path, "update-index", "--assume-unchanged", "a.txt")
    sandbox.git(path, "update-index", "--skip-worktree", "src/b.py")
    write(path, {"a.txt": "edited", "src/b.py": "edited", "é new": ""})
    sandbox.git(path, "init", "nested")
    error = await target.refusal(removal(target, checkout))
    assert (error.code, error.details["files"]) == ("WORKTREE_DIRTY", ["a.txt", "nested", "src/b.py", "é new"])
    assert "a.txt, nested" in error.message


async def test_a_rebase_under_way_is_unfinished_work(sandbox, target, repo, commit_file):
    checkout, path = await target.checkout(repo)
    commit_file(path, "work", "work")
    sandbox.run("git", "rebase", "--exec", "false", "main", cwd=path)
    error = await target.refusal(removal(target, checkout))
    assert (error.code, "a rebase" in error.message) == ("WORKTREE_DIRTY", True)


async def test_a_submodules_edits_and_commits_are_guarded(sandbox, target, repo, with_submodule, write, commit_file):
    checkout, path = with_submodule
    sandbox.git(repo, "config", "submodule.lib.ignore", "all")
    assert (await target.ask(InspectRemoval(checkout))).refusal is None
    write(path, {"lib/new": ""})
    assert (await target.refusal(removal(target, checkout))).details["files"] == ["lib/new"]
    sandbox.git(path / "lib", "switch", "-c", "side")
    commit_file(path / "lib", "new", "")
    sandbox.git(path / "lib", "switch", "--detach", "HEAD~")
    for _ in ("checked out", "deinitialised"):
        error = await target.refusal(removal(target, checkout))
        assert (error.code, error.details) == ("BRANCH_UNMERGED", {"commits": 1, "submodules": {"lib": 1}})
        sandbox.git(path, "submodule", "deinit", "--force", "lib")
    write(path, {"lib/stray": "git does not see this"})
    assert (await target.refusal(removal(target, checkout))).details["files"] == ["lib"]


async def test_discard_saves_everything(sandbox, target, repo, with_submodule, write, commit_file, state):
    checkout, path = with_submodule
    commit_file(path / "lib", "own", "only here")
    commit_file(path, "work", "unmerged")
    sandbox.git(path, "clone", repo, "nested")
    sandbox.git(path, "clone", repo, "embedded")
    sandbox.git(path, "init", "src")
    write(path, {"a.txt": "staged"})
    sandbox.git(path, "add", "a.txt", "embedded")
    write(
        path, {"a.txt": "unstaged\r\n", "x.log": "ignored", "lib/lib.py": "edit", "lib/x.db": "db", "embedded/new": ""}
    )
    parts = [path / part for part in ("", "lib", "nested", "embedded")]
    before = list(map(state, parts))

    removed = await target.ask(removal(target, checkout, discard=True))
    assert (removed.checkpoint.reason, path.exists()) == ("discard", False)
    sandbox.git(repo, "branch", "-D", "icode/one")
    collect_garbage(sandbox, repo)
    restored = await target.ask(restoration(target, checkout))
    assert (restored.branch, restored.notes) == ("icode/one", [])
    assert list(map(state, parts)) == before
    assert (path / "src/.git").is_dir()
    sandbox.git(path, "fsck")


async def test_restore_leaves_a_moved_branch_and_a_taken_path_alone(sandbox, target, repo, write, commit_file):
    checkout, path = await target.checkout(repo)
    tip = commit_file(path, "work", "work")
    await target.ask(removal(target, checkout, discard=True))
    sandbox.git(repo, "branch", "--force", "icode/one", moved := commit_file(repo, "other", "other"))
    sandbox.git(repo, "worktree", "add", "--detach", sandbox.root / "one")  # it takes the registration's name
    write(path, {"theirs": "theirs"})
    assert (await target.refusal(restoration(target, checkout))).code == "PATH_TAKEN"
    (path / "theirs").unlink()
    assert (await target.ask(restoration(target, checkout))).branch == "icode/one-restored"
    assert sandbox.git(path, "status", "--short", "--branch") == "## icode/one-restored"
    assert sandbox.git(path, "rev-parse", "HEAD", "icode/one").split() == [tip, moved]
    assert sandbox.git(sandbox.root / "one", "rev-parse", "HEAD") == moved


@pytest.mark.parametrize(
    ("steps", "branch"),
    [(["switch -c other"], "icode/one"), (["branch -m nice"], "nice"), (["switch -d", "branch -D icode/one"], None)],
)
async def test_removal_names_the_branch_that_holds_the_work(sandbox, target, repo, commit_file, state, steps, branch):
    checkout, path = await target.checkout(repo)
    commit_file(path, "work", "work")
    for step in steps:
        sandbox.git(path, *step.split())
    before = state(path)
    for _ in range(2):
        assert (await target.ask(removal(target, checkout, discard=True))).branch == branch
    restored = await target.ask(restoration(target, checkout))
    assert (restored.branch, restored.notes, state(path)) == (branch or "icode/one", [], before)


async def test_a_renamed_branch_that_has_moved_since_is_left_alone(sandbox, target, repo, commit_file):
    checkout, path = await target.checkout(repo)
    tip = commit_file(path, "work", "work")
    sandbox.git(path, "branch", "-m", "nice")
    await target.ask(removal(target, checkout, discard=True))
    sandbox.git(repo, "branch", "--force", "nice", "main")
    assert (await target.ask(restoration(target, evolve(checkout, branch="nice")))).branch == "nice-restored"
    assert sandbox.git(path, "rev-parse", "HEAD", "--abbrev-ref", "HEAD").split() == [tip, "nice-restored"]


def move_repository(sandbox, checkout):
    (sandbox.root / "deeper").mkdir()
    return evolve(checkout, repository=str(Path(checkout.repository).rename(sandbox.root / "deeper/moved")))


@pytest.mark.parametrize("half_way", [False, True])
async def test_restore_follows_a_repository_that_has_moved(
    sandbox, target, with_submodule, write, commit_file, state, monkeypatch, half_way
):
    checkout, path = with_submodule
    commit_file(path / "lib", "own", "only here")
    write(path, {"new": "new", "x.log": "ignored"})
    before, request = (state(path), state(path / "lib")), removal(target, checkout, discard=True)
    with monkeypatch.context() as patch:
        if half_way:
            patch.setattr(remove, "move", fail)
        await (target.refusal if half_way else target.ask)(request)
    assert (await target.ask(restoration(target, move_repository(sandbox, checkout)))).notes == []
    assert (state(path), state(path / "lib")) == before


async def test_expiry_follows_a_repository_that_has_moved(sandbox, target, repo, days_pass):
    checkout, _ = await target.checkout(repo)
    await target.ask(removal(target, checkout))
    moved = move_repository(sandbox, checkout)
    days_pass(31)
    assert await target.ask(ExpireRemoved(target.trash, [moved.repository])) == [checkout.id]
    assert sandbox.git(moved.repository, "for-each-ref", "refs/icode") == ""


async def test_only_our_own_linked_worktree_is_ever_removed(sandbox, target, repo, state):
    checkout, path = await target.checkout(repo)
    other, _ = await target.checkout(sandbox.repo("other"), "other")
    (sandbox.root / "link").symlink_to(path)
    before = state(repo)
    for wrong in (repo, repo / "src", other.path, sandbox.root / "link", sandbox.root / "nowhere"):
        error = await target.refusal(removal(target, evolve(checkout, path=str(wrong)), discard=True))
        assert error.code == "WORKTREE_MISSING"
    assert (await target.refusal(removal(target, evolve(checkout, id="../x")))).code == "BAD_REQUEST"
    sandbox.git(repo, "worktree", "lock", path)
    assert (await target.refusal(removal(target, checkout, discard=True))).code == "WORKTREE_LOCKED"
    assert (state(repo), path.exists(), Path(other.path).exists()) == (before, True, True)


@pytest.mark.local_only
async def test_a_process_that_holds_the_folder_is_named(target, repo):
    checkout, path = await target.checkout(repo)
    with subprocess.Popen(["cat"], cwd=path / "src", stdin=subprocess.PIPE) as holder:
        error = await target.refusal(removal(target, checkout, discard=True))
    assert (error.code, error.details["holders"]) == ("WORKTREE_HELD", [{"pid": holder.pid, "name": "cat"}])


async def test_a_write_during_the_removal_stops_it(target, repo, write, monkeypatch):
    checkout, path = await target.checkout(repo)
    keep = remove.keep

    async def keep_and_be_written_to(*arguments):
        write(path, {"src/b.py": "saved by an editor just now"})
        return await keep(*arguments)

    monkeypatch.setattr(remove, "keep", keep_and_be_written_to)
    error = await target.refusal(removal(target, checkout))
    assert (error.code, error.details["files"]) == ("WORKTREE_CHANGED", ["src/b.py"])
    assert (path / "src/b.py").read_text() == "saved by an editor just now"


async def test_discard_is_refused_if_saving_fails_or_would_be_partial(target, repo, write, monkeypatch):
    monkeypatch.setattr(retention, "MAX_FILE_BYTES", 100)
    checkout, path = await target.checkout(repo)
    write(path, {"model.bin": "x" * 101, ".GIT/odd": ""})
    error = await target.refusal(removal(target, checkout, discard=True))
    assert (error.code, error.details["files"]) == ("FILE_TOO_LARGE", ["model.bin"])
    request = removal(target, checkout, discard=True, seen=["model.bin"])
    assert (await target.refusal(request)).code == "CHECKPOINT_FAILED"
    shutil.rmtree(path / ".GIT")
    assert (await target.ask(request)).trashed == ["model.bin"]
    assert (await target.ask(restoration(target, checkout))).notes == []
    assert (path / "model.bin").read_text() == "x" * 101


@pytest.mark.parametrize("step", [(remove, "move"), (Bin, "put"), (remove, "delete")], ids=lambda step: step[1])
@pytest.mark.parametrize("then", ["remove", "restore"])
async def test_a_removal_that_failed_half_way_goes_on_or_back(
    sandbox, target, repo, write, state, monkeypatch, step, then
):
    checkout, path = await target.checkout(repo)
    write(path, {"x.log": "ignored", "new": "untracked"})
    before, request = state(path), removal(target, checkout, discard=True)
    with monkeypatch.context() as patch:
        patch.setattr(*step, fail)
        assert (await target.refusal(request)).code == "REMOVAL_INCOMPLETE"
    if then == "remove":
        await target.ask(request)
        assert (list(path.parent.iterdir()), sandbox.git(repo, "worktree", "list").count("\n")) == ([], 0)
    await target.ask(restoration(target, checkout))
    assert (state(path), list(path.parent.iterdir())) == (before, [path])


async def test_a_restore_that_failed_half_way_goes_on_and_overwrites_nothing(target, repo, write, state, monkeypatch):
    checkout, path = await target.checkout(repo)
    write(path, {"x.log": "ignored"})
    before = state(path)
    await target.ask(removal(target, checkout))
    with monkeypatch.context() as patch:
        patch.setattr("hostd.checkout.checkpoints.restorer.restore_index", fail)
        assert (await target.refusal(restoration(target, checkout))).code == "FILE_SYSTEM_ERROR"
    write(path, {"a.txt": "edited meanwhile"})
    await target.ask(restoration(target, checkout))
    assert state(path) == before
    assert [file.read_text() for file in Path(target.trash).rglob("a.txt")] == ["edited meanwhile"]


async def test_gits_locks_do_not_come_back_from_the_trash(target, repo, with_submodule, state):
    checkout, path = with_submodule
    before, own = state(path), repo / ".git/worktrees/one"
    for lock in ("HEAD.lock", "modules/lib/HEAD.lock", "modules/lib/index.lock"):
        (own / lock).touch()
    await target.ask(removal(target, checkout))
    await target.ask(restoration(target, checkout))
    assert (state(path), list(own.rglob("*.lock"))) == (before, [])


def put_the_trash_on_another_disk(target, monkeypatch):
    rename = Path.rename

    def rename_within_a_disk(source, destination):
        if source.is_relative_to(target.trash) != destination.is_relative_to(target.trash):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return rename(source, destination)

    monkeypatch.setattr(Path, "rename", rename_within_a_disk)


async def test_the_trash_may_be_on_another_disk(target, with_submodule, write, state, monkeypatch):
    checkout, path = with_submodule
    write(path, {"build/out": "out", "x.log": "ignored"})
    os.mkfifo(path / "build/pipe")
    before = state(path)
    put_the_trash_on_another_disk(target, monkeypatch)
    await target.ask(removal(target, checkout))
    await target.ask(restoration(target, checkout))
    assert state(path) == before


@pytest.mark.parametrize("half", ["deleted", "copied back"])
async def test_half_a_git_folder_that_a_crash_left_between_disks_is_not_taken_for_it(
    target, repo, with_submodule, state, monkeypatch, half
):
    checkout, path = with_submodule
    before, registrations = state(path), repo / ".git/worktrees"
    put_the_trash_on_another_disk(target, monkeypatch)
    if half == "deleted":
        with monkeypatch.context() as patch:
            patch.setattr(disk, "delete", lambda path: path == registrations / "one" and fail())
            assert (await target.refusal(removal(target, checkout))).code == "REMOVAL_INCOMPLETE"
        (registrations / "one/gitdir").unlink()
        shutil.rmtree(registrations / "one/modules")
    else:
        await target.ask(removal(target, checkout))
        [kept] = Path(target.trash).glob("*/*/git")
        shutil.copytree(kept, registrations / disk.HALF_COPIED, ignore=shutil.ignore_patterns("modules"))
    assert (await target.ask(restoration(target, checkout))).notes == []
    assert (state(path), os.listdir(registrations)) == (before, ["one"])


async def test_what_is_kept_expires_and_a_living_checkout_does_not(sandbox, target, repo, write, days_pass):
    gone, gone_path = await target.checkout(repo, "gone")
    living, path = await target.checkout(repo, "living")
    start = await target.take(living)
    sandbox.git(path, "init", "nested")
    await target.rewind(living, start)
    write(gone_path, {"x.log": "ignored"})
    await target.ask(removal(target, gone))
    expire = ExpireRemoved(target.trash, [str(repo), str(sandbox.root / "no repository")])
    days_pass(29)
    assert (await target.ask(expire), len(os.listdir(target.trash))) == ([], 2)
    days_pass(2)
    assert (await target.ask(expire), os.listdir(target.trash)) == ([gone.id], [])
    assert [len(await target.ask(ReadCheckpoints(checkout))) for checkout in (gone, living)] == [0, 2]
    assert (await target.refusal(restoration(target, gone))).code == "NOTHING_TO_RESTORE"
