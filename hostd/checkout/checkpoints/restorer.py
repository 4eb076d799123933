"""Makes a checkout what a snapshot says."""

import os
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

import trio
from attrs import Factory, define

from hostd.checkout.checkpoints.head import restore_head
from hostd.checkout.checkpoints.index import restore_index
from hostd.checkout.checkpoints.lfs import LfsStore
from hostd.checkout.checkpoints.listing import list_all
from hostd.checkout.checkpoints.lock import index_locked
from hostd.checkout.checkpoints.mirror import Mirror
from hostd.checkout.checkpoints.operation import restore_operation
from hostd.checkout.checkpoints.plan import File, Plan, make_plan
from hostd.checkout.checkpoints.snapshot import Snapshot
from hostd.checkout.content import is_pointer
from hostd.checkout.disk import folders_of, parents, prune_folders
from hostd.checkout.git import Git
from hostd.checkout.inner_worktrees import inner_worktrees, worktree_nested
from hostd.checkout.limits import named
from hostd.checkout.parts import Part
from hostd.checkout.scratch import set_entries
from hostd.checkout.submodule_links import link_submodule
from hostd.checkout.trash import Bin
from protocol.errors import IcodeError
from protocol.phrases import first_few


@define
class Restorer:
    top: Part
    returning: Bin  # what was trashed right after the snapshot
    trashed: list[str] = Factory(list)
    notes: list[str] = Factory(list)
    _plans: dict[str, Plan] = Factory(dict)  # by prefix
    _worktrees: set[str] = Factory(set)  # that lie in the checkout, and are never touched

    async def prepare(self, part: Part, now: Snapshot | None, then: Snapshot, locks: AsyncExitStack) -> set[str]:
        """Plans and locks each part that is there now, and gives all that is in the way."""
        await locks.enter_async_context(index_locked(part))
        plan = await make_plan(part, now, then, await self._returning_to(part))
        self._plans[part.prefix] = plan
        obstacles = {part.prefix + path for path in plan.obstacles}
        self._worktrees |= await trio.to_thread.run_sync(inner_worktrees, [part])
        if self._worktrees:
            changed = await trio.to_thread.run_sync(folders_of, (part.prefix + path for path in plan.write))
            in_the_way = (path for path in self._worktrees if path in changed or obstacles & {path, *parents(path)})
            if paths := named(in_the_way):
                raise worktree_nested(paths)
        if now:
            for path, submodule in (await part.submodules(now.submodules.keys() & then.submodules)).items():
                if await _holds(submodule, then.submodules[path]):
                    obstacles |= await self.prepare(submodule, now.submodules[path], then.submodules[path], locks)
        return obstacles

    async def restore(self, now: Snapshot | None, then: Snapshot, aside: Bin) -> None:
        """After `prepare`. What is in the way goes to `aside`."""
        await self._restore(self.top, now, then, aside)
        returning = await self._returning_to(self.top)
        await trio.to_thread.run_sync(self.returning.put_back, self.top.path, returning)
        if left := await trio.to_thread.run_sync(self.returning.paths):
            self.notes.append(f"Something else is in the place of {first_few(left)}: see {self.returning.files}.")
        if unsaved := [path for path in then.too_large if returning.isdisjoint([path, *parents(path)])]:
            self.notes.append(f"Too large for the checkpoint, and so not restored: {first_few(unsaved)}.")

    async def _returning_to(self, part: Part) -> set[str]:
        paths = await trio.to_thread.run_sync(self.returning.paths)
        return {path.removeprefix(part.prefix) for path in paths if path.startswith(part.prefix)}

    async def _restore(self, part: Part, now: Snapshot | None, then: Snapshot, aside: Bin) -> None:
        plan = self._plans[part.prefix]
        await self._trash(part, plan.obstacles, aside)
        await trio.to_thread.run_sync(_delete, part.path, plan.delete)
        raw = (await Mirror.open(part)).git
        await _check_out(part, raw, {path: file for path, file in plan.write.items() if not file.as_indexed})
        if lfs := await LfsStore.of(part):
            await trio.to_thread.run_sync(lfs.refill)
        await self._smudge(part, raw, {path: file for path, file in plan.write.items() if file.as_indexed})
        await restore_index(part, then.index)
        self.notes += await restore_head(part, then.head, now.head if now else None)
        await restore_operation(part, then.operation)

        with_worktrees = self._worktrees | folders_of(self._worktrees)
        staying = {path for path in plan.repositories if part.prefix + path in with_worktrees}
        self.notes += (
            f"{part.prefix}{path} stays as it is, since it holds another git worktree." for path in sorted(staying)
        )

        # Deleting a .gitignore can bring more of them to light.
        surplus, repositories = set(plan.delete_unless_ignored), plan.repositories - staying
        while True:
            listing = await list_all(part.git)
            files, nested = surplus.intersection(listing.untracked), repositories.intersection(listing.nested)
            if not files and not nested:
                break
            await self._trash(part, nested, aside)
            await trio.to_thread.run_sync(_delete, part.path, files)
            surplus -= files
            repositories -= nested

        returning = await self._returning_to(part)
        for path in sorted(listing.gitlinks - returning):
            if path in then.submodules:
                await self._restore_submodule(part, path, now, then.submodules[path], aside)
            elif path not in listing.flagged:
                await trio.to_thread.run_sync(_make_folder, part.path / path)  # as git leaves one not checked out

    async def _smudge(self, part: Part, raw: Git, files: dict[str, File]) -> None:
        """Writes them through the person's filters. One that fails must not keep index, branch and trash away."""
        try:
            await _check_out(part, part.git.with_config("lfs.skipDownloadErrors=true"), files)
        except IcodeError as error:
            await _check_out(part, raw, files)
            names = first_few(sorted(part.prefix + path for path in files))
            self.notes.append(f"Restored as git stores them, without filters: {names}. {error.message}")
        if pointers := await trio.to_thread.run_sync(lambda: [path for path in files if is_pointer(part.path / path)]):
            names = first_few(sorted(part.prefix + path for path in pointers))
            self.notes.append(f"Restored only as LFS pointers: {names}. Run `git lfs pull` for the content.")

    async def _restore_submodule(self, part: Part, path: str, now: Snapshot | None, then: Snapshot, aside: Bin) -> None:
        """`now` is the snapshot of the part that it is in."""
        submodule_now = now.submodules.get(path) if now else None
        if then.git_folder and not submodule_now:
            await link_submodule(part.git, part.path / path, self.top.folders.own / then.git_folder)
        submodule = (await part.submodules([path])).get(path)
        if not submodule or (now and path in now.files.nested) or not await _holds(submodule, then):
            self.notes.append(f"The submodule {part.prefix}{path} was not restored: its repository is gone or changed.")
            return
        async with AsyncExitStack() as locks:
            if submodule.prefix not in self._plans:
                await self.prepare(submodule, submodule_now, then, locks)
            await self._restore(submodule, submodule_now, then, aside)

    async def _trash(self, part: Part, paths: set[str], aside: Bin) -> None:
        if paths:
            from_top = [part.prefix + path for path in paths]
            await trio.to_thread.run_sync(aside.put, self.top.path, from_top)
            await trio.to_thread.run_sync(prune_folders, part.path, paths)
            self.trashed += from_top


async def _holds(part: Part, snapshot: Snapshot) -> bool:
    """A submodule that was cloned anew lacks the objects."""
    return await part.git.ask("cat-file", "-e", snapshot.files.tree) is not None


def _delete(top: Path, paths: set[str]) -> None:
    for path in paths:
        (top / path).unlink(missing_ok=True)
    prune_folders(top, paths)


def _make_folder(path: Path) -> None:
    if not os.path.lexists(path) and path.parent.is_dir():
        path.mkdir()


async def _check_out(part: Part, git: Git, files: dict[str, File]) -> None:
    def set_permissions() -> None:
        for path, file in files.items():
            if file.permissions is not None:
                (part.path / path).chmod(file.permissions)

    if not files:
        return
    with tempfile.TemporaryDirectory(prefix="icode-") as folder:
        git = git.with_variables(GIT_INDEX_FILE=os.path.join(folder, "index")).with_config("core.splitIndex=false")
        await set_entries(git, (f"{file.entry}\t{path}" for path, file in sorted(files.items())))
        await git.run("checkout-index", "--force", "--all")
    await trio.to_thread.run_sync(set_permissions)
