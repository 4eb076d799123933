"""The person's notes on a session's changes, their viewed marks, and their last review."""

from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime

import trio
from attrs import evolve

from actors.checkouts.lifetime import Lifetime
from actors.harnesses.catalog import built_in_or_command
from actors.review import rules, table
from actors.review.reading import Reading
from actors.review.table import Batch, NoteRecord
from actors.sessions.delivery import checked_text
from actors.sessions.roster import Roster
from actors.store.store import Db, Store
from actors.tasks import table as task_table
from actors.tasks.service import Tasks
from actors.toolkit.ids import matching, new_id
from actors.toolkit.mailbox import first_of
from actors.toolkit.pulse import Pulse
from actors.toolkit.text import printable
from hostd.checkout.diffs import anchors
from protocol import notes
from protocol.changes import FileDiff, PlacedNote, ReadDiff
from protocol.checkout_review import CheckoutDiff, FindLines, KeepReviewed, WatchCheckout
from protocol.errors import IcodeError
from protocol.notes import MAX_NOTE_CHARACTERS, MAX_NOTES, Anchor, Note
from protocol.server import Emit
from protocol.sessions import SendMessage
from protocol.source_control import ReviewChanged, Status, WatchStatus
from protocol.tasks import SendToTask


class Notes:
    def __init__(self, store: Store, roster: Roster, reading: Reading, lifetime: Lifetime, tasks: Tasks) -> None:
        self._store = store
        self._roster = roster
        self._reading = reading
        self._lifetime = lifetime
        self._tasks = tasks
        self._changed: defaultdict[str, Pulse] = defaultdict(Pulse)  # by session, like the next
        self._writing: defaultdict[str, trio.Lock] = defaultdict(trio.Lock)

    async def watch(self, request: WatchStatus, emit: Emit[Status | ReviewChanged]) -> None:
        changed = self._changed[self._id(request.session)]

        async def follow_review() -> None:
            news = changed.next()
            while True:
                await news.wait()
                news = changed.next()
                await emit(ReviewChanged())

        await first_of(follow_review, lambda: self._reading.follow(request.session, WatchCheckout, emit))

    async def diff(self, request: ReadDiff) -> FileDiff:
        """With the notes whose lines it has."""
        diff = await self._reading.ask(
            request.session, lambda where: CheckoutDiff(where, request.subject, request.unfold)
        )
        records = [each for each in await self._present(request.session) if each.anchor.path == diff.path]
        return evolve(diff, notes=await trio.to_thread.run_sync(_place, records, diff)) if records else diff

    async def anchor(self, request: notes.AnchorLines) -> Anchor:
        diff = await self._reading.ask(request.session, lambda where: CheckoutDiff(where, request.subject, unfold=True))
        if request.version not in (None, diff.version):
            raise IcodeError("DIFF_CHANGED", f"{diff.path} changed after you looked.", "Choose the lines anew.")
        if diff.omitted:
            raise IcodeError("NO_LINES", f"{diff.path} has no lines for a note. {diff.omitted}", "Send a message.")
        text = diff.before if request.side == "before" else diff.after
        return await trio.to_thread.run_sync(anchors.anchor, diff.path, request.side, text, request.first, request.last)

    async def all(self, request: notes.ListNotes) -> list[Note]:
        session = self._id(request.session)
        return await self._views(session, await self._present(session))

    async def add(self, request: notes.AddNote) -> Note:
        session = self._id(request.session)
        note = NoteRecord(new_id("note"), session, request.anchor, _checked(request.text), datetime.now(UTC))
        async with self._writing[session]:
            [view] = await self._views(session, [note])
            known = await self._store.read(table.load, session)
            rules.require_room([*(each for each in known if not each.removed), note])
            await self._store.write(table.delete, [each for each in known if each.removed][:-MAX_NOTES])
            await self._save(session, [note])
        return view

    async def edit(self, request: notes.EditNote) -> Note:
        session = self._id(request.session)
        async with self._writing[session]:
            present = await self._present(session)
            note = evolve(_named(request.note, present), text=_checked(request.text), batch=None)
            rules.require_room([note if each.id == note.id else each for each in present])
            await self._save(session, [note])
        return (await self._views(session, [note]))[0]

    async def remove(self, request: notes.RemoveNotes) -> list[str]:
        session = self._id(request.session)
        async with self._writing[session]:
            among = [each for each in await self._store.read(table.load, session) if each.removed == request.undo]
            found = [evolve(_named(name, among), removed=not request.undo) for name in request.notes]
            if request.undo:
                rules.require_room([*await self._present(session), *found])
            await self._save(session, found)
        return [note.id for note in found]

    async def send(self, request: notes.SendNotes) -> list[Note]:
        session = self._id(request.session)
        async with self._writing[session]:
            records = await self._present(session)
            unsent = [note for note in await self._views(session, records) if note.status == "draft"]
            drafts = {note.id: note for note in rules.for_one_message(unsent)}
            if not drafts:
                raise IcodeError("NO_NOTES", "There is no note that has not been sent.", "Add one to a line of a diff.")
            batch = Batch(checked_text(rules.message_for(list(drafts.values()))), datetime.now(UTC))

            def intend(db: Db) -> list[NoteRecord]:
                number = table.add_batch(db, session, batch)
                table.save(db, going := [evolve(note, batch=number) for note in records if note.id in drafts])
                return going

            going = await self._store.write(intend)
            await self._hand_over(session, batch.text)
            with trio.CancelScope(shield=True):
                await self._store.write(table.mark_handed_over, going[0].batch or 0)
                with suppress(IcodeError):  # the notes have gone, which is what the answer must say
                    await self._reading.ask(session, KeepReviewed)
                self._changed[session].notify()
        return await self._views(session, going)

    async def viewed(self, request: notes.ListViewed) -> list[str]:
        return await self._store.read(table.viewed, self._id(request.session))

    async def mark_viewed(self, request: notes.MarkViewed) -> None:
        session = self._id(request.session)
        await self._store.write(table.mark_viewed, session, request.version[:64], request.viewed)
        self._changed[session].notify()

    async def mark_reviewed(self, request: notes.MarkReviewed) -> None:
        await self._reading.ask(request.session, KeepReviewed)
        self._changed[self._id(request.session)].notify()

    async def _hand_over(self, session: str, text: str) -> None:
        record = self._roster.owner(session).record
        if not record.task:
            if not built_in_or_command(record.harness).agent:
                raise IcodeError("NO_AGENT", "This session is a shell, which would run the notes.", "Start an agent.")
            await self._lifetime.send(SendMessage(session, text))
        elif (await self._store.read(task_table.load, record.task)).session != session:
            raise IcodeError("EARLIER_ATTEMPT", "This is the checkout of an earlier attempt.", "Review the latest one.")
        else:
            await self._tasks.send(SendToTask(record.task, text, session=record.id))

    async def _views(self, session: str, records: list[NoteRecord]) -> list[Note]:
        if not records:
            return []
        found = await self._reading.ask(session, lambda where: FindLines(where, [note.anchor for note in records]))
        actor = self._roster.owner(session)

        def read_fates(db: Db) -> dict[int | None, rules.Fate]:
            task = task_table.load(db, actor.record.task) if actor.record.task else None
            fates: dict[int | None, rules.Fate] = {None: rules.DRAFT}
            for number in {note.batch for note in records if note.batch}:
                batch = table.load_batch(db, number)
                messages = [
                    each | {"reason": reasons.get(each["id"], each["reason"])}
                    for each in table.messages_with(db, session, batch)
                ]
                fates[number] = rules.fate_of(batch, messages, task)
            return fates

        reasons = {message.id: message.reason for message in actor.view().messages}  # that of a hold is not stored
        fates = await self._store.read(read_fates)
        return [rules.note_view(note, line, fates[note.batch]) for note, line in zip(records, found, strict=True)]

    async def _present(self, session: str) -> list[NoteRecord]:
        return [note for note in await self._store.read(table.load, self._id(session)) if not note.removed]

    async def _save(self, session: str, records: list[NoteRecord]) -> None:
        await self._store.write(table.save, records)
        self._changed[session].notify()

    def _id(self, session: str) -> str:
        return self._roster.owner(session).record.id


def _place(records: list[NoteRecord], diff: FileDiff) -> list[PlacedNote]:
    sides = {"before": anchors.hashed(diff.before), "after": anchors.hashed(diff.after)}
    found = ((note, anchors.find(note.anchor, sides[note.anchor.side])) for note in records)
    return [
        PlacedNote(note.id, note.anchor.side, line, line + len(note.anchor.lines) - 1) for note, line in found if line
    ]


def _named(name: str, among: list[NoteRecord]) -> NoteRecord:
    by_id = {note.id: note for note in among}
    if len(found := matching(name, by_id)) != 1:
        raise IcodeError("NOTE_NOT_FOUND", f"{name[:100]!r} names no one note of this session.", "List its notes.")
    return by_id[found[0]]


def _checked(text: str) -> str:
    if not (text := printable(text).strip()) or len(text) > MAX_NOTE_CHARACTERS:
        raise IcodeError("BAD_VALUE", f"A note has from 1 to {MAX_NOTE_CHARACTERS:,} characters.", "Mend it.")
    return text
