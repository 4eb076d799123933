"""The requests about Mira. She takes one turn at a time."""

from collections.abc import Mapping

import trio

from actors.harnesses import toolless
from actors.harnesses.catalog import Catalogs
from actors.mira import endings, table
from actors.mira.means import Means
from actors.mira.turn import Surroundings, TurnActor, settle
from actors.projects.service import Projects
from actors.settings.file import SettingsFile
from actors.store.store import Store
from actors.targets.service import Targets
from actors.toolkit.pulse import Pulse, emit_changes
from actors.toolkit.supervisor import Supervisor
from actors.toolkit.text import printable
from protocol import mira
from protocol.errors import IcodeError
from protocol.mira import MAX_MESSAGE, Conversation, Preference, Presence, Readiness, Run, Transcript, Turn
from protocol.server import Emit, Handler

PAUSE_SECONDS = 0.1  # after each answer to a watcher, so that a streamed reply comes in few pieces


class Mira:
    def __init__(
        self,
        store: Store,
        settings: SettingsFile,
        harnesses: Catalogs,
        projects: Projects,
        targets: Targets,
        supervisor: Supervisor,
        changed: Pulse,
    ) -> None:
        self.handlers: Mapping[type, Handler] = {}  # the core's, as her role may use them
        self._store, self._settings, self._harnesses = store, settings, harnesses
        self._projects, self._targets, self._supervisor = projects, targets, supervisor
        self._changed = changed  # among much else, the settings
        self._saved, self._moved = Pulse(), Pulse()
        self._last: TurnActor | None = None
        self._beginning = trio.Lock()

    @property
    def _busy(self) -> TurnActor | None:
        return self._last if self._last and not self._last.over.is_set() else None

    async def settle_interrupted(self) -> None:
        for turn in await self._store.read(table.running):
            await self._store.write(settle, turn, endings.cut_short(turn))

    async def tell(self, request: mira.Tell) -> Turn:
        if len(request.text) > MAX_MESSAGE or not (text := printable(request.text).strip()):
            raise IcodeError("BAD_VALUE", f"A message has from 1 to {MAX_MESSAGE:,} characters.", "Change it.")
        async with self._beginning:
            if self._busy:
                name = (await self._settings.current()).get("mira.name")
                raise IcodeError("MIRA_BUSY", f"{name} is still at your last message.", "Wait for her, or stop her.")
            with trio.CancelScope(shield=True):
                await self.settle_interrupted()
                turn = await self._store.write(table.open_turn, text, request.conversation, request.new)
                around = Surroundings(self._store, self._settings, self._harnesses, self._moved.notify, self._announce)
                self._last = TurnActor(turn, Means(self.handlers, self._projects, self._targets, turn.id), around)
                self._supervisor.start("Mira's turn", self._last.run)
                self._announce()
        return turn

    async def stop(self, _: mira.StopTurn) -> Turn | None:
        if not (actor := self._busy):
            return None
        actor.stop()
        await actor.over.wait()
        return await self._store.read(table.turn, actor.turn.id)

    async def follow(self, request: mira.FollowTurn, emit: Emit[Run | Turn]) -> None:
        while (actor := self._busy) and actor.turn.id == request.turn:
            moved = self._moved.next()
            await emit(actor.progress())
            with trio.move_on_after(PAUSE_SECONDS):
                await actor.over.wait()
            await moved.wait()
        await emit(await self._store.read(table.turn, request.turn))

    async def watch_presence(self, _: mira.WatchPresence, emit: Emit[Presence]) -> None:
        async def presence() -> Presence:
            name, (unread, trouble) = (
                (await self._settings.current()).get("mira.name"),
                await self._store.read(table.standing),
            )
            return Presence(name, self._busy.progress() if self._busy else None, unread, trouble)

        await emit_changes(presence, emit, self._moved, self._changed, pause=PAUSE_SECONDS)

    async def readiness(self, _: mira.CheckReadiness) -> Readiness:
        try:
            settings = await self._settings.current()
            harnesses = self._harnesses.on(await self._targets.reach(settings.get("mira.target"), insist=False))
            adapter = await toolless.choose(harnesses, settings.get("mira.harness"))
            await harnesses.locate(adapter)
        except IcodeError as error:
            return Readiness(None, endings.refusal_of(error))
        return Readiness(adapter.title, None)

    async def conversations(self, _: mira.ListConversations) -> list[Conversation]:
        return await self._store.read(table.conversations)

    async def begin(self, _: mira.BeginConversation) -> Conversation:
        record = await self._store.write(table.begin)
        self._announce()
        return record.view()

    async def transcript(self, request: mira.ReadTranscript | mira.WatchTranscript) -> Transcript:
        return await self._store.read(table.transcript, request.conversation, request.before)

    async def watch_transcript(self, request: mira.WatchTranscript, emit: Emit[Transcript]) -> None:
        await emit_changes(lambda: self.transcript(request), emit, self._saved, pause=PAUSE_SECONDS)

    async def mark_read(self, _: mira.MarkRepliesRead) -> None:
        await self._store.write(table.mark_read)
        self._moved.notify()

    async def preferences(self, _: mira.ListPreferences) -> list[Preference]:
        return await self._store.read(table.preferences)

    async def remember(self, request: mira.Remember) -> Preference:
        return await self._store.write(table.remember, request.text)

    async def forget(self, request: mira.Forget) -> Preference:
        return await self._store.write(table.forget, request.preference)

    def _announce(self) -> None:
        self._saved.notify()
        self._moved.notify()
