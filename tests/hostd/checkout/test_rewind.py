import os
import random
import shutil
from pathlib import Path

import pytest

from hostd.checkout.checkpoints import retention
from hostd.checkout.disk import delete
from protocol.changes import Scope
from protocol.checkout_review import CheckoutChanges
from protocol.checkpoints import ReadCheckpoints, RewindCheckout


@pytest.fixture
def there_and_back(target, state):
    """Checkpoints, lets `change` happen, and checks both the rewind and its undoing."""

    async def check(checkout, change, parts=("",)):
        def states():
            return [state(Path(checkout.path, part)) for part in parts]

        before, checkpoint = states(), await target.take(checkout)
        change()
        after = states()
        assert after != before
        rewound = await target.rewind(checkout, checkpoint)
        assert states() == before
        assert (await target.rewind(checkout, rewound.undo)).notes == rewound.notes == []
        assert states() == after
        return checkpoint

    return check


def wipe(sandbox, path):
    sandbox.git(path, "reset", "--hard")
    sandbox.git(path, "clean", "-fd")


async def test_odd_names_modes_links_and_index_flags_come_back(sandbox, target, repo, write, there_and_back):
    checkout, path = await target.checkout(repo)
    odd = ["文档/é x.md", "new\nline", "-dash", ":(glob)*", 'q"uote\\', "tab\t", "git~1"]
    write(path, dict.fromkeys(odd, "odd") | {"intent": "later", "gone": "", "empty": "", "secret": "s"})
    (path / "secret").chmod(0o600)
    (path / "intent").chmod(0o755)
    (path / "link").symlink_to("nowhere")
    sandbox.git(path, "add", "--intent-to-add", "intent", "gone", "link")
    sandbox.git(path, "add", "empty", "文档")
    (path / "gone").unlink()
    sandbox.git(path, "update-index", "--assume-unchanged", "a.txt")
    sandbox.git(path, "update-index", "--skip-worktree", "src/b.py")
    write(path, {"a.txt": "hidden edit", "src/b.py": "hidden too"})

    def change():
        sandbox.git(path, "update-index", "--no-assume-unchanged", "a.txt")
        sandbox.git(path, "update-index", "--no-skip-worktree", "src/b.py")
        wipe(sandbox, path)

    await there_and_back(checkout, change)


async def test_a_name_that_is_not_utf_8_comes_back(target, repo, write):
    checkout, path = await target.checkout(repo)
    name = os.fsdecode(b"caf\xe9")
    write(path, {name: "latin"})
    (path / name).chmod(0o600)
    checkpoint = await target.take(checkout)
    (path / name).unlink()
    await target.rewind(checkout, checkpoint)
    assert ((path / name).read_text(), (path / name).stat().st_mode & 0o777) == ("latin", 0o600)


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
async def test_a_conflict_comes_back_and_can_be_finished(sandbox, target, repo, commit_file, there_and_back, operation):
    checkout, path = await target.checkout(repo)
    commit_file(path, "a.txt", "ours\n")
    commit_file(repo, "a.txt", "theirs\n")
    assert sandbox.run("git", operation, "main", cwd=path).returncode == 1
    checkpoint = await there_and_back(checkout, lambda: sandbox.git(path, operation, "--abort"))
    assert "nothing to commit" in sandbox.git(path, "status")
    await target.rewind(checkout, checkpoint)
    assert sandbox.git(path, "status", "--short") == "UU a.txt"
    sandbox.git(path, "add", "a.txt")
    sandbox.git(path, "-c", "core.editor=true", operation, "--continue")
    assert sandbox.git(path, "status", "--short", "--branch") == "## icode/one"


@pytest.mark.parametrize("shape", ["split index", "sparse index", "sha256"])
async def test_other_shapes_of_repository(sandbox, target, write, there_and_back, shape):
    if shape == "sha256":
        sandbox.setenv(GIT_DEFAULT_HASH="sha256")
    checkout, path = await target.checkout(sandbox.repo(files={"in/a": "a", "out/b": "b"}))
    if shape == "split index":
        sandbox.git(path, "config", "core.splitIndex", "true")
    if shape == "sparse index":
        sandbox.git(path, "sparse-checkout", "set", "--sparse-index", "in")
    write(path, {"in/a": "edited", "in/new": "new"})
    sandbox.git(path, "add", "in/new")
    await there_and_back(checkout, lambda: wipe(sandbox, path))


async def test_rolling_back_ignore_rules_deletes_nothing_that_they_hid(target, repo, write):
    checkout, path = await target.checkout(repo)
    write(path, {"old.log": "was there"})
    checkpoint = await target.take(checkout)
    write(path, {".gitignore": "secret/\n", "secret/key": "hidden now"})
    await target.rewind(checkout, checkpoint)
    assert (path / ".gitignore").read_text() == "build/\n*.log\n"
    assert [(path / name).read_text() for name in ("secret/key", "old.log")] == ["hidden now", "was there"]


async def test_ignored_files_in_the_way_go_to_the_trash_and_return(target, repo, write, there_and_back):
    checkout, path = await target.checkout(repo)
    write(path, {"notes": "saved", "data": "a file"})

    def change():
        (path / "data").unlink()
        write(path, {".gitignore": "notes\n*.log\n", "notes": "ignored now", "data/x.log": "ignored", "data/y": "y"})

    checkpoint = await there_and_back(checkout, change)
    assert (await target.rewind(checkout, checkpoint)).trashed == ["data/x.log", "notes"]


async def test_a_nested_repository_goes_to_the_trash_and_returns(sandbox, target, repo, there_and_back):
    checkout, path = await target.checkout(repo)
    sandbox.git(path, "clone", repo, "early")
    checkpoint = await there_and_back(checkout, lambda: sandbox.git(path, "clone", repo, "vendor/late"))
    assert sandbox.git(path / "vendor/late", "rev-parse", "--show-toplevel") == str(path / "vendor/late")
    assert (await target.rewind(checkout, checkpoint)).trashed == ["vendor/late"]


async def test_a_worktree_inside_stays_or_stops_the_rewind(sandbox, target, repo, write, state):
    checkout, path = await target.checkout(repo)
    start = await target.take(checkout)
    sandbox.git(path, "worktree", "add", "--detach", "agents/a")
    sandbox.git(path, "add", "--all")
    write(path, {"agents/a/new": "new"})
    inner = state(path / "agents/a")
    rewound = await target.rewind(checkout, start)
    assert (rewound.trashed, "agents/a stays" in rewound.notes[0], state(path / "agents/a")) == ([], True, inner)

    sandbox.git(path, "rm", "-r", "src")
    sandbox.git(path, "worktree", "move", "agents/a", "src")
    for ignored in ("", "/src\n"):
        write(repo, {".git/info/exclude": ignored})
        before = state(path)
        error = await target.refusal(RewindCheckout(checkout, start.id, target.trash))
        assert (error.code, error.details, state(path)) == ("WORKTREE_NESTED", {"worktrees": ["src"]}, before)


async def test_a_link_in_a_folders_place_is_not_written_through(sandbox, target, repo, write, there_and_back):
    checkout, path = await target.checkout(repo)
    write(sandbox.root, {"outside/b.py": "not ours"})

    def change():
        shutil.rmtree(path / "src")
        (path / "src").symlink_to(sandbox.root / "outside")

    await there_and_back(checkout, change)
    assert (sandbox.root / "outside/b.py").read_text() == "not ours"


async def test_submodules_are_rewound_too(sandbox, target, with_submodule, write, commit_file, there_and_back):
    checkout, path = with_submodule
    write(path, {"lib/lib.py": "edited", "lib/new": "new"})

    def change():
        wipe(sandbox, path / "lib")
        commit_file(path / "lib", "more", "more")
        sandbox.git(path, "commit", "-am", "Move the library on")

    checkpoint = await there_and_back(checkout, change, parts=("", "lib"))
    sandbox.git(path, "rm", "--force", "lib")
    await target.rewind(checkout, checkpoint)
    assert sandbox.git(path / "lib", "status", "--short") == " M lib.py\n?? new"


async def test_a_submodule_that_was_added_goes_and_returns(sandbox, with_submodule, there_and_back):
    checkout, path = with_submodule
    await there_and_back(checkout, lambda: sandbox.git(path, "submodule", "add", sandbox.root / "library", "second"))
    assert sandbox.git(path / "second", "ls-files") == ".gitignore\nlib.py"


async def test_a_file_too_large_is_named_before_it_is_taken_away(target, repo, write, monkeypatch):
    monkeypatch.setattr(retention, "MAX_FILE_BYTES", 100)
    checkout, path = await target.checkout(repo)
    start = await target.take(checkout)
    write(path, {"a.txt": "x" * 101, "aside.bin": "y" * 101})
    large = await target.take(checkout)
    assert large.too_large == ["a.txt", "aside.bin"]
    assert [file.status for file in (await target.ask(CheckoutChanges(checkout, Scope("turn", large.id)))).files] == [
        "modified"
    ]

    error = await target.refusal(RewindCheckout(checkout, start.id, target.trash))
    assert (error.code, error.details) == ("FILE_TOO_LARGE", {"files": ["a.txt"]})
    assert await target.ask(ReadCheckpoints(checkout)) == [start, large]
    rewound = await target.rewind(checkout, start, seen=["a.txt"])
    assert (rewound.trashed, (path / "a.txt").read_text()) == (["a.txt"], "one\ntwo\nthree\n")
    await target.rewind(checkout, rewound.undo)
    assert [(path / name).read_text() for name in ("a.txt", "aside.bin")] == ["x" * 101, "y" * 101]


async def test_large_and_lfs_files_that_match_the_index_are_not_stored_again(
    sandbox, target, monkeypatch, there_and_back
):
    monkeypatch.setattr(retention, "MAX_FILE_BYTES", 100)
    for name in ("clean", "smudge"):
        sandbox.git(sandbox.home, "config", "--global", f"filter.lfs.{name}", "tr a-z n-za-m")
    repo = sandbox.repo(files={".gitattributes": "*.png filter=lfs\n", "big": "x" * 101, "a.png": "pixels"})
    (repo / ".git/lfs").mkdir()
    checkout, path = await target.checkout(repo)
    checkpoint = await there_and_back(checkout, lambda: sandbox.git(path, "rm", "big", "a.png"))
    assert checkpoint.too_large == []
    raw = sandbox.git(repo, "hash-object", "--no-filters", "a.png")
    assert sandbox.run("git", "cat-file", "-e", raw, cwd=repo).returncode == 1


async def test_a_branch_that_is_not_the_checkouts_is_never_moved(sandbox, target, repo, commit_file):
    checkout, path = await target.checkout(repo)
    sandbox.git(path, "switch", "-c", "shared")
    checkpoint = await target.take(checkout)
    tip = commit_file(path, "more", "more")
    sandbox.git(path, "switch", "icode/one")
    rewound = await target.rewind(checkout, checkpoint)
    assert rewound.notes == ["The branch shared has moved since, so it stays, and HEAD is detached."]
    assert sandbox.git(path, "rev-parse", "shared", "HEAD").split() == [tip, checkpoint.head]


async def test_a_rewind_is_refused_while_git_works_or_if_saving_fails(target, repo, write, state):
    checkout, path = await target.checkout(repo)
    request = RewindCheckout(checkout, (await target.take(checkout)).id, target.trash)
    write(path, {"a.txt": "precious"})
    before = state(path)
    for lock, code in (
        ("worktrees/one/index.lock", "CHECKOUT_BUSY"),
        ("refs/icode/chk_one/checkpoints/00000002.lock", "CHECKPOINT_FAILED"),
    ):
        (repo / ".git" / lock).touch()
        assert (await target.refusal(request)).code == code
        (repo / ".git" / lock).unlink()
        assert state(path) == before


async def test_a_rewind_that_fails_half_way_names_its_undo(target, repo, commit_file, state):
    checkout, path = await target.checkout(repo)
    start = await target.take(checkout)
    commit_file(path, "work", "work")
    before, lock = state(path), repo / ".git/refs/heads/icode/one.lock"
    lock.touch()
    error = await target.refusal(RewindCheckout(checkout, start.id, target.trash))
    assert error.code == "REWIND_FAILED"
    lock.unlink()
    await target.ask(RewindCheckout(checkout, error.details["undo"], target.trash))
    assert state(path) == before


NAMES = ["a", "a/b", "a/b/c.txt", "d.txt", "e.crlf", "f.up", "g.id", "ü x/\n.txt"]
CONTENTS = [b"", b"one\n", b"two\n", b"one\r\n", b"mixed\r\nends\n", b"$Id$\n", b"\0\xff"]
ATTRIBUTES = ["", "* text=auto\n", "*.txt text\n*.crlf eol=crlf\n*.up filter=upper\n*.id ident\n"]


def edit_at_random(sandbox, top, choose):
    name = choose(NAMES)
    path = top / name

    def make_room():
        for above in reversed(path.relative_to(top).parents[:-1]):
            if (top / above).is_symlink() or (top / above).is_file():
                (top / above).unlink()
        path.parent.mkdir(parents=True, exist_ok=True)
        delete(path)

    match choose(["write"] * 4 + ["link", "delete", "mode", "mode", "attributes", "git", "git", "git"]):
        case "write":
            make_room()
            path.write_bytes(choose(CONTENTS))
        case "link":
            make_room()
            path.symlink_to(choose(["d.txt", "nowhere", "ü x"]))
        case "delete":
            make_room()
        case "mode" if path.is_file() and not path.is_symlink():
            path.chmod(choose([0o644, 0o755, 0o600, 0o750]))
        case "attributes":
            (top / ".gitattributes").write_text(choose(ATTRIBUTES))
        case "git":
            commands = [["add", "-A"], ["add", name], ["add", "-N", name], ["rm", "--cached", "-rf", name]]
            commands += [["commit", "-m", "Some"], ["commit", "-am", "All"], ["reset", "HEAD~"], ["checkout", "."]]
            sandbox.run("git", *choose(commands), cwd=top)


@pytest.mark.parametrize("seed", range(int(os.environ.get("ICODE_TEST_SEEDS", 4))))
async def test_any_mix_of_edits_checkpoints_and_rewinds_is_restored_exactly(sandbox, target, state, seed):
    chance = random.Random(seed)
    repo = sandbox.repo(files={"d.txt": "one\n", "e.crlf": "one\n", "a/b": "b\n", ".gitattributes": ATTRIBUTES[2]})
    sandbox.git(repo, "config", "core.autocrlf", ["true", "input", "false"][seed % 3])
    sandbox.git(repo, "config", "core.fileMode", str(seed % 4 != 3))
    sandbox.git(repo, "config", "filter.upper.clean", "tr a-z A-Z")
    checkout, path = await target.checkout(repo)
    saved = [(await target.take(checkout), state(path))]
    for _ in range(8):
        for _ in range(chance.randint(1, 8)):
            edit_at_random(sandbox, path, chance.choice)
        now = state(path)
        if chance.random() < 0.4:
            saved.append((await target.take(checkout), now))
        else:
            checkpoint, then = chance.choice(saved)
            saved.append(((await target.rewind(checkout, checkpoint)).undo, now))
            assert state(path) == then
