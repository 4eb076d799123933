"""A session's files: each request goes to the target, and the editor's tabs follow what it changes."""

from functools import partial

from actors.files import desk as rules
from actors.files.desks import Desks
from actors.sessions.reach import Reach
from protocol import checkout_files as asked
from protocol import files
from protocol.changes import ImagePart
from protocol.errors import IcodeError
from protocol.files import Blame, Change, Changed, Deleted, FileHistory, Folder, Found, Hits, OnDisk
from protocol.server import Emit

BEYOND_UNDOING = "FILE_NOT_FOUND", "NOTHING_TO_UNDO", "BAD_PATH"  # such an undo would bar the way to the earlier ones


class Browsing:
    def __init__(self, desks: Desks, reach: Reach) -> None:
        self._desks = desks
        self._reach = reach

    async def folder(self, request: files.ListFolder) -> Folder:
        return await self._reach.ask(request.session, partial(asked.CheckoutFolder, path=request.path))

    async def watch(self, request: files.WatchFiles, emit: Emit[Folder | OnDisk]) -> None:
        watch = partial(asked.WatchCheckoutFiles, folders=request.folders, files=request.files)
        await self._reach.follow(request.session, watch, emit)

    async def picture(self, request: files.ReadPicture, emit: Emit[ImagePart]) -> None:
        await self._reach.follow(request.session, partial(asked.CheckoutPicture, path=request.path), emit)

    async def find(self, request: files.FindFiles) -> Found:
        recent = (await self._desks.read(request.session)).recent
        find = partial(asked.FindInCheckout, query=request.query, recent=recent, afresh=request.afresh)
        return await self._reach.ask(request.session, find)

    async def search(self, request: files.SearchFiles, emit: Emit[Hits]) -> None:
        await self._reach.follow(request.session, partial(asked.SearchCheckout, query=request.query), emit)

    async def blame(self, request: files.ReadBlame) -> Blame:
        return await self._reach.ask(request.session, partial(asked.CheckoutBlame, path=request.path))

    async def history(self, request: files.ReadFileHistory) -> FileHistory:
        return await self._reach.ask(request.session, partial(asked.CheckoutFileHistory, path=request.path))

    async def deleted(self, request: files.ListDeleted) -> list[Deleted]:
        return await self._reach.ask(
            request.session, partial(asked.CheckoutDeleted, trash=self._reach.trash(request.session))
        )

    async def change(self, request: files.ChangeFiles) -> Changed:
        async with self._desks.writing(request.session):
            changed = await self._apply(request.session, request.change)
            async with self._desks.hold(request.session) as held:
                held.desk = rules.with_undo(rules.after_change(held.desk, request.change), changed.undo)
        return changed

    async def undo(self, request: files.UndoChange) -> Changed:
        async with self._desks.writing(request.session):
            undos = (await self._desks.read(request.session)).undos
            if (undo := request.undo or next(reversed(undos), None)) is None or undo not in undos:
                raise IcodeError("NOTHING_TO_UNDO", "There is no change of files to undo.", "It may be undone already.")
            try:
                changed = await self._apply(request.session, undo)
            except IcodeError as error:
                async with self._desks.hold(request.session) as held:
                    held.desk = rules.without_undo(held.desk, undo) if error.code in BEYOND_UNDOING else held.desk
                raise
            async with self._desks.hold(request.session) as held:
                held.desk = rules.without_undo(rules.after_change(held.desk, undo), undo)
        return changed

    async def _apply(self, session: str, change: Change) -> Changed:
        rules.require_room_for(await self._desks.read(session), change)
        return await self._reach.alter(
            session, partial(asked.ChangeCheckout, change=change, trash=self._reach.trash(session))
        )
