"""What the core asks of a target that has nothing to do with git."""

from typing import Literal

from attrs import field, frozen

from protocol.messages import Request, Subscription
from protocol.projects import Folder
from protocol.sessions import Usage
from protocol.targets import LOCAL

PORTS_PER_BLOCK = 10
SCRATCH = "\0scratch"  # in a word or variable of RunHeadless, stands for the folder of its files. No real one has a NUL
DECOY = "\0decoy"  # and this for the URL of a model server that refuses everything


@frozen
class Environment:
    variables: dict[str, str] = field(repr=False)
    shell: str  # the path of the user's login shell
    problem: str | None  # why the login shell could not be asked, so that these are only the inherited variables
    windows: bool = False
    git_bash: str | None = None  # on Windows, the shell for a project's commands

    def path_with(self, folder: str) -> str:
        """Its PATH and then that folder. The separator is the target's, which need not be ours."""
        return (";" if self.windows else ":").join(filter(None, [self.variables.get("PATH"), folder]))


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
class ReadUsage(Request[Usage]):
    """A conversation's total so far, from the agent's own record of it. Nothing if that cannot be read."""

    harness: str
    conversation: str
    home: dict[str, str | None]  # the variables that say where the agent keeps it, as its run got them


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


@frozen
class FindPortBlock(Request[int]):
    """The first of PORTS_PER_BLOCK consecutive ports that are free on loopback now. Gives NO_FREE_PORTS.

    It reserves nothing: the caller stores one answer before it asks for the next.
    """

    taken: list[int]  # the first port of each block that is given out


@frozen
class Listening:
    ports: list[int]  # TCP, ascending
    local: list[int] = field(factory=list)  # from the core: where its machine reaches each


@frozen
class ListListening(Request[Listening]):
    """The ports that a process, its session and their descendants listen on."""

    pid: int
    started_at: float


@frozen
class WatchListening(Subscription[Listening]):
    """The same, at once and after each change. When the last of the processes is gone, it ends with no ports."""

    pid: int
    started_at: float


@frozen
class OpenEditor(Request[str]):
    """Opens a folder in the person's editor, and gives the program's name.

    Gives PATH_NOT_FOUND, EDITOR_MISSING or EDITOR_FAILED.
    """

    path: str
    command: list[str]  # the setting editor.command; empty for the first known editor on the login PATH
    target: str = LOCAL  # that has the folder. The editor is always this machine's


@frozen
class Root:
    pid: int
    started_at: float


@frozen
class FindStrangers(Request[list[int]]):
    """Those of `pids` that are in none of the trees of `ours`, and did not inherit `port` as their ICODE_PORT."""

    pids: list[int]
    ours: list[Root]
    port: int


@frozen
class Ran:
    code: int
    output: str
    errors: str  # the end of them
    asked: list[str] = field(factory=list)  # what it posted to the DECOY


@frozen
class RunHeadless(Request[Ran]):
    """It ends with the core at the latest. Gives HARNESS_TIMEOUT."""

    command: list[str]
    seconds: float
    stdin: str = ""
    variables: dict[str, str] = field(factory=dict, repr=False)  # on top of the login environment
    files: dict[str, str] = field(factory=dict)  # texts by name
    folder: str | None = None  # to run in, made if need be; by default the scratch folder that holds `files`


@frozen
class Printed:
    lines: list[str]


@frozen
class FollowHeadless(Subscription[Printed | Ran]):
    """Its output and its errors as they come, and last how it ended."""

    run: RunHeadless
