"""Listing, watching, finding, searching and rearranging files, and their past."""

import os
import shutil
from contextlib import asynccontextmanager

import pytest
import trio

from hostd.checkout.files.grep import Output
from hostd.checkout.files.ranking import Index, Wish
from protocol import checkout_files as asked
from protocol.errors import IcodeError
from protocol.files import MAX_ENTRIES, MAX_HITS, Change, Folder, Query


@pytest.fixture
async def made(sandbox, target):
    return await target.checkout(sandbox.repo())


async def test_a_folder_is_in_natural_order_and_ignored_is_what_git_ignores(sandbox, target, made, write):
    checkout, top = made
    odd = os.fsdecode(b"caf\xe9.log")
    write(top, dict.fromkeys(["f10", "F2", ":magic.log", odd, "kept.log", "out/kept", "out/junk", "tmp/junk"], ""))
    write(top, {".gitignore": "*.log\nout/\ntmp/\n"})
    (top / "to-out").symlink_to("out")
    (top / "away").symlink_to(sandbox.home)
    sandbox.git(top, "add", "--force", "kept.log", "out/kept")

    async def listed(path):
        entries = (await target.ask(asked.CheckoutFolder(checkout, path))).entries
        return [it.name + "/" * it.folder + "@" * it.link + "!" * it.ignored for it in entries]

    files = [".gitignore", ":magic.log!", "away@", f"{odd}!", "F2", "f10", "kept.log", "README.md"]
    assert await listed("") == ["out/", "tmp/!", "to-out/@", *files]
    assert await listed("out") == await listed("to-out") == ["junk!", "kept"]


async def test_a_huge_folder_is_cut(target, made):
    checkout, top = made
    for number in range(MAX_ENTRIES + 5):
        (top / f"n{number}").touch()
    folder = await target.ask(asked.CheckoutFolder(checkout, ""))
    assert (len(folder.entries), folder.unlisted) == (MAX_ENTRIES, len(os.listdir(top)) - 1 - MAX_ENTRIES)


@asynccontextmanager
async def following(target, checkout, folders, files):
    seen, (sender, news) = {}, trio.open_memory_channel(1000)

    async def until(path, condition):
        with trio.fail_after(20):
            while path not in seen or not condition(seen[path]):
                item = await news.receive()
                names = isinstance(item, Folder) and [it.name + "!" * it.ignored for it in item.entries]
                seen[item.path] = item.version if names is False else item.problem or names
        return seen[path]

    async with trio.open_nursery() as nursery:
        request = asked.WatchCheckoutFiles(checkout, folders, files)
        nursery.start_soon(target.handlers[type(request)], request, sender.send)
        yield until
        nursery.cancel_scope.cancel()


async def test_a_watch_outlasts_its_folder_and_follows_links_and_ignore_rules(target, made, write):
    checkout, top = made
    write(top, {"a/b/file": "one", "real/target": "one"})
    (top / "link").symlink_to("real/target")
    async with following(target, checkout, ["a/b"], ["a/b/file", "link"]) as until:
        first = await until("link", bool)
        (top / "real/target").write_text("two")
        await until("link", lambda version: version != first)
        write(top, {".gitignore": "file\n"})
        await until("a/b", lambda names: names == ["file!"])
        shutil.rmtree(top / "a")
        await until("a/b/file", lambda version: not version)
        await until("a/b", lambda names: names == "a/b is not there.")
        write(top, {"a/b/file": "one", "a/b/more": ""})
        await until("a/b/file", lambda version: version == first)
        await until("a/b", lambda names: names == ["file!", "more"])


PATHS = ["src/user_service.py", "src/users.py", "tests/test_users.py", "docs/UserGuide.md", "us/er/s.txt", "users/a.py"]


@pytest.mark.parametrize(
    ("query", "recent", "first"),
    [
        ("users", [], ["src/users.py", "tests/test_users.py", "src/user_service.py", "users/a.py", "us/er/s.txt"]),
        ("ug", [], ["docs/UserGuide.md"]),
        ("TESTS users", [], ["tests/test_users.py"]),
        ("users", ["us/er/s.txt", "users/a.py"], ["users/a.py", "src/users.py"]),
        ("", ["docs/UserGuide.md"], ["docs/UserGuide.md", "users/a.py"]),
    ],
)
def test_the_best_match_is_first(query, recent, first):
    assert Index(PATHS).find(query, recent)[: len(first)] == first


def test_a_good_match_is_not_crowded_out_by_thousands_of_shorter_paths():
    wanted = "a/very/long/way/down/into/the/tree/map.py"
    index = Index([wanted, *(f"m/a/p{number}.py" for number in range(5000))])
    assert (index.find("map")[0], index.find("tree/map")[0], index.find("zz")) == (wanted, wanted, [])


def test_places_as_tools_print_them():
    queries = "a.py:12", " a.py:12:5: ", "a.py(12,5)", "a.py#L12", "a.py:", ":7", "a:b"
    assert [tuple(Wish.of(query)) for query in queries] == [
        *[("a.py", 12, None), ("a.py", 12, 5), ("a.py", 12, 5), ("a.py", 12, None)],
        *[("a.py", None, None), ("", 7, None), ("a:b", None, None)],
    ]


async def test_finding_knows_untracked_files_and_ignored_ones_by_their_whole_path(target, made, write):
    checkout, top = made
    write(top, {".gitignore": ".env\n", ".env": "", "x/twin.c": "", "y/twin.c": "", "y/only.c": "", "log:1": ""})
    (top / "README.md").unlink()

    async def find(query):
        found = await target.ask(asked.FindInCheckout(checkout, query, ["README.md"], afresh=True))
        return found.paths, found.line, found.certain

    assert await find(f"{top}/.env:3") == ([".env"], 3, True)
    assert await find("b/y/only.c") == await find("only.c") == (["y/only.c"], None, True)
    assert await find("twin.c") == (["x/twin.c", "y/twin.c"], None, False)
    assert await find("log:1") == (["log:1"], None, True)
    assert await find("readme") == await find("env") == await find("/etc/passwd") == ([], None, False)


@pytest.fixture
def search(target, made):
    async def search(text, **options):
        found = await target.items(asked.SearchCheckout(made[0], Query(text, **options)))
        return sorted((hit.path, hit.line, hit.column, hit.parts) for batch in found for hit in batch.hits)

    return search


async def test_search_covers_what_git_does_not_ignore_whatever_its_config(sandbox, made, write, search):
    top = made[1]
    write(top, dict.fromkeys(["tracked.log", "ignored.log", "new\nline :1", "gone/a", "../outside/a"], "a Ärger\r\n"))
    write(top, {".gitignore": "*.log\n", "binary": "Ärger\0"})
    sandbox.git(top, "add", "--force", "tracked.log", "gone")
    shutil.rmtree(top / "gone")
    (top / "gone").symlink_to("../outside")
    for setting in ("grep.column=true", "grep.patternType=perl", "color.grep.match=blue", "submodule.recurse=true"):
        sandbox.git(top, "config", *setting.split("="))
    assert await search("ärger") == [(path, 1, 3, ["a ", "Ärger", ""]) for path in ("new\nline :1", "tracked.log")]


async def test_the_switches_and_globs_of_a_search(made, write, search):
    write(made[1], {"a.c": "-v a.b\n", "lib/b.h": "A.B\n", "lib/deep/c.c": "a.bc axb\n", "x/lib/d.py": "a.b\n"})

    async def files(text="a.b", **options):
        return "".join(path.rpartition("/")[2][0] for path, *_ in await search(text, **options))

    assert [await files(), await files(case=True), await files(word=True)] == ["abcd", "acd", "abd"]
    assert [await files("-v"), await files(r"a\wb", regex=True)] == ["a", "c"]
    assert [await files(include=glob) for glob in ("*.c", "lib", "/lib/", "*.{h,py}, a.c")] == [
        "ac",
        "bcd",
        "bc",
        "abd",
    ]
    assert [await files(exclude="deep"), await files(include="./lib", exclude="*.h")] == ["abd", "c"]
    for bad in ({"text": "(", "regex": True}, {"text": "a", "include": "../*"}, {"text": "a", "include": "{,}" * 99}):
        with pytest.raises(IcodeError) as caught:
            await search(**bad)
        assert caught.value.code == "BAD_PATTERN"


async def test_a_search_ends_at_its_limit_and_a_long_line_is_an_excerpt(target, made, write, search):
    write(made[1], {"many": "hit\n" * 10 * MAX_HITS, "long": "x" * 10**6 + "rare" + "y" * 10**6})
    found = await target.items(asked.SearchCheckout(made[0], Query("hit")))
    assert (sum(len(batch.hits) for batch in found), found[-1].truncated) == (MAX_HITS, True)
    [(_, _, column, parts)] = await search("rare")
    assert (column, parts[1], len("".join(parts))) == (10**6 + 1, "rare", 240)


def test_the_output_of_a_search_may_come_in_any_pieces():
    data = b"a\nb\x001\x00one\nc\x0022\x00t\x00wo\n"
    output = Output()
    assert [hit for at in range(len(data)) for hit in output.feed(data[at : at + 1], 9)] == Output().feed(data, 9)
    assert [(hit.path, hit.line) for hit in Output().feed(data, 9)] == [("a\nb", 1), ("c", 22)]


async def test_blame_and_history_follow_a_rename(sandbox, target, made, commit_file):
    checkout, top = made
    sandbox.git(top, "config", "blame.ignoreRevsFile", ".git-blame-ignore-revs")  # which is not there
    commit_file(top, "old é", text := "".join(f"line {number}\n" for number in range(9)))
    sandbox.git(top, "mv", "old é", "New\tname")
    sandbox.git(top, "commit", "-m", "Rename")
    (top / "New\tname").write_text(text.replace("line 4", "four"))
    sandbox.git(top, "commit", "-am", "Spell")
    history = await target.ask(asked.CheckoutFileHistory(checkout, "New\tname"))
    found = [(it.path, it.old_path) for it in history.revisions]
    assert found == [("New\tname", None), ("New\tname", "old é"), ("old é", None)]
    last, _, first = (it.commit.id for it in history.revisions)
    blame = await target.ask(asked.CheckoutBlame(checkout, "New\tname"))
    assert [(it.first, it.count, it.commit) for it in blame.lines] == [(1, 4, first), (5, 1, last), (6, 4, first)]
    assert {it.id: it.subject for it in blame.commits}[last] == "Spell"


CHANGES = [
    Change("create", "new/deep/file"),
    Change("create_folder", "new/deep"),
    Change("move", "dir", "new/dir"),
    Change("move", "link", "renamed"),
    Change("copy", "dir"),
    Change("copy", "link"),
    Change("delete", "dir"),
    Change("delete", "link"),
]


@pytest.mark.parametrize("change", CHANGES, ids=lambda it: f"{it.verb} {it.path}")
async def test_each_change_is_undone_exactly(target, made, write, change):
    def state():
        return {
            path: (
                path.lstat().st_mode,
                os.readlink(path) if path.is_symlink() else path.is_file() and path.read_text(),
            )
            for path in top.rglob("*")
        }

    checkout, top = made
    write(top, {"dir/a": "a", "dir/sub/b": "b"})
    (top / "dir/a").chmod(0o700)
    (top / "link").symlink_to("dir")
    before = state()
    changed = await target.ask(asked.ChangeCheckout(checkout, change, target.trash))
    assert state() != before
    assert os.path.lexists(top / changed.path) if changed.path else not os.path.lexists(top / change.path)
    await target.ask(asked.ChangeCheckout(checkout, changed.undo, target.trash))
    assert state() == before


async def test_nothing_is_overwritten_and_no_repository_is_moved(sandbox, target, made, write):
    checkout, top = made

    def asking(*change):
        return asked.ChangeCheckout(checkout, Change(*change), target.trash)

    write(top, {"a.tar.gz": "a", "a.tar copy.gz": "", "b": "b", "dir/c": ""})
    (top / "dangling").symlink_to("nowhere")
    sandbox.git(top, "init", "holds/nested")
    undo = (await target.ask(asking("delete", "b"))).undo
    (top / "b").write_text("the agent's")
    for change, code in {
        ("create", "b"): "IN_THE_WAY",
        ("create", "dangling"): "IN_THE_WAY",
        ("create_folder", "b/c"): "IN_THE_WAY",
        ("move", "a.tar.gz", "b"): "IN_THE_WAY",
        ("copy", "a.tar.gz", "dir"): "IN_THE_WAY",
        ("restore", "b", undo.to): "IN_THE_WAY",
        ("restore", "x", f"../{checkout.id}/{undo.to}"): "NOTHING_TO_UNDO",
        ("move", "dir", "dir/inside"): "BAD_PATH",
        ("delete", "holds"): "BAD_PATH",
    }.items():
        assert (await target.refusal(asking(*change))).code == code, change
    assert (top / "b").read_text() == "the agent's"
    assert (await target.ask(asking("copy", "a.tar.gz"))).path == "a.tar copy 2.gz"
