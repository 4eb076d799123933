"""What a checkout would add to its base, and whether two such would conflict.

Two checkouts that forked at different times differ by what the base did in between, too. So a conflict of theirs counts
only if it is still there once each has been merged with the base.
"""

from collections.abc import Hashable

import trio
from attrs import evolve, frozen

from hostd.checkout.disk import folders_of
from hostd.checkout.radar.lines import views
from hostd.checkout.radar.merges import Merge
from hostd.checkout.radar.snapshots import Snapshot
from hostd.checkout.radar.trials import Trials
from hostd.checkout.refs import is_ancestor
from hostd.checkout.removal.merged import unmerged_commits
from protocol.checkout import Checkout
from protocol.radar import MAX_FILES, Clash, Kind

_TEXTUAL: tuple[Kind, ...] = ("content", "add/add")


@frozen
class Side:
    snapshot: Snapshot
    landed: str  # a commit on top of the base's tip with its work, and with markers where that conflicts
    paths: frozenset[str]  # that its work changes
    folders: frozenset[str]  # above those
    stuck: frozenset[str]  # the conflicts with the base that no markers can hold, so that `landed` may lack its work
    clashes: list[Clash]  # with the base
    # What is uncommitted, by path. The loose changes cannot be part of a rename, so they matter only at their own path.
    loose: dict[str, str]
    bound: frozenset[tuple[str, str]]

    @property
    def up_to_date(self) -> bool:
        return self.landed == self.snapshot.commit

    def shares_a_path(self, other: "Side") -> bool:
        pairs = (self.paths, other.paths), (self.paths, other.folders), (self.folders, other.paths)
        return not all(ours.isdisjoint(theirs) for ours, theirs in pairs)

    def as_met_by(self, other: "Side") -> Hashable:
        """All of it that can bear on a merge with the other. An edit elsewhere leaves this as it was."""
        near = self.loose.keys()
        met = (near & other.paths) | (near & other.folders) if self.folders.isdisjoint(other.paths) else near
        at = self.snapshot
        return at.head, at.merging, at.tip, self.bound, frozenset((path, self.loose[path]) for path in met)


async def weigh(trials: Trials, checkout: Checkout, snapshot: Snapshot) -> Side:
    landed, tip = snapshot.commit, snapshot.tip
    conflicts: dict[str, Kind] = {}
    clashes: list[Clash] = []
    if landed != tip and not await is_ancestor(trials.git, tip, landed):
        merge = await trials.merge(snapshot.commit, tip, tip)
        squashed = bool(merge.conflicts) and await _has_landed(trials, checkout, snapshot.head)
        if snapshot.base and not (squashed and snapshot.commit == snapshot.head):
            clashes = await _clashes(trials, merge, snapshot.commit, tip)
        if squashed:  # only what is uncommitted is its own
            merge = await trials.merge(snapshot.commit, await trials.commit(f"{tip}^{{tree}}", snapshot.head), tip)
        landed, conflicts = await trials.commit(merge.tree, tip), merge.conflicts
    work = await trials.changes(tip, landed)
    same = (snapshot.head, snapshot.commit) == (tip, landed)
    uncommitted = work if same else await trials.changes(snapshot.head, snapshot.commit)
    deletes = any(change.endswith("D") for change in (*work.values(), *uncommitted.values()))
    loose = {path: it for path, it in uncommitted.items() if path in work and (it.endswith("M") or not deletes)}
    paths = frozenset({*work, *conflicts})
    stuck = frozenset(path for path, kind in conflicts.items() if kind not in _TEXTUAL)
    bound = frozenset(uncommitted.items() - loose.items())
    return Side(snapshot, landed, paths, frozenset(folders_of(paths)), stuck, clashes, loose, bound)


async def compare(trials: Trials, first: Side, second: Side) -> list[Clash]:
    ours, theirs, ground = first.snapshot.commit, second.snapshot.commit, first.snapshot.tip
    direct = await trials.merge(ours, theirs, ground)
    if not direct.conflicts or (first.up_to_date and second.up_to_date and ground == second.snapshot.tip):
        return await _clashes(trials, direct, ours, theirs)

    settled = await trials.merge(first.landed, await _moved_onto(trials, second, ground), ground)
    old_names: dict[str, str] = {}
    if settled.conflicts.keys() - direct.conflicts:  # the base may have renamed them
        for before, after in ((theirs, settled.theirs), (ours, settled.ours)):
            old_names |= {new: old for old, new in (await trials.renames(before, after)).items()}
    real = {
        path: kind for path, kind in settled.conflicts.items() if {path, old_names.get(path)} & direct.conflicts.keys()
    }
    explained = {*real, *map(old_names.get, real)}
    doubtful = (first.stuck & second.paths) | (second.stuck & first.paths)
    rest = {path: kind for path, kind in direct.conflicts.items() if path in doubtful and path not in explained}
    clashes = await _clashes(trials, evolve(settled, conflicts=real), ours, theirs, old_names)
    clashes += await _clashes(trials, evolve(direct, conflicts=rest), ours, theirs)
    # What happened to the file is as the two sides see it, and so is its name.
    named = (evolve(it, path=it.path if it.path in direct.conflicts else old_names[it.path]) for it in clashes)
    by_path = {clash.path: evolve(clash, kind=direct.conflicts[clash.path]) for clash in named}
    return [by_path[path] for path in sorted(by_path)]


async def _has_landed(trials: Trials, checkout: Checkout, head: str) -> bool:
    """Whether it has commits of its own, all of which reached the base, such as by a squash."""
    if head == checkout.base.start_commit:
        return False
    git = trials.git.in_own_repository()
    return not await unmerged_commits(git, trials.common, checkout.base, [head], checkout.branch)


async def _moved_onto(trials: Trials, side: Side, ground: str) -> str:
    """Its work, picked onto another base."""
    tip = side.snapshot.tip
    if tip == ground:
        return side.landed
    # Git 2.38 cannot be told the merge base, so a stand-in for the other base is made a child of its own.
    picked = await trials.merge(side.landed, await trials.commit(f"{ground}^{{tree}}", tip), ground)
    return await trials.commit(picked.tree, ground)


async def _clashes(
    trials: Trials, merge: Merge, ours: str, theirs: str, old_names: dict[str, str] | None = None
) -> list[Clash]:
    """With the lines that the conflicts have in the commits `ours` and `theirs`."""
    textual = [path for path, kind in list(merge.conflicts.items())[:MAX_FILES] if kind in _TEXTUAL]
    merged = await trials.texts([f"{merge.tree}:{path}" for path in textual])
    viewed = await trio.to_thread.run_sync(
        lambda: {name.partition(":")[2]: views(text, merge.ours, merge.theirs) for name, text in merged.items()}
    )
    places = {
        path: [
            [f"{commit}:{name}" for name in (view.path or path, (old_names or {}).get(view.path or path)) if name]
            for commit, view in zip((ours, theirs), pair, strict=True)
        ]
        for path, pair in viewed.items()
    }
    own = await trials.texts([name for pair in places.values() for names in pair for name in names])

    def clash(path: str, kind: Kind) -> Clash:
        texts = (next((own[name] for name in names if name in own), None) for names in places.get(path, ()))
        sides = zip(viewed.get(path, ()), texts, strict=True)
        return Clash(path, kind, *([] if text is None else view.ranges_in(text) for view, text in sides))

    return await trio.to_thread.run_sync(lambda: [clash(path, kind) for path, kind in merge.conflicts.items()])
