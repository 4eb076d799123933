"""How far a removal or its undoing has come. It lies in the checkout's trash, so that both can go on after a crash."""

import json
from pathlib import Path
from typing import Literal

import trio
from attrs import Factory, evolve, frozen

from hostd.checkout.disk import write_whole
from hostd.checkout.layout import repository_folders
from hostd.checkout.trash import Bin
from protocol.checkout import Checkout
from protocol.checkpoints import Checkpoint
from protocol.messages import converter, to_json

RECORD = "removal.json"


@frozen
class Record:
    # While "removing", all is saved but the trash is not filled; the step that counts is the folder's renaming.
    stage: Literal["removing", "removed", "restoring"]
    checkout: Checkout
    checkpoint: Checkpoint
    own: str  # where its git folder was
    to_trash: list[str] = Factory(list)
    branch: str | None = None  # that holds the work

    @property
    def condemned(self) -> Path:
        """The folder's name while it is taken apart. Nothing but a removal that passed its guards puts one there."""
        path = Path(self.checkout.path)
        return path.with_name(f".{path.name}.{self.checkpoint.id}.removing")

    def bin(self, trash: Path) -> Bin:
        return Bin(trash / self.checkpoint.id)


async def read_record(trash: Path) -> Record | None:
    try:
        return converter.structure(json.loads(await trio.Path(trash, RECORD).read_bytes()), Record)
    except (FileNotFoundError, NotADirectoryError):
        return None


async def record_of(checkout: Checkout, trash: Path) -> Record | None:
    """With the repository where `checkout` says that it is, since it may have moved."""
    record = await read_record(trash)
    if not record or record.checkout.repository == checkout.repository:
        return record
    common = (await trio.to_thread.run_sync(repository_folders, checkout.repository)).common
    own = common / "worktrees" / Path(record.own).name
    return evolve(record, checkout=evolve(record.checkout, repository=checkout.repository), own=str(own))


async def write_record(trash: Path, record: Record) -> Record:
    await trio.Path(trash).mkdir(mode=0o700, parents=True, exist_ok=True)
    await trio.to_thread.run_sync(write_whole, trash / RECORD, json.dumps(to_json(record)).encode())
    return record


async def drop_record(trash: Path) -> None:
    await trio.Path(trash, RECORD).unlink(missing_ok=True)
