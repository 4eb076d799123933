"""The actor that follows one project's checkouts, and sweeps when any is touched or someone asks."""

import math
from functools import partial

import trio

from actors.targets.target import Target
from actors.toolkit.mailbox import first_of
from actors.toolkit.pulse import Pulse
from actors.toolkit.text import one_line
from protocol.errors import IcodeError
from protocol.radar import BlindSpot, Findings, Member, Sweep, Touched, WatchTouches

# After a sweep it rests for a share of the time that this took, so that agents which never stop writing keep the CPU.
REST_SHARE, SHORTEST_REST, LONGEST_REST = 0.5, 0.1, 5.0
WATCH_RETRIES = (1, 5, 25)  # seconds. After those, a watch that fails is tried again only when someone asks
MAX_REASON = 400


class Lookout:
    def __init__(self, project: str, target: Target, found: Pulse) -> None:
        self.findings = Findings()  # of the last sweep, whose members may have gone since
        self.swept: set[str] = set()  # those members
        self.members: dict[str, Member] = {}
        self._project = project
        self._target = target
        self._found = found
        self._missing: set[str] = set()
        self._ready: set[str] = set()  # those whose watch has begun or failed, or that someone has asked about
        self._touched: set[str] = set()
        self._unwatched: dict[str, str] = {}
        self._due = False
        self._questions = self._answers = 0  # so far
        self._regrouped, self._stirred, self._asked, self._answered = Pulse(), Pulse(), Pulse(), Pulse()

    def follow(self, members: list[Member], missing: set[str]) -> None:
        """`missing` are those whose worktree is known to be gone."""
        if members != list(self.members.values()) or missing != self._missing:
            self.members, self._missing = {member.session: member for member in members}, missing
            self._regrouped.notify()
            self._stir()

    async def look_afresh(self) -> None:
        """Returns after a sweep of all checkouts that began after this call. Those who ask meanwhile share one."""
        self._questions = question = self._questions + 1
        self._asked.notify()
        self._stir()
        while self._answers < question:
            await self._answered.next().wait()

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._keep_watches)
            while True:
                while not self._due and self._answers == self._questions:
                    await self._stirred.next().wait()
                began = trio.current_time()
                await self._sweep()
                rest = min(max(REST_SHARE * (trio.current_time() - began), SHORTEST_REST), LONGEST_REST)
                with trio.move_on_after(0 if self._answers < self._questions else rest):
                    await self._asked.next().wait()

    async def _sweep(self) -> None:
        questions, self._due = self._questions, False
        touched, self._touched = set(self.members) if self._answers < questions else self._touched, set()
        self._ready = (self._ready | touched) & self.members.keys()
        members = [member for session, member in self.members.items() if session in self._ready]
        try:
            if not await self._target.glance():
                raise IcodeError("TARGET_UNREACHABLE", f"{self._target.name} is not connected.")
            findings = await self._target.call(Sweep(self._project, members, sorted(touched), self._target.trials))
        except Exception as error:
            reason = error.message if isinstance(error, IcodeError) else "The radar has crashed; see `icode diag`."
            self._publish(Findings(blind_spots=[BlindSpot(member.session, reason) for member in members]), questions)
            if not isinstance(error, IcodeError):
                raise
        else:
            self._publish(findings, questions)

    def _publish(self, findings: Findings, answers: int) -> None:
        reasons = self._unwatched | {spot.session: spot.reason for spot in reversed(findings.blind_spots)}
        spots = [BlindSpot(session, one_line(reason, MAX_REASON)) for session, reason in sorted(reasons.items())]
        findings = Findings(findings.entries, spots, findings.with_work)
        if (findings, self._ready) != (self.findings, self.swept):
            self.findings, self.swept = findings, self._ready
            self._found.notify()
        self._answers = answers
        self._answered.notify()

    async def _keep_watches(self) -> None:
        """A watch begins anew when its worktree goes or comes back."""
        watches: dict[tuple[Member, bool], trio.CancelScope] = {}
        async with trio.open_nursery() as nursery:
            while True:
                wanted = [(member, session in self._missing) for session, member in self.members.items()]
                for key in watches.keys() - wanted:
                    watches.pop(key).cancel()
                    self._unwatched.pop(key[0].session, None)
                for key in wanted:
                    if key not in watches:
                        watches[key] = trio.CancelScope()
                        nursery.start_soon(self._watch, key[0], watches[key])
                await self._regrouped.next().wait()

    async def _watch(self, member: Member, scope: trio.CancelScope) -> None:
        pauses = iter(WATCH_RETRIES)

        async def take(touch: Touched) -> None:
            nonlocal pauses
            pauses = iter(WATCH_RETRIES)
            self._touch(member.session, touch.unwatched)

        with scope:
            while True:
                try:
                    await self._target.subscribe(WatchTouches(member.checkout, self._target.trials), take)
                except IcodeError as error:
                    if self._target.has_cut_short(error):
                        self._touch(member.session, error.message)
                        await self._target.until_connected()
                        continue
                    self._touch(member.session, f"It is looked at only when someone asks. {error}")
                await first_of(self._asked.next().wait, partial(trio.sleep, next(pauses, math.inf)))

    def _touch(self, session: str, unwatched: str | None) -> None:
        self._touched.add(session)
        if unwatched:
            self._unwatched[session] = unwatched
        else:
            self._unwatched.pop(session, None)
        self._stir()

    def _stir(self) -> None:
        self._due = True
        self._stirred.notify()
