"""The scopes that compare two trees: a commit's, and a turn's."""

from attrs import frozen

from hostd.checkout.checkpoints.snapshot import Snapshot
from hostd.checkout.checkpoints.store import Stored, find, read_checkpoints, read_snapshot
from hostd.checkout.diffs.raw import Entry
from hostd.checkout.git import Git
from hostd.checkout.parts import Part
from hostd.checkout.refs import require_commit, resolve_commit, tree_of
from hostd.checkout.worktree import Worktree
from protocol.changes import Scope


@frozen
class Trees:
    """Of one part."""

    git: Git
    before: str
    after: str
    prefix: str = ""
    unsaved: frozenset[str] = frozenset()  # too large for one of the checkpoints

    def placed(self, entry: Entry) -> Entry:
        """As seen from the checkout's top."""
        if entry.path in self.unsaved:
            entry = entry._replace(letter="M", counts=(None, None))
        return entry._replace(path=self.prefix + entry.path, old_path=entry.old_path and self.prefix + entry.old_path)


@frozen
class Span:
    parts: list[Trees]  # the outer ones first
    start: str | None  # commits
    end: str | None
    branch: str | None = None


async def span_of(worktree: Worktree, scope: Scope) -> Span:
    git = worktree.git
    if scope.kind == "commit":
        commit = await require_commit(git, scope.id)
        parent = await resolve_commit(git, f"{commit}^")
        return Span([Trees(git, await tree_of(git, parent), commit)], parent, commit)
    top = Part.top(worktree)
    checkpoints = await read_checkpoints(top.git, worktree.checkout)
    end = find(checkpoints, scope.id)
    before, after = await read_snapshot(top.git, _beginning(end, checkpoints)), await read_snapshot(top.git, end)
    return Span(await _in_each_part(top, before, after), before.head.commit, after.head.commit, end.checkpoint.branch)


async def _in_each_part(part: Part, before: Snapshot, after: Snapshot) -> list[Trees]:
    unsaved = frozenset({*before.files.too_large, *after.files.too_large})
    found = [Trees(part.git, before.files.tree, after.files.tree, part.prefix, unsaved)]
    for path, submodule in (await part.submodules(sorted(before.submodules.keys() & after.submodules))).items():
        if await submodule.git.ask("cat-file", "-e", before.submodules[path].files.tree) is not None:
            found += await _in_each_part(submodule, before.submodules[path], after.submodules[path])
    return found


def _beginning(end: Stored, checkpoints: list[Stored]) -> Stored:
    """The state that the changes of `end` are measured from."""
    earlier = checkpoints[: checkpoints.index(end)]
    if end.checkpoint.reason == "turn":  # a manual one may lie in the middle of the turn
        earlier = [stored for stored in earlier if stored.checkpoint.reason != "manual"] or earlier[:1]
    if not earlier:
        return end
    return next((stored for stored in checkpoints if stored.checkpoint.id == earlier[-1].followed_by), earlier[-1])
