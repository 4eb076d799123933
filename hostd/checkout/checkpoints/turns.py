"""What changed from one checkpoint to the next."""

from typing import Self

import trio
from attrs import frozen

from hostd.checkout.changes import DIFF, DIFF_CONFIG, STATUS_WORDS, files_that_fit, parse_diff
from hostd.checkout.checkpoints.snapshot import Snapshot
from hostd.checkout.checkpoints.store import Stored, find, read_checkpoints, read_snapshot
from hostd.checkout.file_diff import TOO_LARGE, Side, compare, require_inside, stored
from hostd.checkout.limits import MAX_REPLY, whole_lines_that_fit
from hostd.checkout.parts import Part
from hostd.machine.commands import MAX_OUTPUT, Finished
from protocol.changes import ChangedFile, Changes, FileDiff, Patch


@frozen
class Turn:
    part: Part
    before: Snapshot
    after: Snapshot

    @classmethod
    async def ending_at(cls, top: Part, checkpoint: str) -> Self:
        checkpoints = await read_checkpoints(top.git, top.worktree.checkout)
        after = find(checkpoints, checkpoint)
        before = _beginning(after, checkpoints)
        return cls(top, await read_snapshot(top.git, before), await read_snapshot(top.git, after))

    async def changes(self) -> Changes:
        files = []
        for turn in await self._in_each_part():
            diff = await turn._diff("--raw", "--numstat", "-z")
            files += await trio.to_thread.run_sync(turn._changed_files, diff.output)
        start, end = self.before.head.commit, self.after.head.commit
        commits = await self.part.git.line("rev-list", "--count", f"{start}..{end}", "--") if start and end else "0"
        branch = self.after.head.branch and self.after.head.branch.removeprefix("refs/heads/")
        shown = files_that_fit(files)
        return Changes(start or "", branch, int(commits), 0, shown, truncated=len(shown) < len(files))

    async def patch(self) -> Patch:
        output, truncated = b"", False
        for turn in await self._in_each_part():
            prefixes = f"--src-prefix=a/{turn.part.prefix}", f"--dst-prefix=b/{turn.part.prefix}"
            diff = await turn._diff("--unified=3", "--inter-hunk-context=0", *prefixes, limit=MAX_REPLY - len(output))
            output += diff.output
            truncated |= diff.truncated
        text = output.decode(errors="replace")
        shown = await trio.to_thread.run_sync(whole_lines_that_fit, text)
        return Patch(shown, truncated or shown != text)

    async def file_diff(self, path: str, old_path: str) -> FileDiff:
        require_inside(path)
        require_inside(old_path)
        turn = [turn for turn in await self._in_each_part() if path.startswith(turn.part.prefix)][-1]
        return compare(path, await turn._side(turn.before, old_path), await turn._side(turn.after, path))

    async def _in_each_part(self) -> list["Turn"]:
        turns = [self]
        shared = sorted(self.before.submodules.keys() & self.after.submodules)
        for path, submodule in (await self.part.submodules(shared)).items():
            turn = Turn(submodule, self.before.submodules[path], self.after.submodules[path])
            if await submodule.git.ask("cat-file", "-e", turn.before.files.tree) is not None:
                turns += await turn._in_each_part()
        return turns

    async def _diff(self, *form: str, limit: int = MAX_OUTPUT) -> Finished:
        trees = self.before.files.tree, self.after.files.tree
        return await self.part.git.with_config(*DIFF_CONFIG).run(*DIFF, *form, *trees, "--", limit=limit)

    def _changed_files(self, diff: bytes) -> list[ChangedFile]:
        entries, counts = parse_diff(diff)
        prefix, unsaved = self.part.prefix, {*self.before.files.too_large, *self.after.files.too_large}
        return [
            ChangedFile(prefix + path, "modified", None, None, uncommitted=False)
            if path in unsaved
            else ChangedFile(
                prefix + path,
                STATUS_WORDS.get(letter, "modified"),
                *counts.get(path, (None, None)),
                uncommitted=False,
                old_path=old_path and prefix + old_path,
            )
            for letter, path, old_path in entries
        ]

    async def _side(self, snapshot: Snapshot, path: str) -> Side:
        inside = path.removeprefix(self.part.prefix)
        if inside in snapshot.files.too_large:
            return TOO_LARGE
        return await stored(self.part.git, snapshot.files.tree, inside)


def _beginning(end: Stored, checkpoints: list[Stored]) -> Stored:
    """The state that the changes of `end` are measured from."""
    earlier = checkpoints[: checkpoints.index(end)]
    if end.checkpoint.reason == "turn":  # a manual one may lie in the middle of the turn
        earlier = [stored for stored in earlier if stored.checkpoint.reason != "manual"] or earlier[:1]
    if not earlier:
        return end
    return next((stored for stored in checkpoints if stored.checkpoint.id == earlier[-1].followed_by), earlier[-1])
