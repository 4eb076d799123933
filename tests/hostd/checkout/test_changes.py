import os
import shutil
import sys

import pytest

from hostd.checkout.diffs import listing, raw, sides
from protocol.changes import MAX_FILE_BYTES, MAX_READ_BYTES, Subject
from protocol.checkout_review import CheckoutChanges, CheckoutDiff, CheckoutPatch

RESHAPING_CONFIG = """
[color]
    ui = always
[diff]
    noprefix = true
    renames = copies
    external = false
    context = 0
    autoRefreshIndex = false
[status]
    showUntrackedFiles = no
    showStash = true
[core]
    splitIndex = true
    untrackedCache = true
    abbrev = 5
"""


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("config", ["", RESHAPING_CONFIG], ids=["plain", "reshaping"])
async def test_committed_staged_unstaged_and_untracked_work_is_one_list(sandbox, target, repo, commit_file, config):
    with (sandbox.home / ".gitconfig").open("a") as file:
        file.write(config)
    checkout, path = await target.checkout(repo)
    commit_file(path, "done", "1\n2\n")
    (path / "staged").write_text("1\n")
    sandbox.git(path, "add", "staged")
    (path / "a.txt").write_text("one\n2\n2b\nthree\n")
    (path / "src/b.py").rename(path / "src/c.py")
    (path / "new").write_text("1\n2\nno newline")
    (path / "empty").touch()
    (path / "image").write_bytes(b"\0\1")
    (path / "x.log").touch()
    os.utime(path / ".gitignore", (1, 1))
    git_folder = snapshot(repo / ".git")

    assert await target.files(checkout) == {
        "a.txt": ("modified", 2, 1),
        "done": ("added", 2, 0),
        "empty": ("added", 0, 0),
        "image": ("added", None, None),
        "new": ("added", 3, 0),
        "src/c.py": ("renamed", 0, 0),
        "staged": ("added", 1, 0),
    }
    listed = await target.ask(CheckoutChanges(checkout))
    assert (listed.branch, listed.commits, listed.uncommitted, listed.truncated) == ("icode/one", 1, 6, False)
    assert [file.path for file in listed.files if not file.uncommitted] == ["done"]
    assert [file.old_path for file in listed.files if file.old_path] == ["src/b.py"]
    assert await target.texts(checkout, "src/c.py", "src/b.py") == ("b = 1\n",) * 2
    assert await target.texts(checkout, "new") == ("", "1\n2\nno newline")
    patch = await target.ask(CheckoutPatch(checkout))
    assert "--- a/a.txt\n+++ b/a.txt\n@@ -1,3 +1,4 @@\n one\n-two\n+2\n" in patch.text
    assert "+no newline" in patch.text
    assert not patch.truncated
    assert snapshot(repo / ".git") == git_folder


async def test_reads_work_while_the_agent_holds_the_index_lock(target, repo):
    checkout, path = await target.checkout(repo)
    (repo / ".git/worktrees/one/index.lock").touch()
    (path / "new").write_text("x\n")
    assert await target.files(checkout) == {"new": ("added", 1, 0)}


async def test_work_that_came_from_the_base_is_not_the_checkouts(sandbox, target, repo, commit_file):
    sandbox.git(repo, "switch", "-c", "trunk")
    checkout, path = await target.checkout(repo)
    commit_file(path, "mine", "x\n")
    landed = commit_file(repo, "theirs", "x\n")
    assert list(await target.files(checkout)) == ["mine"]
    sandbox.git(path, "merge", "trunk", "--no-edit")
    assert list(await target.files(checkout)) == ["mine"]
    assert (await target.ask(CheckoutChanges(checkout))).base_commit == landed
    sandbox.git(repo, "switch", "main")
    sandbox.git(repo, "branch", "-D", "trunk")
    assert (await target.ask(CheckoutChanges(checkout))).base_commit == checkout.base.start_commit


async def test_an_edit_that_undoes_a_commit_still_counts_as_uncommitted(sandbox, target, repo, commit_file):
    checkout, path = await target.checkout(repo)
    commit_file(path, "src/b.py", "b = 2\n")
    sandbox.git(path, "switch", "--detach")
    (path / "src/b.py").write_text("b = 1\n")
    listed = await target.ask(CheckoutChanges(checkout))
    assert (listed.files, listed.uncommitted, listed.branch) == ([], 1, None)


NAMES = ["文档/é x.md", "-rf", "*", ":(top)x", 'tab\tquote"new\nline', " spaces ", "back\\slash"]


@pytest.mark.parametrize("name", NAMES + ["latin-\udce9"] * (sys.platform == "linux"), ids=ascii)
async def test_any_file_name(sandbox, target, name):
    checkout, path = await target.checkout(sandbox.repo(files={name: "old\n", "other": "other\n"}))
    (path / name).write_text("new\n")
    (path / f"{name}2").write_text("untracked\n")
    assert await target.files(checkout) == {name: ("modified", 1, 1), f"{name}2": ("added", 1, 0)}
    assert await target.texts(checkout, name) == ("old\n", "new\n")


async def test_conflicts_are_marked(sandbox, target, repo, commit_file):
    checkout, path = await target.checkout(repo)
    commit_file(path, "a.txt", "ours\n")
    commit_file(repo, "a.txt", "theirs\n")
    sandbox.run("git", "merge", "main", cwd=path)
    assert (await target.files(checkout))["a.txt"] == ("conflicted", 5, 3)
    assert (await target.diff(checkout, "a.txt")).after.startswith("<<<<<<<")


@pytest.mark.parametrize(
    ("stored", "on_disk", "shown"),
    [
        (b"a\nb\n", b"a\r\nc\r\n", "a\nc\n"),
        (b"a\nb\n", b"a\nc\n", "a\nc\n"),
        (b"a\r\nb\r\n", b"a\r\nc\r\n", "a\r\nc\r\n"),
    ],
)
async def test_autocrlf_does_not_make_every_line_differ(sandbox, target, stored, on_disk, shown):
    repo = sandbox.repo(files={"text": stored})
    sandbox.git(repo, "config", "core.autocrlf", "true")
    sandbox.git(repo, "config", "core.safecrlf", "true")
    checkout, path = await target.checkout(repo)
    (path / "text").write_bytes(on_disk)
    assert await target.files(checkout) == {"text": ("modified", 1, 1)}
    assert await target.texts(checkout, "text") == (stored.decode(), shown)


async def test_links_are_shown_and_never_followed(sandbox, target, repo):
    checkout, path = await target.checkout(repo)
    (sandbox.home / "b.py").write_text("private\n")
    (path / "link").symlink_to(sandbox.home / "b.py")
    shutil.rmtree(path / "src")
    (path / "src").symlink_to(sandbox.home)
    assert await target.files(checkout) == {
        "link": ("added", 1, 0),
        "src": ("added", 1, 0),
        "src/b.py": ("deleted", 0, 1),
    }
    link = await target.diff(checkout, "link")
    assert (link.after, "symbolic link" in link.remarks[0]) == (str(sandbox.home / "b.py"), True)
    assert await target.texts(checkout, "src/b.py") == ("b = 1\n", "")
    assert "private" not in (await target.ask(CheckoutPatch(checkout))).text


async def test_paths_stay_inside_the_checkout(sandbox, target, repo):
    checkout, _ = await target.checkout(repo)
    for path in ("../one/a.txt", str(sandbox.home / ".gitconfig"), ".git", "", "a\0"):
        assert (await target.refusal(CheckoutDiff(checkout, Subject(path)))).code == "BAD_PATH"
    assert (await target.refusal(CheckoutDiff(checkout, Subject("a.txt", "../x")))).code == "BAD_PATH"
    for path in ("none", "src", "a.txt/x"):
        assert (await target.refusal(CheckoutDiff(checkout, Subject(path)))).code == "FILE_NOT_FOUND"


async def test_changes_of_kind_and_mode(sandbox, target, repo):
    checkout, path = await target.checkout(repo)
    (path / "src/b.py").chmod(0o755)
    (path / "a.txt").unlink()
    (path / "a.txt").mkdir()
    (path / "a.txt/inner").write_text("x\n")
    sandbox.repo("profile/worktrees/one/nested")
    assert await target.files(checkout) == {
        "a.txt": ("deleted", 0, 3),
        "a.txt/inner": ("added", 1, 0),
        "nested": ("added", None, None),
        "src/b.py": ("modified", 0, 0),
    }
    assert "to an executable" in (await target.diff(checkout, "src/b.py")).remarks[0]
    assert (await target.diff(checkout, "a.txt")).after == ""
    assert (await target.diff(checkout, "a.txt/inner")).after == "x\n"
    assert "nested repository" in (await target.diff(checkout, "nested")).omitted


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"\0", "binary"),
        (b"x" * (MAX_READ_BYTES + 1), "larger than 16 MiB"),
        (b"x" * (MAX_FILE_BYTES + 1), "too large"),
        (b"\1" * MAX_FILE_BYTES, "large"),
    ],
    ids=range(4),
)
async def test_a_diff_says_why_it_has_no_text(sandbox, target, content, reason):
    checkout, path = await target.checkout(sandbox.repo(files={"old": content}))
    (path / "old").rename(path / "new")
    for name in ("old", "new"):
        assert reason in (await target.diff(checkout, name)).omitted


async def test_a_huge_patch_is_cut_at_a_line_and_fits_a_frame(target, repo):
    checkout, path = await target.checkout(repo)
    (path / "wide").write_text(("é" * 100 + "\n") * 30_000)
    patch = await target.ask(CheckoutPatch(checkout))
    assert patch.truncated
    assert patch.text.endswith("é\n")


async def test_a_flood_of_untracked_files_is_capped_and_hides_no_edit(target, repo, monkeypatch):
    monkeypatch.setattr(listing, "MAX_FILES", 10)
    monkeypatch.setattr(raw, "MAX_FILES", 10)
    checkout, path = await target.checkout(repo)
    for number in range(30):
        (path / f"junk{number}").touch()
    (path / "src/b.py").write_text("b = 2\n")
    listed = await target.ask(CheckoutChanges(checkout))
    assert (len(listed.files), listed.files[-1].path, listed.uncommitted, listed.truncated) == (
        10,
        "src/b.py",
        31,
        True,
    )


async def test_long_names_do_not_overflow_the_frame(target, repo):
    checkout, path = await target.checkout(repo)
    folder = path.joinpath(*["\1" * 200] * 3)
    folder.mkdir(parents=True)
    for number in range(1300):
        (folder / str(number)).touch()
    assert (await target.ask(CheckoutChanges(checkout))).truncated


async def test_blobs_that_dulwich_cannot_read_come_from_git(target, repo, monkeypatch):
    monkeypatch.setattr(sides, "Repo", None)
    checkout, _ = await target.checkout(repo)
    assert (await target.diff(checkout, "src/b.py")).before == "b = 1\n"


async def test_a_sparse_sha256_repository(sandbox, target):
    sandbox.setenv(GIT_DEFAULT_HASH="sha256")
    repo = sandbox.repo(files={"in/a": "a\n", "out/b": "b\n"})
    sandbox.git(repo, "sparse-checkout", "set", "--sparse-index", "in")
    checkout, path = await target.checkout(repo)
    (path / "in/a").write_text("A\n")
    (path / "in/new").write_text("new\n")
    assert await target.files(checkout) == {"in/a": ("modified", 1, 1), "in/new": ("added", 1, 0)}
    assert await target.texts(checkout, "in/a") == ("a\n", "A\n")
    assert await target.texts(checkout, "out/b") == ("b\n", "b\n")
