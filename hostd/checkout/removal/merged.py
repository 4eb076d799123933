"""Which commits a base lacks. Work that was squashed or rebased into it, here or on a remote, is not lacking."""

import hashlib
import re
import tempfile
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import trio

from hostd.checkout.git import Git, as_lines, records
from hostd.checkout.scratch import borrow_objects
from protocol.checkout import Base
from protocol.errors import IcodeError

# Past these, work counts as unmerged, which is the safe mistake.
MAX_OWN_COMMITS = 1000
MAX_BASE_COMMITS = 2000  # that touch the same files
MAX_SQUASH_ENDS = 50  # of the newest commits, tried as the last one before a squash
_MAX_PATHSPECS = 500

_NOBODY = {f"GIT_{role}_{part}": "iCode" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
_PATCH = ("diff-tree", "--stdin", "-r", "--patch", "--unified=0", "--full-index", "--no-renames", "--always")
_PATCH_START = re.compile(rb"^([0-9a-f]{40,64})\n", re.MULTILINE)
# Line numbers, and the blob ids of a text file, differ when the same change is made on top of other work.
_PLACE = re.compile(rb"^(@@ .*|index .*(?=\n--- ))", re.MULTILINE)


async def unmerged_commits(git: Git, common: Path, base: Base, tips: Iterable[str], branch: str) -> set[str]:
    """`git` is in the repository, not in the checkout. `branch` is the one that is judged."""
    targets = await _targets(git, base, branch)
    lacking: set[str] = set()
    async with _for_trial_merges(git, common) as scratch:
        for tip in set(tips):
            own = (
                await git.line("rev-list", "--ignore-missing", tip, "--not", base.start_commit, *targets, "--")
            ).split()
            left = set(own)
            for target in targets:
                if left and len(own) <= MAX_OWN_COMMITS:
                    left -= await _rewritten_into(scratch, target, own, tip)
            lacking |= left
    return lacking


async def _targets(git: Git, base: Base, judged: str) -> list[str]:
    """The tips of the base branch and its counterparts. Where none is left, those of the repository's own branch."""
    listed = await git.line(
        "for-each-ref", "--format=%(refname) %(objectname) %(upstream)", "refs/heads", "refs/remotes"
    )
    refs = {ref: (tip, upstream) for ref, tip, upstream in (line.split(" ") for line in listed.split("\n") if line)}
    remotes = [f"refs/remotes/{remote}/" for remote in (await git.line("remote")).splitlines()]

    def tips_of(branch: str) -> list[str]:
        name = branch.removeprefix(next((place for place in remotes if branch.startswith(place)), "refs/heads/"))
        if name == judged:  # pushed, or checked out in the primary checkout, is not merged
            return [refs[branch][0]] if branch == base.branch and branch in refs else []
        wanted = [branch, refs.get(branch, ("", ""))[1], *(place + name for place in ("refs/heads/", *remotes))]
        return [refs[ref][0] for ref in wanted if ref in refs]

    tips = tips_of(base.branch) if base.branch else []
    if not tips:
        tips = tips_of(await git.ask("symbolic-ref", "--quiet", "HEAD") or "HEAD")
        tips += (refs[f"{place}HEAD"][0] for place in remotes if f"{place}HEAD" in refs)
    return list(dict.fromkeys(tips))


async def _rewritten_into(git: Git, target: str, own: list[str], tip: str) -> set[str]:
    """Those of `own`, newest first, whose changes reached the target in other commits."""
    fork = await git.ask("merge-base", target, tip)
    if not fork:
        return set()
    touched = await _paths(git, own)
    theirs = await git.line(
        *("rev-list", "--no-merges", "--full-history", f"--max-count={MAX_BASE_COMMITS}", target, f"^{tip}", "--"),
        *(touched if len(touched) <= _MAX_PATHSPECS else ()),
    )
    landed = defaultdict(list)
    for commit, fingerprint in (await _fingerprints(git, theirs.split()[::-1])).items():
        landed[fingerprint].append(commit)
    found = await _squashed(git, fork, own, landed) | await _rebased(git, own, landed)
    if (
        not found
        and touched
        and await _paths(git, [f"{tip} {fork}"]) == touched
        and await _adds_nothing(git, target, tip)
    ):
        return set(own)  # such as a squash together with other changes
    return found


async def _squashed(git: Git, fork: str, own: list[str], landed: dict[bytes, list[str]]) -> set[str]:
    """The newest commit whose work since the fork is one commit of the target, and its ancestors."""
    for end, fingerprint in (await _fingerprints(git, [f"{end} {fork}" for end in own[:MAX_SQUASH_ENDS]])).items():
        for squash in landed.get(fingerprint, ()):
            if await _adds_nothing(git, squash, end):
                return set((await git.line("rev-list", end, f"^{fork}", "--")).split())
    return set()


async def _rebased(git: Git, own: list[str], landed: dict[bytes, list[str]]) -> set[str]:
    """Each commit of the target stands for one of ours, the oldest with the same change."""
    claimed, found = set(), set()
    for commit, fingerprint in (await _fingerprints(git, own[::-1])).items():
        for copy in landed.get(fingerprint, ()):
            if copy not in claimed and await _is_cherry_pick(git, copy, commit):
                claimed.add(copy)
                found.add(commit)
                break
    if found:  # a rebase drops merge commits, which is no loss if git made them unaided
        merges = await git.line("rev-list", "--no-walk", "--merges", *own, "--")
        for merge in merges.split():
            first, second, *others = (await git.line("rev-parse", f"{merge}^@")).split()
            if not others and await _merged_tree(git, first, second) == await _tree(git, merge):
                found.add(merge)
    return found


async def _paths(git: Git, commits: list[str]) -> set[str]:
    names = "diff-tree", "--stdin", "-r", "--name-only", "--no-renames", "--no-commit-id", "-z"
    return set(records((await git.run(*names, stdin=as_lines(commits))).output))


async def _fingerprints(git: Git, commits: list[str]) -> dict[str, bytes]:
    """Of each commit's change, or with "COMMIT OTHER" of that since OTHER. Unlike a patch id, it minds whitespace.

    It is blind to where in a file the change is, so a match is only a candidate for a trial merge.
    """
    finished = await git.run(*_PATCH, stdin=as_lines(commits))

    def digest() -> dict[str, bytes]:
        pieces = _PATCH_START.split(finished.output)[1 : -2 if finished.truncated else None]
        patches = zip(pieces[::2], pieces[1::2], strict=True)
        return {commit.decode(): hashlib.sha256(_PLACE.sub(b"", patch)).digest() for commit, patch in patches if patch}

    return await trio.to_thread.run_sync(digest)


async def _is_cherry_pick(git: Git, copy: str, commit: str) -> bool:
    """Whether picking `commit` onto the parent of `copy` gives `copy`."""
    # Git 2.38 cannot be told the merge base, so a stand-in for that parent is made the commit's sibling.
    onto = await git.line("commit-tree", "--no-gpg-sign", "-m", "trial", "-p", f"{commit}^", f"{copy}^^{{tree}}")
    return await _merged_tree(git, onto, commit) == await _tree(git, copy)


async def _adds_nothing(git: Git, target: str, commit: str) -> bool:
    return await _merged_tree(git, target, commit) == await _tree(git, target)


async def _merged_tree(git: Git, first: str, second: str) -> str | None:
    """None if they conflict."""
    with suppress(IcodeError):  # they share no history
        return await git.ask("merge-tree", "--write-tree", "--no-messages", first, second)
    return None


async def _tree(git: Git, commit: str) -> str:
    return await git.line("rev-parse", f"{commit}^{{tree}}")


@asynccontextmanager
async def _for_trial_merges(git: Git, common: Path) -> AsyncIterator[Git]:
    """Its new objects are thrown away. It uses no merge driver of the person's: one such as `ours` drops our side."""
    drivers = await git.ask("config", "--name-only", "--get-regexp", r"^merge\..*\.driver$") or ""
    plain = (f"{driver}=git merge-file --quiet %A %O %B" for driver in drivers.splitlines())
    git = git.with_config("merge.renormalize=false", *plain).with_variables(**_NOBODY)
    with tempfile.TemporaryDirectory(prefix="icode-") as folder:
        await trio.to_thread.run_sync(borrow_objects, Path(folder), common)
        yield git.with_variables(GIT_OBJECT_DIRECTORY=folder)
