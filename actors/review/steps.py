"""Commits and the other steps in git: who may take them when, and the events that they leave."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import trio

from actors.projects.service import Projects
from actors.review.reading import Reading
from actors.sessions.actor import SessionActor
from actors.sessions.between_turns import require_between_turns
from actors.sessions.commands import Conclude, Perform
from actors.sessions.lifecycle import session_event
from actors.sessions.record import Record, require_usable
from actors.sessions.roster import Roster
from actors.sessions.turns import after_persons_step
from actors.settings.file import SettingsFile
from actors.targets.service import Targets
from protocol.checkout_review import CheckoutStep, CommitCheckout, FetchForMove
from protocol.checkpoints import TakeCheckpoint
from protocol.errors import IcodeError
from protocol.source_control import Commit, CommitSession
from protocol.steps import Fetch, Move, OnFiles, OnLines, Outcome, TakeStep


class Steps:
    def __init__(
        self, targets: Targets, projects: Projects, roster: Roster, settings: SettingsFile, reading: Reading
    ) -> None:
        self._targets = targets
        self._projects = projects
        self._roster = roster
        self._settings = settings
        self._reading = reading

    async def commit(self, request: CommitSession) -> Commit:
        actor = self._roster.owner(request.session)
        commit = await self._reading.alter(
            request.session, lambda where: CommitCheckout(where, request.message, request.taking, request.amend)
        )
        await _log(actor, "session.committed", commit=commit.commit, subject=commit.subject)
        return commit

    async def take(self, request: TakeStep) -> Outcome:
        actor, step = self._roster.owner(request.session), request.step
        require_usable(actor.record)
        if isinstance(step, Move):
            between_turns = Perform(lambda record: require_between_turns(record, actor.target))
            await actor.mailbox.ask(between_turns)
            await self._reading.ask(request.session, partial(FetchForMove, move=step))
            await actor.mailbox.ask(between_turns)
        strategy = (await self._settings.current()).get("source_control.update")
        outcome = await self._reading.ask(
            request.session, lambda where: CheckoutStep(where, step, actor.target.trash, strategy)
        )
        if isinstance(step, Move) and (outcome.checkpoint or outcome.output):
            await self._begin_next_turn_here(actor.record, outcome)
        if outcome.saved or not isinstance(step, OnFiles | OnLines | Fetch):
            await _log(actor, "session.git", step=step.kind, detail=outcome.summary, moved=isinstance(step, Move))
        return outcome

    async def _begin_next_turn_here(self, record: Record, outcome: Outcome) -> None:
        """Or the agent's next turn would show what the person has pulled in as its own changes."""
        with suppress(IcodeError):
            if (await self._projects.recipe(await self._projects.find(record.project))).checkpoints:
                await self._targets.call(TakeCheckpoint(record.checkout, "moved", outcome.summary))


async def _log(actor: SessionActor, kind: str, *, moved: bool = False, **details: str) -> None:
    change = partial(after_persons_step, now=datetime.now(UTC), checkpointed=moved)
    with trio.CancelScope(shield=True):
        await actor.mailbox.ask(Conclude(change, session_event(kind, actor.record, **details)))
