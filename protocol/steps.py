"""What the person can have git do in a checkout. A step travels unchanged from the client to the target.

A path may be a folder, and "." is the whole checkout. Lines are numbered from 1.
"""

from typing import Literal

from attrs import Factory, frozen

from protocol.changes import Subject
from protocol.messages import Request

Verb = Literal["stage", "unstage", "discard"]
Strategy = Literal["merge", "rebase"]


@frozen
class OnFiles:
    verb: Verb
    paths: list[str]
    seen: list[str] | None = None  # versions; a file that has none of them by now gives DIFF_CHANGED
    kind: Literal["files"] = "files"


@frozen
class Hunk:
    """Lines `before_start` up to `before_end` became `after_start` up to `after_end`. The ends are not included."""

    before_start: int
    before_end: int
    after_start: int
    after_end: int


@frozen
class OnLines:
    """Takes the `removed` lines of the diff's first text and the `added` ones of its second.

    A client that shows the diff names its version and its hunks, so that what is taken is what was seen.
    Without hunks, those are git's own.
    """

    verb: Verb
    subject: Subject
    removed: list[int]
    added: list[int]
    version: str | None = None
    hunks: list[Hunk] | None = None
    kind: Literal["lines"] = "lines"


@frozen
class Resolve:
    """Stages one side, the file as it is on disk, or `text`. Gives CONFLICT_MARKERS unless `with_markers`."""

    path: str
    take: Literal["ours", "theirs", "disk", "text"]
    text: str = ""
    version: str | None = None
    with_markers: bool = False
    kind: Literal["resolve"] = "resolve"


@frozen
class PutBack:
    """Undoes a discard or a resolution; by default the latest discard. It overwrites no newer work: CHANGED_SINCE."""

    saved: str | None = None
    kind: Literal["put_back"] = "put_back"


@frozen
class Fetch:
    kind: Literal["fetch"] = "fetch"


@frozen
class Pull:
    sync: bool = False  # then push
    kind: Literal["pull"] = "pull"


@frozen
class Push:
    """Publishes a branch that has no upstream of its own name.

    PUSH_REJECTED has the remote's tip as `theirs`, and as `commits` the subjects of what a forced push would drop.
    """

    remote: str | None = None
    lease: str | None = None  # forces the push, if the remote branch is still at this commit
    kind: Literal["push"] = "push"


@frozen
class Update:
    """From the base branch."""

    strategy: Strategy | None = None
    kind: Literal["update"] = "update"


@frozen
class Apply:
    how: Literal["cherry-pick", "revert"]
    commit: str
    kind: Literal["apply"] = "apply"


@frozen
class Reset:
    mode: Literal["soft", "mixed", "hard"]
    commit: str
    kind: Literal["reset"] = "reset"


@frozen
class Proceed:
    """With the merge, rebase, cherry-pick or revert that is under way."""

    how: Literal["continue", "skip", "abort"]
    kind: Literal["proceed"] = "proceed"


Move = Pull | Update | Apply | Reset | Proceed  # these move HEAD and the files with it
Step = OnFiles | OnLines | Resolve | PutBack | Fetch | Push | Move


@frozen
class Outcome:
    summary: str
    output: str = ""  # what git and the user's hooks printed
    conflicts: list[str] = Factory(list)  # it has stopped at these
    saved: str | None = None  # PutBack undoes it
    checkpoint: str | None = None  # a rewind undoes it


@frozen
class TakeStep(Request[Outcome]):
    """A Move gives SESSION_BUSY in the middle of a turn."""

    session: str
    step: Step
