"""The rewind that is changing a checkout's files. It lies in the checkout's trash, where only a crash leaves it."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import trio
from attrs import asdict, frozen

from hostd.checkout.disk import write_whole

_FILE = "rewind.json"


@frozen
class Intent:
    to: str  # a checkpoint's id, like the next
    undo: str


@asynccontextmanager
async def recorded(trash: Path, intent: Intent) -> AsyncIterator[None]:
    await trio.Path(trash).mkdir(mode=0o700, parents=True, exist_ok=True)
    await trio.to_thread.run_sync(write_whole, trash / _FILE, json.dumps(asdict(intent)).encode())
    try:
        yield
    finally:
        await drop_intent(trash)


async def read_intent(trash: Path) -> Intent | None:
    try:
        return Intent(**json.loads(await trio.Path(trash, _FILE).read_bytes()))
    except FileNotFoundError:
        return None


async def drop_intent(trash: Path) -> None:
    await trio.Path(trash, _FILE).unlink(missing_ok=True)
