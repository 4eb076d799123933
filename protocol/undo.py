"""A session's checkpoints, its removal, and the branch that it leaves.

`protocol.checkpoints` and `protocol.removal` have the results, and the refusals that come from git.
"""

from attrs import Factory, frozen

from protocol.checkpoints import Checkpoint, Rewound
from protocol.messages import Request
from protocol.removal import DeletedBranch, Inspection, KeptBranch
from protocol.sessions import Failure, Session


@frozen
class ListCheckpoints(Request[list[Checkpoint]]):
    """Oldest first."""

    session: str


@frozen
class SaveCheckpoint(Request[Checkpoint]):
    session: str


@frozen
class RewindSession(Request[Rewound]):
    """Gives SESSION_BUSY in the middle of a turn. The agent's conversation is not rewound."""

    session: str
    checkpoint: str
    seen: list[str] = Factory(list)  # the files that FILE_TOO_LARGE has named


@frozen
class InspectSession(Request[Inspection]):
    """What git would say to a removal now. It changes nothing."""

    session: str


@frozen
class RemoveSession(Request[Session]):
    """Runs teardown in a side terminal, then deletes the checkout. The branch stays, and RestoreSession undoes it.

    Besides git's refusals it gives SESSION_LIVE, HOST_UNREACHABLE, SESSION_BUSY, NOT_APPROVED and TEARDOWN_FAILED.
    """

    session: str
    stop: bool = False  # end its processes first
    discard: bool = False  # uncommitted and unmerged work is saved, and no reason to refuse
    teardown: bool = True
    seen: list[str] = Factory(list)  # the files that FILE_TOO_LARGE has named


@frozen
class RestoreSession(Request[Session]):
    """Brings back a removed session's checkout. The session is then asleep; its `notice` says what is not as it was."""

    session: str


@frozen
class RepairSession(Request[Session]):
    """For a missing worktree. The session's `notice` says what is not as it was."""

    session: str


@frozen
class ForgetSession(Request[Session]):
    """Drops the record and its checkpoints for good. It deletes no folder and no branch.

    For a session that was discarded it gives CONFIRMATION_REQUIRED, unless `confirmed`.
    """

    session: str
    stop: bool = False
    confirmed: bool = False


@frozen
class ListLanded(Request[list[Session]]):
    """The sessions whose work is all committed and merged, and whose agent is not in a turn."""

    project: str


@frozen
class Cleaned:
    removed: list[Session]
    failed: list[Failure]


@frozen
class CleanProject(Request[Cleaned]):
    """Removes those of ListLanded, each under the usual guards."""

    project: str
    stop: bool = False
    only: list[str] | None = None  # the ids that the person has seen


@frozen
class ListKeptBranches(Request[list[KeptBranch]]):
    """The branches that removed and forgotten sessions have left."""

    project: str


@frozen
class DeleteBranch(Request[DeletedBranch]):
    project: str
    name: str
    confirm: str | None = None  # an unmerged branch takes its exact name here
