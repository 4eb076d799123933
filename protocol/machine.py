"""What the core asks of a target that has nothing to do with git."""

from typing import Literal

from attrs import field, frozen

from protocol.messages import Request
from protocol.projects import Folder


@frozen
class Environment:
    variables: dict[str, str] = field(repr=False)
    shell: str  # the path of the user's login shell
    problem: str | None  # why the login shell could not be asked, so that these are only the inherited variables


@frozen
class ReadEnvironment(Request[Environment]):
    """The user's interactive login environment, without the variables of iCode or of a parent agent."""

    refresh: bool = False


@frozen
class Probe:
    status: Literal["available", "missing", "failed"]  # `failed` says nothing about the program, so ask again
    path: str | None = None
    version: str | None = None
    problem: str | None = None


@frozen
class ProbeProgram(Request[Probe]):
    """Finds a program on the login PATH, and runs it with `version_arguments` if there are any."""

    program: str
    version_arguments: tuple[str, ...] = ()


@frozen
class TrustForClaude(Request[None]):
    """Records the folder as trusted in Claude Code's own state file, the only place where it looks."""

    folder: str


@frozen
class ListFolders(Request[list[Folder]]):
    text: str


@frozen
class ProcessRuns(Request[bool]):
    pid: int
    started_at: float


@frozen
class EndProcess(Request[None]):
    """Ends a process that has no host any more, and all that it started."""

    pid: int
    started_at: float
