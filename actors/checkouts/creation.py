"""Makes a session: the record first, then its checkout, then its process. A failure takes all of it back."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import trio
from attrs import evolve

from actors.checkouts.ports import Ports
from actors.checkouts.setup import Setups
from actors.harnesses.activity import Agent
from actors.harnesses.adapter import Adapter
from actors.harnesses.catalog import Catalogs
from actors.projects.service import Projects
from actors.sessions import lifecycle, table
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Amend
from actors.sessions.delivery import checked_text
from actors.sessions.record import Record, Run, Turn
from actors.sessions.roster import Roster
from actors.store.store import Store
from actors.targets.service import Targets
from actors.toolkit.ids import new_id
from actors.toolkit.supervisor import Supervisor
from protocol.checkout import Checkout, CreateCheckout, FetchBase, PlanCheckout, SettleCheckout, UndoCheckout
from protocol.errors import DiskFull, IcodeError, Unreachable
from protocol.projects import Project
from protocol.removal import ForgetCheckout
from protocol.sessions import NewSession, Session

MAX_MODEL = 200


class Creator:
    def __init__(
        self,
        store: Store,
        targets: Targets,
        harnesses: Catalogs,
        projects: Projects,
        roster: Roster,
        setups: Setups,
        ports: Ports,
        supervisor: Supervisor,
    ) -> None:
        self._store = store
        self._targets = targets
        self._harnesses = harnesses
        self._projects = projects
        self._roster = roster
        self._setups = setups
        self._ports = ports
        self._supervisor = supervisor

    async def create(self, request: NewSession) -> Session:
        return await self.make(await self.plan(request, new_id("ses")))

    async def make(self, record: Record, *, idle: bool = False) -> Session:
        """An `idle` one is only a checkout: nothing is set up or started in it."""
        async with self._ports.block(self._targets.of(record.checkout)) as port:
            record = evolve(record, port=port)
            with trio.CancelScope(shield=True):
                await self._store.write(table.save, record)
        actor = self._roster.add(record)
        try:
            await self._targets.call(CreateCheckout(record.checkout))  # cancelled or failed, it takes itself back
        except (Unreachable, DiskFull):  # either may have kept it from that
            await self._undo_when_connected(actor)
            raise
        except BaseException as failure:
            if isinstance(failure, IcodeError) or actor.target is self._targets.local:
                with trio.CancelScope(shield=True):
                    await self._forget(record)
            else:  # a guest may never have heard of the cancel
                self._targets.in_background(actor.target, f"undo of {record.id}", partial(self._undo, actor))
            raise
        with trio.CancelScope(shield=True):  # from here on it is made whole, whether the client stays or not
            try:
                await (actor.mailbox.ask(Amend(_at_rest)) if idle else self._setups.begin(actor))
            except IcodeError as error:
                begun = actor.record.state in ("starting", "setting_up")
                if not (isinstance(error, Unreachable | DiskFull) and begun):  # else it may be running
                    await self._undo_when_connected(actor)
                raise
        if not idle:
            self._supervisor.start(f"index of {record.id}", partial(self._settle, record.checkout))
        return self._roster.view(actor)

    async def _settle(self, checkout: Checkout) -> None:
        with suppress(IcodeError):  # it only makes git faster
            await self._targets.call(SettleCheckout(checkout))

    async def undo_interrupted(self, actors: list[SessionActor]) -> None:
        """Takes back what a crash left half made."""
        for actor in actors:
            if actor.record.state == "preparing":
                await self._undo_when_connected(actor)

    async def plan(self, request: NewSession, id: str) -> Record:
        """Everything that can be refused before anything is made."""
        prompt = checked_text(request.prompt or "").strip() or None
        project = await self._projects.find(request.project)
        target, harnesses = self._targets.of(project), self._harnesses.of(project)
        adapter = await harnesses.find(request.harness)
        check_options(adapter, prompt, request.model)
        branch = request.branch or f"icode/{id}"
        start = request.base or (await self._projects.recipe(project)).base
        stale = await target.call(FetchBase(project.path, start)) if start else None
        base = await target.call(PlanCheckout(project.path, branch, start))
        await harnesses.locate(adapter)
        await target.host.terminals()
        worktree, now = target.worktrees / _folder(project) / id, datetime.now(UTC)
        return Record(
            id=id,
            project=project.id,
            checkout=Checkout(new_id("chk"), project.path, str(worktree), branch, base, target.name),
            title=lifecycle.title_from(prompt or request.branch or ""),
            harness=adapter.name,
            model=request.model or None,
            state="preparing",
            run=Run(prompt=prompt),
            agent=Agent(),
            since=now,
            active_at=now,
            created_at=now,
            turn=Turn(due="start"),
            remarks=(stale,) if stale else (),
        )

    async def _undo_when_connected(self, actor: SessionActor) -> None:
        await self._targets.when_connected(actor.target, f"undo of {actor.record.id}", partial(self._undo, actor))

    async def _undo(self, actor: SessionActor) -> None:
        try:
            kept = None if await self._targets.call(UndoCheckout(actor.record.checkout)) else "Its worktree holds work."
        except (Unreachable, DiskFull):
            raise
        except IcodeError as error:
            kept = str(error)
        if kept is None:
            await self._targets.call(ForgetCheckout(actor.record.checkout, actor.target.trash))  # its first checkpoint
            await self._forget(actor.record)
        else:
            notice = f"It was never started, and could not be taken back. {kept}"
            await actor.mailbox.ask(Amend(lambda record: lifecycle.ended(record, datetime.now(UTC), notice)))

    async def _forget(self, record: Record) -> None:
        self._roster.drop(record.id)
        await self._store.conclude(table.delete_with_checkout, record)


def check_options(adapter: Adapter, prompt: str | None, model: str | None) -> None:
    if prompt and not adapter.takes_prompt:
        raise IcodeError("BAD_VALUE", f"{adapter.title} takes no prompt.", "Start it without one, then send the text.")
    if model and not adapter.takes_model:
        raise IcodeError("BAD_VALUE", f"iCode cannot choose a model for {adapter.title}.", "Leave the model out.")
    if model and (len(model) > MAX_MODEL or not model.isprintable()):
        raise IcodeError("BAD_VALUE", f"A model's name is one line of at most {MAX_MODEL} characters.")


def _at_rest(record: Record) -> Record:
    return evolve(record, state="exited", turn=Turn())


def _folder(project: Project) -> str:
    """Named for people who meet it in a prompt or an editor. Session ids keep projects of one name apart."""
    return re.sub(r"[^A-Za-z0-9_-]+", "-", project.name).strip("-")[:40] or project.id
