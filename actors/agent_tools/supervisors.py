"""Starts a project's supervisor, and keeps what it reads current."""

from collections import defaultdict
from contextlib import suppress

import trio
from attrs import evolve

from actors.checkouts.creation import Creator
from actors.harnesses.catalog import Catalogs
from actors.projects.service import Projects
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Prompt, Sync, Wake
from actors.sessions.delivery import checked_text
from actors.sessions.record import Job
from actors.sessions.roster import Roster
from actors.targets.service import Targets
from actors.toolkit.ids import new_id
from protocol.checkout import AdvanceCheckout, Advanced, Checkout, FetchBase
from protocol.errors import IcodeError
from protocol.sessions import NewSession, Session
from protocol.supervisors import SUPERVISING_HARNESSES, Supervise


class Supervisors:
    def __init__(
        self, targets: Targets, harnesses: Catalogs, projects: Projects, roster: Roster, creator: Creator
    ) -> None:
        self._targets = targets
        self._harnesses = harnesses
        self._projects = projects
        self._roster = roster
        self._creator = creator
        self._starting = defaultdict[str, trio.Lock](trio.Lock)  # by project, so that two clicks make one

    async def supervise(self, request: Supervise) -> Session:
        project = await self._projects.find(request.project)
        async with self._starting[project.id]:
            if actor := self._find(project.id):
                return await self._bring_back(actor, request)
            adapter = await self._harnesses.of(project).find(request.harness)
            if adapter.name not in SUPERVISING_HARNESSES:
                remedy = "Choose claude, codex or opencode."
                raise IcodeError("BAD_VALUE", f"{adapter.title} cannot be given a supervisor's tools.", remedy)
            wanted = NewSession(project.id, adapter.name, request.prompt, model=request.model)
            record = await self._creator.plan(wanted, new_id("ses"))
            return await self._creator.make(evolve(record, title="Supervisor", job=Job("supervisor")))

    async def bring_up_to_date(self, checkout: Checkout) -> Advanced:
        if checkout.base.branch:
            with suppress(IcodeError):  # the last known commit will do
                await self._targets.of(checkout).call(FetchBase(checkout.repository, checkout.base.branch))
        return await self._targets.call(AdvanceCheckout(checkout))

    def _find(self, project: str) -> SessionActor | None:
        for actor in reversed(self._roster.owners):
            record = actor.record
            if record.project == project and record.supervises and record.state != "removed":
                return actor
        return None

    async def _bring_back(self, actor: SessionActor, request: Supervise) -> Session:
        record, prompt = actor.record, checked_text(request.prompt or "").strip()
        if request.harness not in (None, record.harness) or request.model not in (None, record.model):
            message = f"The project's supervisor, {record.id}, runs another harness or model."
            raise IcodeError("SUPERVISOR_EXISTS", message, "Remove that session first.", session=record.id)
        if not record.active:
            await self.bring_up_to_date(record.checkout)
        if prompt:
            await actor.mailbox.ask(Prompt(None, prompt, prompt, sender=request.sender))
        elif not record.active:
            await actor.mailbox.ask(Wake())
        await actor.mailbox.ask(Sync())
        return self._roster.view(actor)
