"""What the gates share: their means, their progress, and their headless agents."""

import secrets
from contextlib import suppress
from functools import partial

import trio
from attrs import Factory, define, frozen

from actors.gates.pulls import Pulls
from actors.gates.returns import Returns
from actors.harnesses.catalog import Catalogs
from actors.harnesses.errands import Errand, run_errand
from actors.projects.service import Projects
from actors.sessions.launcher import hash_token
from actors.sessions.record import Record
from actors.sessions.roster import Roster
from actors.settings.file import SettingsFile
from actors.store import events
from actors.store.events import NewEvent
from actors.targets.service import Targets
from actors.tasks import stages
from actors.tasks.book import Book
from actors.tasks.checks import Checks
from actors.tasks.record import TaskRecord
from actors.tasks.review import Review
from actors.tasks.staging import Staging
from actors.tasks.work import Works
from actors.toolkit.mailbox import beside
from actors.toolkit.pulse import Pulse
from actors.toolkit.text import one_line
from protocol.errors import IcodeError
from protocol.evidence import GateStep
from protocol.messages import to_json

MAX_PROGRESS = 300
PAUSE_SECONDS = 0.3  # between two lines of an agent's progress


@frozen
class Means:
    book: Book
    targets: Targets
    projects: Projects
    roster: Roster
    harnesses: Catalogs
    settings: SettingsFile
    staging: Staging
    works: Works
    checks: Checks
    review: Review
    pulls: Pulls
    returns: Returns
    passages: dict[str, "Passage"] = Factory(dict)  # by the hash of their agent's token, while that runs


@define
class Passage:
    """One task's way through one gate."""

    means: Means
    task: TaskRecord  # as it was at the beginning
    gate: str
    _reported: str = ""  # what its agent last said that it is doing
    _latest: str = ""  # and its latest use of a tool
    _news: Pulse = Factory(Pulse)

    @property
    def records(self) -> list[Record]:
        return [self.means.roster.find(session).record for session in self.task.parts.values()]

    async def say(self, step: GateStep | None, detail: str = "") -> None:
        progress = partial(stages.advanced, gate=self.gate, step=step, detail=one_line(detail, MAX_PROGRESS))
        await self.means.book.change(self.task.id, progress)

    def report(self, text: str) -> None:
        self._reported, self._latest = one_line(text, MAX_PROGRESS // 2), ""
        self._news.notify()

    async def errand(self, harness: str, model: str | None, briefing: str, prompt: str, *, read_only: bool) -> str:
        """Gives the agent's last message."""
        means, token = self.means, secrets.token_hex(32)
        seconds = (await means.settings.current()).get("gates.deadline")
        errand = Errand(
            harness, model, [it.checkout for it in self.records], briefing, prompt, read_only, seconds, token
        )

        means.passages[hash_token(token)] = self
        try:
            answer = await beside(
                self._show, partial(run_errand, means.harnesses.of(errand.checkouts[0]), errand, self._hear)
            )
        finally:
            del means.passages[hash_token(token)]
        if answer.usage:
            details = {"harness": harness, **to_json(answer.usage)}
            used = NewEvent("session.usage", self.task.project, self.task.session, details, task=self.task.id)
            await means.book.write(events.append, used)
        return answer.text

    def _hear(self, line: str) -> None:
        self._latest = line
        self._news.notify()

    async def _show(self) -> None:
        while True:
            news = self._news.next()
            with suppress(IcodeError):
                await self.say(None, " · ".join(filter(None, [self._reported, self._latest])))
            await news.wait()
            await trio.sleep(PAUSE_SECONDS)
