import os
import stat

import pytest

from hostd.checkout import copying
from protocol.checkout import FurnishCheckout, Furnished

IGNORED = [
    ".env",
    ".env.local",
    "web/.env",
    "web/文档 é.env",
    ".claude/settings.local.json",
    "secrets/a.key",
    "secrets/deep/b.key",
    "secrets/deep/c.txt",
    "node_modules/pkg/.env",
    "web/node_modules/pkg/.env",
]


@pytest.fixture
def repo(sandbox):
    rules = ".env*\n*.env\n.claude/\nsecrets/\nnode_modules/\n"
    path = sandbox.repo(files={".gitignore": rules, "web/app.js": "", "tracked.txt": "committed"})
    for name in [*IGNORED, "untracked.txt", "tracked.txt"]:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(name)
    return path


def extra_files(sandbox, path):
    return set(sandbox.git(path, "ls-files", "-z", "--others").split("\0")[:-1])


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ([], []),
        ([".env"], [".env", "web/.env"]),
        (["/.env*", "!.env.local"], [".env"]),
        (["**/*.env"], [".env", "web/.env", "web/文档 é.env"]),
        (["*.txt", "--all", "../*", "/etc/passwd", "[", "# .env"], []),
        (["**/.claude/settings.local.json"], [".claude/settings.local.json"]),
        (["secrets/**/*.key"], ["secrets/a.key", "secrets/deep/b.key"]),
        (["secrets/*", "!secrets/deep"], ["secrets/a.key"]),
        (["secrets/"], ["secrets/a.key", "secrets/deep/b.key", "secrets/deep/c.txt"]),
        (["secrets/**"], ["secrets/a.key", "secrets/deep/b.key", "secrets/deep/c.txt"]),
        (["web"], ["web/.env", "web/文档 é.env", "web/node_modules/pkg/.env"]),
    ],
)
async def test_only_ignored_files_that_match_are_copied(sandbox, target, repo, patterns, expected):
    checkout, path = await target.checkout(repo)
    assert await target.ask(FurnishCheckout(checkout, patterns)) == Furnished(len(expected), [], [])
    assert extra_files(sandbox, path) == set(expected)
    assert all((path / name).read_text() == name for name in expected)
    assert sandbox.git(path, "status", "--porcelain") == ""


async def test_a_pattern_that_could_take_for_ever_is_left_out_and_named(target, repo):
    (repo / ".worktreeinclude").write_text("*.*e*n*v*.*l*\n# *a*b*c*d*e*f*\n/.env")
    checkout, _ = await target.checkout(repo)
    notice = "A pattern in .worktreeinclude has over 6 stars, and was left out."
    assert await target.ask(FurnishCheckout(checkout, [])) == Furnished(1, [], [notice])


async def test_an_ignored_folder_is_entered_only_if_a_pattern_names_it(target, repo, monkeypatch):
    checkout, _ = await target.checkout(repo)
    listed, listdir = [], os.listdir
    monkeypatch.setattr(os, "listdir", lambda path: listed.append(path) or listdir(path))
    await target.ask(FurnishCheckout(checkout, [".env", "**/.env", "web/**/.env", "secrets/a.key"]))
    assert listed == [repo / "secrets"]


async def test_worktreeinclude_counts_and_the_recipe_has_the_last_word(sandbox, target, repo):
    (repo / ".worktreeinclude").write_bytes(b"\xef\xbb\xbf/.env*\r\n\r\n# keys\r\nsecrets/a.key  \r\n")
    checkout, path = await target.checkout(repo)
    await target.ask(FurnishCheckout(checkout, ["!.env.local"]))
    assert extra_files(sandbox, path) == {".env", "secrets/a.key"}
    (repo / ".worktreeinclude").write_bytes(b"\xff\xfe")
    again = await target.ask(FurnishCheckout(checkout, [".env.local"]))
    assert again == Furnished(1, [], [".worktreeinclude is not UTF-8 text. Save it as UTF-8."])


async def test_modes_and_links_are_kept_and_nothing_is_overwritten(sandbox, target, repo):
    (repo / "secrets").chmod(0o700)
    (repo / "secrets/a.key").chmod(0o400)
    (repo / ".env.local").chmod(0o755)
    (repo / ".env.inside").symlink_to("web/.env")
    (repo / ".env.outside").symlink_to("../home")
    os.mkfifo(repo / "secrets/pipe")
    checkout, path = await target.checkout(repo)
    (path / ".env").write_text("from a hook")
    assert (await target.ask(FurnishCheckout(checkout, [".env*", "secrets"]))).notices == []
    modes = [stat.S_IMODE((path / name).stat().st_mode) for name in ("secrets", "secrets/a.key", ".env.local")]
    assert modes == [0o700, 0o400, 0o755]
    assert [os.readlink(path / name) for name in (".env.inside", ".env.outside")] == ["web/.env", str(sandbox.home)]
    assert (path / ".env").read_text() == "from a hook"
    assert not (path / "secrets/pipe").exists()


async def test_a_base_that_would_expose_a_file_or_lead_it_outside_does_not_get_it(sandbox, target, repo, commit_file):
    _, other = await target.checkout(repo, "other")
    (other / "secrets").symlink_to(sandbox.home)
    sandbox.git(other, "add", "secrets")
    commit_file(other, ".gitignore", ".env\n")
    checkout, path = await target.checkout(repo, base="icode/other")
    furnished = await target.ask(FurnishCheckout(checkout, ["/.env*", "secrets/a.key"]))
    assert furnished.notices == [
        "Not copied (its folder is a link on this base): secrets/a.key.",
        "Not copied (not ignored on this base, so it could be committed): .env.local.",
    ]
    assert (furnished.copied, extra_files(sandbox, path)) == (1, {".env"})
    assert not (sandbox.home / "a.key").exists()


async def test_what_passes_a_limit_is_left_out_whole_and_named(sandbox, target, repo, monkeypatch):
    monkeypatch.setattr(copying, "MAX_FILES", 3)
    os.truncate(repo / ".env.local", copying.MAX_MIB * 2**20 + 1)
    sandbox.git(repo / ".claude", "init")
    checkout, path = await target.checkout(repo)
    furnished = await target.ask(FurnishCheckout(checkout, ["secrets/", "/.env*", ".claude"]))
    assert furnished.notices == [
        "Not copied (over the limit of 3 files and 1,024 MiB): .env.local, secrets/.",
        "Not copied (a repository of its own): .claude/.",
    ]
    assert extra_files(sandbox, path) == {".env"}
