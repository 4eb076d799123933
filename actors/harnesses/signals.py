"""What agents report, in one vocabulary. Adapters translate into it; `activity` reads it."""

from datetime import datetime

from attrs import frozen

from protocol.sessions import Activity, Question


@frozen
class Dialog:
    kind: Question | None  # None where the report does not say
    text: str


@frozen
class Status:
    """An OSC 7501. It travels with the output, so it is never late."""

    activity: Activity
    text: str = ""
    kind: Question | None = None
    part: str = ""  # which part of the program it is about; empty for the whole


@frozen
class Ready:
    """The agent has started, or has gone over to another conversation."""

    resumed: bool = False  # that one is not new


@frozen
class Prompted:
    text: str


@frozen
class Busy:
    pass


@frozen
class ToolStarted:
    name: str


@frozen
class ToolEnded:
    pass


@frozen
class Asked:
    dialog: Dialog
    id: str = ""  # where the agent also reports the answer
    vague: bool = False  # a general notice, which must not replace the real question


@frozen
class Answered:
    id: str
    refused: bool = False


@frozen
class TurnEnded:
    outcome: Activity  # done, failed, or idle after an interrupt
    text: str = ""
    background: int = 0  # jobs that go on
    limited: bool = False  # it failed on a limit, whatever the text says


@frozen
class Retrying:
    """A request to the model has failed, and the agent stays in its turn to try again."""

    error: str
    tries: int
    at: datetime


Signal = Ready | Prompted | Busy | ToolStarted | ToolEnded | Asked | Answered | TurnEnded | Retrying


@frozen
class Hook:
    signal: Signal
    conversation: str | None = None
    turn: str | None = None
