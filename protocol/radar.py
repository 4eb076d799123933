"""The conflict radar: which checkouts would not merge with their base, or with each other."""

from typing import Literal

from attrs import Factory, frozen

from protocol.checkout import Checkout
from protocol.messages import Request, Subscription

MAX_ENTRIES = 1000
MAX_FILES = 100  # of an entry
MAX_RANGES = 20  # of a file

Kind = Literal["content", "add/add", "binary", "delete/edit", "rename", "file/folder", "submodule", "other"]
Range = tuple[int, int]  # the first and the last line. Where a side has deleted the lines, the one that follows


@frozen
class Clash:
    """A file's conflict. Each side's lines are those of its own file as it is now, and only a text has any."""

    path: str
    kind: Kind
    ours: list[Range] = Factory(list)  # of the entry's first session
    theirs: list[Range] = Factory(list)  # of its second, or of the base


@frozen
class Entry:
    project: str
    sessions: list[str]  # two siblings, the older first; or one, with its `base`
    files: list[str]
    clashes: list[Clash]  # one for each of `files`
    base: str | None = None  # a full ref
    more_files: int = 0  # than are listed


@frozen
class BlindSpot:
    """What the radar cannot tell of a checkout, so that no entry does not mean no conflict."""

    session: str
    reason: str


@frozen
class Party:
    session: str
    project: str
    title: str
    branch: str
    task: str | None


@frozen
class Report:
    entries: list[Entry]
    blind_spots: list[BlindSpot]
    parties: list[Party]  # the active checkouts
    order: list[str]  # the sessions that have work to land, as suggested, project by project
    more_entries: int = 0  # than are listed


@frozen
class ReadRadar(Request[Report]):
    """It looks at each active checkout afresh. Without a project, at those of all."""

    project: str | None = None


@frozen
class WatchRadar(Subscription[Report]):
    """What is known now, and after every change."""

    project: str


# What the core asks of a target. `trials` is the folder in which that keeps the objects of its trial merges.


@frozen
class Touched:
    unwatched: str | None = None  # why some edits may go unnoticed


@frozen
class WatchTouches(Subscription[Touched]):
    """An item once the watch is in place, and one after each change to the files, to HEAD or to the base branch."""

    checkout: Checkout
    trials: str


@frozen
class Member:
    session: str
    checkout: Checkout
    task: str | None = None


@frozen
class Findings:
    entries: list[Entry] = Factory(list)
    blind_spots: list[BlindSpot] = Factory(list)
    with_work: list[str] = Factory(list)  # the sessions that have something which their base lacks


@frozen
class Sweep(Request[Findings]):
    """Reads the checkouts that are touched or new, and tries the merges that this has changed.

    The target remembers a project's last sweep, until one has no members. One at a time for each project.
    """

    project: str
    members: list[Member]  # oldest first
    touched: list[str]  # sessions
    trials: str
