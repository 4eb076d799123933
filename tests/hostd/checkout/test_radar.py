import random
import re
import shutil
import subprocess
from itertools import combinations
from pathlib import Path

import pytest

from hostd.checkout.radar import snapshots, sweeps
from protocol.radar import Member, Sweep

SEEDS = 12


def text(name="line", **changed):
    """Thirty lines. `_3="x"` changes the third."""
    return "".join(f"{changed.get(f'_{number}', f'{name} {number}')}\n" for number in range(1, 31))


class Radar:
    def __init__(self, target):
        self.target = target
        self.members = []
        self.trials = target.sandbox.profile.home / "trials"

    async def join(self, repo, name, base=None, task=None):
        checkout, path = await self.target.checkout(repo, name, base)
        self.members.append(Member(name, checkout, task))
        return path

    async def sweep(self, touched=None):
        touched = [member.session for member in self.members] if touched is None else touched
        return await self.target.ask(Sweep("project", self.members, touched, str(self.trials)))

    async def conflicts(self):
        """By sessions and path: the kind, and each side's lines."""
        findings = await self.sweep()
        assert findings.blind_spots == []
        return {
            " ".join(entry.sessions): {it.path: (it.kind, it.ours, it.theirs) for it in entry.clashes}
            for entry in findings.entries
        }


@pytest.fixture
def radar(target):
    return Radar(target)


@pytest.fixture
def repo(sandbox):
    return sandbox.repo(files={"f": text(), "g": text("other"), "d/x": text("x"), "d/y": text("y"), "bin": "\0"})


def edit_at_random(sandbox, chance, top):
    for _ in range(chance.randint(1, 2)):
        files = sorted(path for path in top.rglob("*") if path.is_file() and ".git" not in path.relative_to(top).parts)
        file, new = chance.choice(files), top / chance.choice(["n", "n/x", "d/z", "é m"])
        free = not new.exists() and not new.parent.is_file()
        match chance.choice(["edit"] * 8 + ["add", "add", "delete", "rename", "move", "stage", "commit"]):
            case "edit":
                lines, at = file.read_text().splitlines(keepends=True), chance.randrange(6)
                lines[at : at + chance.randint(0, 2)] = [f"new {chance.randrange(3)}\n"] * chance.randint(0, 2)
                file.write_text("".join(lines))
            case "add" if free:
                new.parent.mkdir(exist_ok=True)
                new.write_text(f"added {chance.randrange(3)}\n")
            case "delete" if len(files) > 2:
                file.unlink()
            case "rename" if free:
                new.parent.mkdir(exist_ok=True)
                file.rename(new)
            case "move" if (top / "d").exists() and not (top / "e").exists():
                (top / "d").rename(top / "e")
            case "stage":
                sandbox.git(top, "add", "--all")
            case "commit":
                commit_all(sandbox, top)


def commit_all(sandbox, top):
    sandbox.git(top, "add", "--all")
    sandbox.git(top, "commit", "--allow-empty", "-m", f"Work in {top.name}")
    return sandbox.git(top, "rev-parse", "HEAD")


def really_merge(sandbox, top, first, *others):
    """The paths at which `git merge` stops."""
    sandbox.git(top, "reset", "--hard", first)
    for other in others:
        if subprocess.run(["git", "merge", "--no-edit", other], cwd=top, capture_output=True).returncode:
            unmerged = sandbox.git(top, "ls-files", "--unmerged", "-z").split("\0")[:-1]
            return {re.sub(r"~(HEAD|\w{40})$", "", entry.partition("\t")[2]) for entry in unmerged}
    return set()


@pytest.mark.parametrize("seed", range(SEEDS))
async def test_it_agrees_with_a_real_merge(sandbox, radar, repo, seed):
    chance = random.Random(seed)
    tops = {name: await radar.join(repo, name) for name in "abc"}
    _, oracle = await radar.target.checkout(repo, "oracle")
    for _ in range(2):  # the second sweep builds on what the first remembers
        for top in tops.values():
            edit_at_random(sandbox, chance, top)
        before = await radar.conflicts()
    edit_at_random(sandbox, chance, repo)
    base = commit_all(sandbox, repo)
    tops["late"] = await radar.join(repo, "late")
    for _ in range(2):
        edit_at_random(sandbox, chance, tops["late"])
        after = await radar.conflicts()

    commits = {name: commit_all(sandbox, top) for name, top in tops.items()}
    for name, commit in commits.items():
        assert set(after.get(name, ())) == really_merge(sandbox, oracle, commit, base)
    for one, other in combinations(tops, 2):
        pair, direct = f"{one} {other}", really_merge(sandbox, oracle, commits[one], commits[other])
        if other != "late":
            assert set(before.get(pair, ())) == direct
        assert set(after.get(pair, ())) <= direct
        if direct and one not in after and other not in after:
            assert (pair in after) == bool(really_merge(sandbox, oracle, base, commits[one], commits[other])), pair


async def test_a_shared_file_is_no_conflict_and_lines_are_each_sides_own(radar, repo, write):
    a, b = await radar.join(repo, "a"), await radar.join(repo, "b")
    write(a, {"f": text(_1="a\nand\nmore")})
    write(b, {"f": text(_10="b", _11="b too", _20="b")})
    assert await radar.conflicts() == {}
    write(a, {"f": text(_1="a\nand\nmore", _10="a").replace("line 20\n", "")})
    assert await radar.conflicts() == {"a b": {"f": ("content", [(12, 13), (22, 22)], [(10, 11), (20, 20)])}}
    write(a, {"f": text()})
    assert await radar.conflicts() == {}


async def test_each_kind_is_named(radar, repo, write):
    a, b = await radar.join(repo, "a"), await radar.join(repo, "b")
    for gone in (a / "f", a / "g"):
        gone.unlink()
    (a / "d").rename(a / "e")
    write(a, {"moved": text(_2="a"), "new\nline": "a\n", "caf\udce9": "a\n", "place": "a\n", "bin": "\0a"})
    write(b, {"f": "b\n" + text(_2="b"), "g": text("other", _1="b"), "new\nline": "b\n", "caf\udce9": "b\n"})
    write(b, {"place/file": "b\n", "bin": "\0b", "d/z": "b\n"})
    found = (await radar.conflicts())["a b"]
    assert found.pop("moved") == ("content", [(2, 2)], [(3, 3)])
    assert {path: kind for path, (kind, _, _) in found.items()} == {
        "bin": "binary",
        "caf\udce9": "add/add",
        "e/z": "rename",
        "g": "delete/edit",
        "new\nline": "add/add",
        "place": "file/folder",
    }


async def test_what_the_base_did_is_not_a_siblings(sandbox, radar, repo, write, commit_file):
    old = await radar.join(repo, "old")
    write(old, {"f": text(_2="old", _20="old")})
    commit_file(repo, "f", text(_2="base"))
    new = await radar.join(repo, "new")
    write(new, {"f": text(_2="base", _10="new")})
    with_base = {"old": {"f": ("content", [(2, 2)], [(2, 2)])}}
    assert await radar.conflicts() == with_base
    write(new, {"f": text(_2="base", _10="new\nnew", _20="new")})
    assert await radar.conflicts() == with_base | {"old new": {"f": ("content", [(20, 20)], [(21, 21)])}}


async def test_siblings_still_conflict_in_a_file_that_the_base_renamed(sandbox, radar, repo, write):
    for name in "ab":
        write(await radar.join(repo, name), {"f": text(_5=name)})
    (repo / "f").rename(repo / "moved")
    commit_all(sandbox, repo)
    assert await radar.conflicts() == {"a b": {"f": ("content", [(5, 5)], [(5, 5)])}}


async def test_squashed_work_is_the_bases_even_once_that_has_moved_on(sandbox, radar, repo, write, commit_file):
    a, b = await radar.join(repo, "a"), await radar.join(repo, "b")
    commit_file(a, "f", text(_2="first"))
    commit_file(a, "f", text(_2="a"))
    write(b, {"f": text(_2="b")})
    assert list(await radar.conflicts()) == ["a b"]
    sandbox.git(repo, "merge", "--squash", "icode/a")
    commit_all(sandbox, repo)
    assert list(await radar.conflicts()) == ["b"]
    commit_file(repo, "f", text(_2="later"))
    assert list(await radar.conflicts()) == ["b"]
    assert (await radar.sweep()).with_work == ["b"]


async def test_different_bases_stacked_work_and_rivals(sandbox, radar, repo, write, commit_file):
    sandbox.git(repo, "branch", "release")
    commit_file(repo, "f", text(_2="main"))
    a, fix = await radar.join(repo, "a", task="race"), await radar.join(repo, "fix", "release")
    commit_file(a, "f", text(_2="main", _10="a"))
    write(fix, {"f": text(_2="fix")})
    write(await radar.join(repo, "stacked", "icode/a"), {"f": text(_2="main", _10="on top of a")})
    assert await radar.conflicts() == {}
    radar.members.pop()
    write(await radar.join(repo, "rival", task="race"), {"f": text(_2="main", _10="rival")})
    write(fix, {"f": text(_10="fix")})
    assert list(await radar.conflicts()) == ["a fix", "fix rival"]


async def test_attributes_count_and_no_driver_or_hook_runs(sandbox, radar, repo, write, commit_file, hook):
    commit_file(repo, ".gitattributes", "f merge=union\ng merge=custom\n")
    sandbox.git(repo, "config", "merge.custom.driver", f"touch {sandbox.root}/ran")
    for name in "ab":
        write(await radar.join(repo, name), {"f": text(_1=name), "g": text("other", _3=name)})
    hook("post-index-change", f"#!/bin/sh\ntouch {sandbox.root}/ran")
    assert await radar.conflicts() == {"a b": {"g": ("content", [(3, 3)], [(3, 3)])}}
    assert not (sandbox.root / "ran").exists()


async def test_it_leaves_nothing_in_the_repository_or_the_worktrees(sandbox, radar, lfs, write, commit_file):
    def everything():
        tops = lfs, sandbox.profile.home / "worktrees"
        files = (path for top in tops for path in top.rglob("*") if path.is_file())
        return {path: (path.stat().st_ino, path.read_bytes()) for path in files}

    for name in "ab":
        write(await radar.join(lfs, name), {"art/new.bin": name, "new": name})
    commit_file(lfs, "new", "base")
    before = everything()
    assert list(await radar.conflicts()) == ["a", "b", "a b"]
    assert everything() == before
    radar.members.clear()
    await radar.sweep()
    assert list(radar.trials.iterdir()) == []


async def test_only_pairs_that_changed_and_share_a_path_are_merged(sandbox, radar, repo, write):
    trace = sandbox.root / "trace"
    sandbox.git(repo, "config", "--global", "trace2.normalTarget", trace)

    async def merges(*touched):
        trace.write_text("")
        await radar.sweep(list(touched))
        return trace.read_text().count("cmd_name merge-tree")

    tops = {name: await radar.join(repo, name) for name in "abcde"}
    for name, file in zip("abcde", "ffggh", strict=True):
        write(tops[name], {file: name})
    assert await merges() == 2
    assert await merges(*tops) == 0
    write(tops["a"], {"f": "again"})
    write(tops["e"], {"h": "again"})
    assert await merges("a", "e") == 1
    write(tops["a"], {"d/x": "elsewhere", "new": "file"})
    assert await merges("a") == 0
    assert (await merges(), trace.read_text()) == (0, "")


async def test_it_says_what_it_cannot_tell(sandbox, radar, repo, write, commit_file, monkeypatch):
    monkeypatch.setattr(snapshots, "MAX_UNTRACKED", 2)
    gone, huge, merging, plain = [await radar.join(repo, name) for name in ("gone", "huge", "merging", "plain")]
    shutil.rmtree(gone)
    write(huge, {"new": "huge", **{f"out/{number}": "" for number in range(9)}})
    write(plain, {"new": "plain"})
    commit_file(merging, "f", text(_1="own"))
    commit_file(repo, "f", text(_1="base"))
    subprocess.run(["git", "merge", "main"], cwd=merging, capture_output=True)
    findings = await radar.sweep()
    assert [entry.sessions for entry in findings.entries] == [["huge", "plain"]]
    reasons = {spot.session: spot.reason for spot in findings.blind_spots}
    assert "is gone" in reasons.pop("gone")
    assert "leaves out out/1" in reasons.pop("huge")
    assert reasons == {"merging": "It has unresolved conflicts in f."}

    write(merging, {"f": text(_1="both")})
    sandbox.git(merging, "add", "f")
    radar.members = radar.members[2:]
    assert await radar.conflicts() == {}


async def test_trial_objects_are_dropped_once_they_pile_up(radar, repo, write, monkeypatch):
    monkeypatch.setattr(sweeps, "MAX_TRIAL_BYTES", 0)
    monkeypatch.setattr(sweeps, "MEASURE_EVERY", 1)
    a, b = await radar.join(repo, "a"), await radar.join(repo, "b")
    write(b, {"f": "b"})
    kept = []
    for content in ("a", random.Random(0).randbytes(2**20), "a"):
        write(a, {"f": content})
        assert len((await radar.sweep(["a"])).entries) == 1
        kept.append(Path(radar.trials, "project").exists())
    assert kept == [True, False, True]
