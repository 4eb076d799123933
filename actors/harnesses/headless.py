"""What every run of an agent without a terminal needs."""

from collections.abc import Callable, Sequence
from typing import Any

import trio
from attrs import evolve

from actors.harnesses import answers
from actors.harnesses.adapter import Adapter
from actors.harnesses.answers import Answer
from actors.targets.target import Target
from protocol.machine import FollowHeadless, Printed, Ran, RunHeadless


def extended(run: RunHeadless, *arguments: str, **more: Any) -> RunHeadless:
    return evolve(run, command=[*run.command, *arguments], **more)


async def follow(
    target: Target, run: RunHeadless, adapter: Adapter, answer: Answer, read: Callable[[Sequence[str]], None]
) -> None:
    """`read` takes what is printed into `answer`. A run that has become hopeless is ended, and a failure raised."""

    async def take(news: Printed | Ran) -> None:
        if isinstance(news, Ran):
            answer.finished = answer.finished and not news.code
            return
        read(news.lines)
        if answers.is_hopeless(adapter.name, answer):
            answer.finished = False
            running.cancel()

    with trio.CancelScope() as running:
        await target.subscribe(FollowHeadless(run), take)
    if not answer.finished or answer.failure is not None:
        raise answers.error_of(adapter.title, answer)
