"""The actor that puts idle agents to sleep, if the person has asked for that."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

import trio

from actors.harnesses.catalog import built_in_or_command
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Sleep
from actors.sessions.record import Record
from actors.sessions.roster import Roster
from actors.sessions.sleep import falls_asleep_at
from actors.settings.file import SettingsFile
from actors.toolkit.pulse import Pulse
from protocol.errors import IcodeError
from protocol.machine import ListListening

LONGEST_WAIT = 60  # the event loop's clock stands still while a laptop sleeps
PAUSE_SECONDS = 0.5  # so that a busy workbench does not read the settings at every change


class Sleeper:
    def __init__(self, roster: Roster, settings: SettingsFile, changed: Pulse) -> None:
        self._roster = roster
        self._settings = settings
        self._changed = changed

    async def run(self) -> None:
        while True:
            changed, wait = self._changed.next(), float("inf")
            if minutes := (await self._settings.current()).get("sessions.sleep_after"):
                waits = [await self._tend(actor, timedelta(minutes=minutes)) for actor in self._roster.owners]
                wait = min([LONGEST_WAIT, *waits])
            await trio.sleep(PAUSE_SECONDS)
            with trio.move_on_after(wait):
                await changed.wait()

    async def _tend(self, actor: SessionActor, after: timedelta) -> float:
        """The seconds until it is worth another look."""

        def left(record: Record) -> float:
            at = falls_asleep_at(record, built_in_or_command(record.harness), after)
            return (at - datetime.now(UTC)).total_seconds() if at else LONGEST_WAIT

        run = actor.record.run
        if (seconds := left(actor.record)) > 0:
            return seconds
        with suppress(IcodeError):
            # A server that the agent has started would end with it.
            if run.pid and not (await actor.target.call(ListListening(run.pid, run.started_at))).ports:
                await actor.mailbox.ask(Sleep(only_if=lambda record: left(record) <= 0))
        return LONGEST_WAIT
