"""Takes each task through the gate that its record says it is in."""

from collections import defaultdict
from functools import partial

import trio

from actors.gates.passage import Means, Passage
from actors.gates.rebasing import rebase_gate, restore
from actors.gates.reviewing import review_gate
from actors.sessions.launcher import hash_token
from actors.tasks import stages
from actors.tasks.view import task_view
from actors.toolkit.text import shorten
from protocol.errors import IcodeError, Unreachable
from protocol.gates import RunGate
from protocol.tasks import Task

MAX_WHY = 4000


class Gates:
    def __init__(self, means: Means) -> None:
        self._means = means
        self._book = means.book
        self._turns = defaultdict[str, trio.Lock](trio.Lock)  # by task: one that was cancelled may still be ending

    def passage_of(self, token: str) -> Passage | None:
        return self._means.passages.get(hash_token(token))

    async def run(self, request: RunGate) -> Task:
        move = stages.to_review_gate if request.kind == "review" else stages.to_rebase_gate
        task = await self._book.apply((await self._book.find(request.task)).id, move)
        if request.wait and (gate := task.gate):
            task = await self._book.until(task.id, lambda now: not (stages.is_in(now, gate.id) or now.before_rebase))
        return task_view(task)

    async def keep(self, id: str, gate: str) -> None:
        """The duty for a gate that is running. An error never passes."""
        async with self._turns[id]:
            task = await self._book.load(id)
            if not (task.gate and stages.is_in(task, gate)):
                return
            try:
                outcome = await (review_gate if task.gate.kind == "review" else rebase_gate)(
                    Passage(self._means, task, gate)
                )
            except Unreachable:
                raise
            except IcodeError as error:
                outcome = partial(stages.failed, gate=gate, why=shorten(str(error), MAX_WHY))
            await self._book.apply(id, outcome)

    async def restore(self, id: str, _: str) -> None:
        async with self._turns[id]:
            await restore(self._means, id)
