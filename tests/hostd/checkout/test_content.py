"""Submodules, LFS and the index of a new checkout."""

import os
import subprocess

import pytest
import trio

from protocol.checkout import CreateCheckout, FurnishCheckout, Furnished, SettleCheckout
from tests.hostd.checkout.conftest import BIG
from tests.support.requirements import program

LOCAL = ("-c", "protocol.file.allow=always")


@pytest.fixture
def set_up(sandbox, target):
    """Runs what furnishing leaves to the terminal."""

    async def run(checkout, **options):
        furnished = await target.ask(FurnishCheckout(checkout, [], **options))
        for command in furnished.commands:
            await trio.run_process(["sh", "-c", command], cwd=checkout.path, env=sandbox.env)
        return furnished

    return run


@pytest.fixture
def furnish(target, set_up):
    async def run(repo, name="one", **options):
        checkout, path = await target.checkout(repo, name)
        return await set_up(checkout, **options), path

    return run


@pytest.fixture
def add_submodule(sandbox):
    def add(repo, other, path):
        sandbox.git(repo, *LOCAL, "submodule", "add", other, path)
        sandbox.git(repo, *LOCAL, "submodule", "update", "--init", "--recursive")
        sandbox.git(repo, "commit", "-m", "Add a submodule")

    return add


@pytest.fixture
def nested(sandbox, repo, add_submodule):
    library = sandbox.repo("library")
    add_submodule(library, sandbox.repo("inner", {"inner.txt": "inner"}), "in ner")
    add_submodule(repo, library, "vendor/library")
    return repo


async def test_a_plain_repository_needs_nothing(repo, furnish):
    assert (await furnish(repo))[0] == Furnished(0, [], [])


async def test_eight_checkouts_at_once_get_their_nested_submodules(sandbox, nested, furnish):
    async with trio.open_nursery() as nursery:
        for number in range(8):
            nursery.start_soon(furnish, nested, str(number))
    for number in range(8):
        path = sandbox.profile.home / "worktrees" / str(number)
        assert (path / "vendor/library/in ner/inner.txt").read_text() == "inner"
        assert sandbox.git(path, "status", "--porcelain") == ""
    assert sandbox.git(nested / "vendor/library", "rev-parse", "--show-toplevel") == str(nested / "vendor/library")


async def test_a_repeated_setup_moves_no_submodule_and_gets_the_missing(
    sandbox, target, nested, set_up, add_submodule, commit_file
):
    add_submodule(nested, sandbox.repo("second", {"second.txt": ""}), "vendor/it's")
    checkout, path = await target.checkout(nested)
    await set_up(checkout)
    library = path / "vendor/library"
    own = commit_file(library, "own", "only here")
    assert await set_up(checkout) == Furnished(0, [], [])
    sandbox.git(library, "submodule", "deinit", "in ner")
    sandbox.git(path, "submodule", "deinit", "vendor/it's")
    await set_up(checkout)
    assert sandbox.git(library, "rev-parse", "HEAD") == own
    assert [(path / name).exists() for name in ("vendor/library/in ner/inner.txt", "vendor/it's/second.txt")] == [
        True
    ] * 2


@pytest.mark.parametrize("work", ["commit", "file"])
async def test_a_deinitialised_submodule_with_work_is_left_alone(
    sandbox, target, repo, with_submodule, set_up, commit_file, work
):
    checkout, path = with_submodule
    if work == "commit":
        commit_file(path / "lib", "own", "only here")
    sandbox.git(path, "submodule", "deinit", "--force", "lib")
    if work == "file":
        (path / "lib/lib.py").write_text("only here")
    furnished = await set_up(checkout)
    assert (furnished.commands, "submodule lib" in furnished.notices[0]) == ([], True)


async def test_a_retry_finishes_the_submodules_that_a_failure_left_empty(
    sandbox, target, nested, set_up, add_submodule
):
    second = sandbox.repo("second")
    add_submodule(nested, second, "z")
    checkout, path = await target.checkout(nested)
    second.rename(sandbox.root / "away")
    with pytest.raises(subprocess.CalledProcessError):
        await set_up(checkout)
    (sandbox.root / "away").rename(second)
    await set_up(checkout)
    assert (path / "vendor/library/in ner/inner.txt").exists()
    assert sandbox.git(path, "status", "--porcelain") == ""


async def test_submodules_can_be_left_out(nested, furnish):
    furnished, path = await furnish(nested, submodules=False)
    assert (furnished.commands, os.listdir(path / "vendor/library")) == ([], [])


async def test_a_local_submodule_that_the_person_never_cloned_stays_refused(sandbox, target, nested):
    sandbox.git(sandbox.root, "clone", nested, "clone")
    checkout, path = await target.checkout(sandbox.root / "clone")
    [command] = (await target.ask(FurnishCheckout(checkout, []))).commands
    assert "transport 'file' not allowed" in sandbox.run("sh", "-c", command, cwd=path).stderr


async def test_the_terminal_does_not_need_the_lock_of_the_shared_config(sandbox, target, nested):
    sandbox.git(sandbox.root, "clone", nested, "clone")
    sandbox.git(sandbox.home, "config", "--global", "protocol.file.allow", "always")
    checkout, path = await target.checkout(sandbox.root / "clone")
    [command] = (await target.ask(FurnishCheckout(checkout, []))).commands
    (sandbox.root / "clone/.git/config.lock").touch()
    assert sandbox.run("sh", "-c", command, cwd=path).returncode == 0
    assert (path / "vendor/library/in ner/inner.txt").exists()


async def test_lfs_content_that_the_filter_wrote_is_not_fetched_again(lfs, furnish):
    furnished, path = await furnish(lfs)
    assert (furnished, (path / "art/big é.bin").read_bytes()) == (Furnished(0, [], []), BIG)


@pytest.mark.parametrize("how", ["config", "variable"])
async def test_lfs_content_that_the_filter_skipped_is_fetched(sandbox, lfs, furnish, add_submodule, how):
    add_submodule(lfs, sandbox.repo("assets", {".gitattributes": "*.bin filter=lfs\n", "a.bin": BIG * 2}), "assets")
    if how == "config":
        sandbox.git(sandbox.home, "lfs", "install", "--skip-repo", "--skip-smudge")
    else:
        sandbox.setenv(GIT_LFS_SKIP_SMUDGE=1)
    sandbox.git(sandbox.root, *LOCAL, "clone", "--recurse-submodules", lfs.as_uri(), "clone")
    assert (sandbox.root / "clone/art/big é.bin").read_bytes() != BIG
    _, path = await furnish(sandbox.root / "clone")
    assert [(path / name).read_bytes() for name in ("art/big é.bin", "assets/a.bin")] == [BIG, BIG * 2]
    assert sandbox.git(path, "status", "--porcelain") == ""


async def test_without_a_filter_the_pointers_are_explained(sandbox, lfs, furnish):
    sandbox.git(sandbox.home, "lfs", "uninstall", "--skip-repo")
    furnished, _ = await furnish(lfs)
    assert furnished.commands == []
    assert "git lfs install" in furnished.notices[0]


@pytest.mark.parametrize("in_rc_file", [True, False])
@pytest.mark.local_only
async def test_the_lfs_filter_is_found_through_the_shells_rc_file(sandbox, target, lfs, in_rc_file):
    bare_path, from_rc = sandbox.root / "bare-path", sandbox.bin
    bare_path.mkdir()
    for name in ("git", "sh"):
        (bare_path / name).symlink_to(program(name))
    sandbox.setenv(PATH=bare_path)
    (sandbox.home / ".bash_profile").write_text(f"export PATH={bare_path}{f':{from_rc}' if in_rc_file else ''}\n")
    checkout = await target.plan(lfs)
    if in_rc_file:
        await target.ask(CreateCheckout(checkout))
        assert (sandbox.profile.home / "worktrees/one/art/big é.bin").read_bytes() == BIG
    else:
        assert "git-lfs" in (await target.refusal(CreateCheckout(checkout))).message
        assert sandbox.git(lfs, "branch") == "* main"
        assert not os.path.exists(checkout.path)


@pytest.fixture
def watched(sandbox):
    """A repository whose filter runs `on-read` whenever git reads a.txt."""
    sandbox.script("on-read", "exec cat")
    sandbox.git(sandbox.home, "config", "--global", "filter.watch.clean", "on-read")
    return sandbox.repo("watched", {".gitattributes": "a.txt filter=watch\n", "a.txt": "a\n"})


async def racy_checkout(target, repo):
    """The index is as old as the files, as it is when both were written in one second."""
    checkout, path = await target.checkout(repo)
    os.utime(repo / ".git/worktrees/one/index", ns=((path / "a.txt").stat().st_mtime_ns,) * 2)
    return checkout, path


@pytest.mark.local_only
async def test_after_settling_a_status_reads_no_file(sandbox, target, watched):
    checkout, path = await racy_checkout(target, watched)
    sandbox.script("on-read", "echo read >&2; exec cat")

    def status():
        return sandbox.run("git", "--no-optional-locks", "status", "--porcelain", cwd=path)

    assert "read" in status().stderr
    await target.ask(SettleCheckout(checkout))
    assert (status().stdout, status().stderr) == ("", "")


async def test_settling_keeps_what_an_agent_stages_meanwhile(sandbox, target, watched):
    checkout, path = await racy_checkout(target, watched)
    sandbox.script("on-read", "[ -e new ] || { touch new; env -u GIT_INDEX_FILE git add new </dev/null; }; exec cat")
    await target.ask(SettleCheckout(checkout))
    assert sandbox.git(path, "status", "--porcelain") == "A  new"


async def test_the_lock_of_settling_is_held_by_no_process_that_a_crash_would_take(target, repo, monkeypatch):
    checkout, _ = await target.checkout(repo)
    index, opened, real_open = repo / ".git/worktrees/one/index", [], os.open
    before = index.stat().st_ino
    monkeypatch.setattr(os, "open", lambda path, *how, **more: opened.append(path) or real_open(path, *how, **more))
    await target.ask(SettleCheckout(checkout))
    assert index.stat().st_ino != before
    assert not [path for path in opened if str(path).endswith(".lock")]


async def test_settling_leaves_anothers_lock_alone(target, watched):
    checkout, _ = await racy_checkout(target, watched)
    own = watched / ".git/worktrees/one"
    (own / "index.lock").touch()
    before = sorted(own.iterdir()), (own / "index").stat().st_ino
    await target.ask(SettleCheckout(checkout))
    assert (sorted(own.iterdir()), (own / "index").stat().st_ino) == before
