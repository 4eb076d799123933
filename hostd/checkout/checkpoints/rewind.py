"""Takes a checkout back to a checkpoint, in a way that can be undone."""

from collections.abc import Collection
from contextlib import AsyncExitStack
from pathlib import Path

import trio

from hostd.checkout.checkpoints.capture import capture
from hostd.checkout.checkpoints.intent import Intent, drop_intent, read_intent, recorded
from hostd.checkout.checkpoints.lock import clear_abandoned_locks
from hostd.checkout.checkpoints.restorer import Restorer
from hostd.checkout.checkpoints.store import Stored, keep, read_snapshot
from hostd.checkout.disk import parents
from hostd.checkout.limits import named
from hostd.checkout.parts import Part
from hostd.checkout.trash import Bin
from protocol.checkpoints import Rewound
from protocol.errors import IcodeError
from protocol.phrases import first_few


async def rewind(top: Part, to: Stored, trash: Path, seen: Collection[str]) -> Rewound:
    then = await read_snapshot(top.git, to)
    now = await capture(top)
    restorer = Restorer(top, Bin(trash / to.checkpoint.id))
    async with AsyncExitStack() as locks:
        obstacles = await restorer.prepare(top, now.snapshot, then, locks)
        in_the_way = {path for path in now.snapshot.too_large if not obstacles.isdisjoint([path, *parents(path)])}
        if unseen := named(in_the_way - set(seen)):
            raise too_large_to_save(unseen)
        undo = (await keep(now, "rewind", followed_by=to)).checkpoint
        try:
            with trio.CancelScope(shield=True):  # a client that goes away must not leave half a rewind
                async with recorded(trash, Intent(to.checkpoint.id, undo.id)):
                    await restorer.restore(now.snapshot, then, Bin(trash / undo.id))
        except (IcodeError, OSError) as error:
            raise IcodeError(
                "REWIND_FAILED",
                f"The rewind stopped half way. {error.message if isinstance(error, IcodeError) else error}",
                f"Fix that and rewind again. Checkpoint {undo.id} holds the checkout as it was before.",
                undo=undo.id,
            ) from None
    left = named(set(now.snapshot.too_large) - set(then.too_large) - in_the_way)
    notes = [f"Too large for a checkpoint, and so left in place: {first_few(left)}."] if left else []
    return Rewound(to.checkpoint, undo, named(restorer.trashed), [*restorer.notes, *notes])


async def settle_rewind(top: Part, trash: Path) -> str | None:
    await clear_abandoned_locks(top)  # a rewind takes them before it has an intent
    if not (intent := await read_intent(trash)):
        return None
    await drop_intent(trash)
    return (
        "A rewind was cut short, so the checkout may be half rewound. "
        f"Rewind to {intent.to} to finish it, or to {intent.undo} to undo it."
    )


def too_large_to_save(files: list[str]) -> IcodeError:
    return IcodeError(
        "FILE_TOO_LARGE",
        f"This would take away what is too large for a checkpoint: {first_few(files)}.",
        "Move that out of the checkout, or let it go to the trash with --trash FILE.",
        files=files,
    )
