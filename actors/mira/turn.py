"""The actor for one turn: it asks the harness, checks the answer, and carries it out."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import trio
from attrs import evolve, frozen

from actors.harnesses import toolless
from actors.harnesses.answers import Answer
from actors.harnesses.catalog import Catalogs, built_in_or_command
from actors.mira import endings, plans, prompts, snapshot, table
from actors.mira.means import Means
from actors.mira.prompts import MAX_CALLS
from actors.mira.reads import Read
from actors.mira.table import Thread
from actors.mira.writes import Write
from actors.notifications import table as notifications
from actors.settings.file import SettingsFile
from actors.store import events
from actors.store.events import NewEvent
from actors.store.store import Db, Store
from actors.toolkit.text import one_line
from protocol.attention import GetOverview
from protocol.errors import IcodeError
from protocol.mira import Deed, Run, Stage, Turn

READING_SECONDS = 30


@frozen
class Surroundings:
    store: Store
    settings: SettingsFile
    harnesses: Catalogs
    on_progress: Callable[[], None]
    on_save: Callable[[], None]


class TurnActor:
    def __init__(self, turn: Turn, means: Means, around: Surroundings) -> None:
        self.turn = turn
        self.over = trio.Event()
        self._means, self._around, self._store = means, around, around.store
        self._stopping = trio.CancelScope()
        self._stage: Stage = "preparing"
        self._answer = Answer()  # of the call under way
        self._earlier_thinking = 0
        self._calls_left = MAX_CALLS
        self._written: set[object] = set()  # the identities of the writes that were done

    def progress(self) -> Run:
        turn, thinking = self.turn, self._earlier_thinking + self._answer.thinking_tokens
        reply = plans.reply_so_far(self._answer.text) if self._stage == "writing" else ""
        stage = "stopping" if self._stopping.cancel_called else self._stage
        return Run(turn.id, turn.conversation, turn.at, stage, thinking, reply)

    def stop(self) -> None:
        self._stopping.cancel()
        self._around.on_progress()

    async def run(self) -> None:
        if self.over.is_set():  # it has crashed, and must repeat nothing
            return
        ending: Callable[[Turn], Turn] = endings.cut_short
        try:
            with self._stopping:
                ending = await self._ending()
            if self._stopping.cancelled_caught:
                ending = partial(endings.ended, status="stopped")
        finally:
            with trio.CancelScope(shield=True), suppress(IcodeError):  # the next start settles what is not stored
                await self._store.write(settle, self.turn, ending(self.turn))
            self.over.set()
            self._around.on_save()

    async def _ending(self) -> Callable[[Turn], Turn]:
        try:
            await self._converse()
        except plans.Invalid as why:
            self.turn = evolve(self.turn, reply=plans.shown(self._answer.text))
            error = IcodeError(
                "INVALID_ANSWER", f"This answer is not valid, so none of it was run. {why}", "Ask again."
            )
            return partial(endings.ended, status="invalid", error=error)
        except IcodeError as error:
            if error.code not in endings.NO_MODEL:
                return partial(endings.ended, status="failed", error=error)
            overview = await self._means.call(GetOverview())
            return partial(endings.without_model, error=error, needs=overview.needs, more=overview.more_needs)
        return partial(endings.ended, status="answered")

    async def _converse(self) -> None:
        settings = await self._around.settings.current()
        target = await self._means.targets.reach(settings.get("mira.target"))
        harnesses = self._around.harnesses.on(target)
        adapter = await toolless.choose(harnesses, settings.get("mira.harness"))
        self.turn = evolve(self.turn, harness=adapter.name)
        role = toolless.Role(
            prompts.instructions(), settings.get("mira.model"), target.scratch, settings.get("mira.deadline")
        )
        agent = await toolless.disarm(harnesses, adapter, role)
        thread = await self._open(agent, Thread(adapter.name, target.name, ""), settings.get("mira.name"))
        while True:
            plan = plans.parse(self._answer.text)
            found = await self._carry_out(plan)
            if not (plan.reads and self._calls_left):
                return
            await self._ask(agent, prompts.results(found, self._calls_left), thread)

    async def _open(self, agent: toolless.Toolless, fresh: Thread, name: str) -> str | None:
        """The first call, in the harness's own conversation if that can go on. Gives the id of the one that it used."""
        store, turn = self._store, self.turn
        seen = await store.read(table.watermark)
        news = [entry for entry in reversed(await store.read(notifications.newest)) if entry.id > seen]
        digest = prompts.digest(await store.read(table.untold), news)
        preferences = await store.read(table.preferences)
        lead, *rest = prompts.opening(name, preferences, await snapshot.take(self._means), digest, turn.text)
        record = await store.read(table.find, turn.conversation)
        thread, seam = record.thread if record else None, None
        if thread and evolve(thread, id="") != fresh:
            was = built_in_or_command(thread.harness).title
            seam = (
                f"{agent.adapter.title} took over from {was}"
                if thread.harness != fresh.harness
                else "The target changed"
            )
        elif thread:
            try:
                await self._ask(agent, "\n\n".join([lead, *rest]), thread.id)
            except IcodeError as error:
                if error.code != "HARNESS_FAILED":
                    raise
                seam = f"{agent.adapter.title} could not resume its conversation"
        if seam or not thread:
            earlier = (await store.read(table.transcript, turn.conversation, turn.id)).turns
            await self._ask(agent, "\n\n".join([lead, *([prompts.recap(earlier)] if earlier else []), *rest]), None)
            self.turn = evolve(self.turn, seam=seam and f"{seam}. From here on, {name} has only a short recap.")
        id = self._answer.conversation
        await store.write(table.keep_thread, turn.conversation, evolve(fresh, id=id) if id else None)
        await store.write(table.mark_told, news[-1].id if news else seen)
        return id

    async def _ask(self, agent: toolless.Toolless, text: str, thread: str | None) -> None:
        def take(answer: Answer) -> None:
            self._answer = answer
            self._enter("writing" if answer.text else "thinking")

        self._calls_left -= 1
        self._earlier_thinking += self._answer.thinking_tokens
        take(Answer())
        self._answer = await agent.ask(text, thread, take)

    async def _carry_out(self, plan: plans.Plan) -> list[object]:
        """Gives what she is to hear of it."""
        writes: dict[object, Write] = {}
        for write in plan.writes:
            if (identity := await write.identity(self._means)) not in self._written:
                writes.setdefault(identity, write)
        actions: list[Read | Write] = [*plan.reads, *writes.values()]
        first = len(self.turn.actions)
        planned = [Deed(it.type, one_line(it.summary(), 300), writes=isinstance(it, Write)) for it in actions]
        self.turn = evolve(self.turn, reply=plan.reply, actions=[*self.turn.actions, *planned])
        found: list[object] = []
        for place, action in enumerate(actions, first):
            result = await (self._read(place, action) if isinstance(action, Read) else self._write(place, action))
            found.append({"action": self.turn.actions[place].summary, "result": result})
        deeds = self.turn.actions[first + len(plan.reads) :]
        self._written.update(identity for identity, deed in zip(writes, deeds, strict=True) if deed.status == "done")
        return found

    async def _read(self, place: int, read: Read) -> object:
        if not self._calls_left:
            await self._note(place, status="skipped", result=f"She has had her {MAX_CALLS} calls for this turn.")
            return None
        self._enter("reading")
        problem = f"It took longer than {READING_SECONDS} s."
        try:
            with trio.move_on_after(READING_SECONDS):
                found = await read.run(self._means)
                await self._note(place, status="done")
                return prompts.bounded(found)
        except IcodeError as error:
            problem = one_line(error.message, 500)
        await self._note(place, status="failed", result=problem)
        return {"error": problem}

    async def _write(self, place: int, write: Write) -> object:
        """Its start is stored first, and nothing ever takes up a write again. Stop waits for it."""
        self._enter("acting")
        await trio.lowlevel.checkpoint()
        with trio.CancelScope(shield=True):
            await self._note(place, status="running")
            try:
                text, address, task = await write.run(self._means)
            except IcodeError as error:
                await self._note(place, status="failed", result=one_line(error.message, 500))
            else:
                await self._note(
                    place, status="done", result=one_line(text, 500), address=address, task=task and task.id
                )
        deed = self.turn.actions[place]
        return {"status": deed.status, "task": deed.task, "said": deed.result}

    async def _note(self, place: int, **changes: object) -> None:
        actions = list(self.turn.actions)
        actions[place] = evolve(actions[place], **changes)  # type: ignore[arg-type]
        with trio.CancelScope(shield=True):
            await self._store.write(settle, self.turn, after := evolve(self.turn, actions=actions))
            self.turn = after
        self._around.on_save()

    def _enter(self, stage: Stage) -> None:
        self._stage = stage
        self._around.on_progress()


def settle(db: Db, before: Turn, after: Turn) -> None:
    """Stores the turn together with an event for each write that has come to an end."""
    table.save_turn(db, after)
    for was, deed in zip(before.actions, after.actions, strict=True):
        if deed.writes and deed.status != was.status and deed.status in ("done", "failed", "unknown"):
            details = {"turn": after.id, "action": deed.type, "status": deed.status, "asked": deed.summary}
            events.append(db, NewEvent("mira.action", details=details | {"detail": deed.result}, task=deed.task))
