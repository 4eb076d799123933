"""Rewinds a session's worktree to a checkpoint, and offers the way back."""

from collections.abc import Sequence
from functools import partial

from protocol.errors import IcodeError
from protocol.undo import RewindSession
from ui.web.components.basics import Box, Toast, listing
from ui.web.components.modal import ask
from ui.web.core_link import CoreLink
from ui.web.wording import undo as undo_wording

IN_THE_WAY = "The rewind would take these files away. They go to the trash, and undoing the rewind brings them back."


async def rewind(core: CoreLink, session: str, checkpoint: str, seen: Sequence[str] = ()) -> None:
    try:
        result = await core.call(RewindSession(session, checkpoint, list(seen)))
    except IcodeError as error:
        if error.code == "FILE_TOO_LARGE":
            files = error.details["files"]
            again = partial(rewind, core, session, checkpoint, [*seen, *files])
            with ask("Some files are too large to save", "Trash them and rewind", again, "danger"):
                Box("", IN_THE_WAY, tag="p")
                listing("Too large for a checkpoint", files)
        elif error.code == "REWIND_FAILED":
            Toast(str(error), tone="bad", undo=partial(rewind, core, session, error.details["undo"]))
        else:
            raise
    else:
        undo = partial(rewind, core, session, result.undo.id)
        Toast(undo_wording.rewound(result), undo=undo, lasting=bool(result.notes or result.trashed))
