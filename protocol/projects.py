"""Projects. A `project` argument is an id, a unique start of one, a name, or an absolute path inside the repository."""

from datetime import datetime

from attrs import frozen

from protocol.messages import Request
from protocol.targets import LOCAL


@frozen
class Project:
    id: str
    name: str
    path: str
    target: str
    pinned: bool
    bypass_permissions: bool  # agents started from now on run without their permission prompts
    removed: bool
    created_at: datetime
    last_active: datetime | None  # when an agent last worked, or the person last typed or committed
    slots: int | None = None  # the most that its tasks hold at once
    managed: bool = True  # the person has opted it in, and has neither opted it out nor removed it since
    available: bool = True  # its repository is at its path

    @property
    def label(self) -> str:
        """One repository is often on two targets."""
        return self.name if self.target == LOCAL else f"{self.name} ({self.target})"

    @property
    def location(self) -> str:
        return self.path if self.target == LOCAL else f"{self.target}:{self.path}"


@frozen
class AddProject(Request[Project]):
    """Opts in the repository around `path`, and so trusts it for agents. Adding it again gives the same project.

    A folder outside any repository gives NOT_A_REPOSITORY, unless `init` makes it one, with a first commit.
    """

    path: str  # absolute, or beginning with ~
    init: bool = False
    target: str = LOCAL


@frozen
class ListProjects(Request[list[Project]]):
    everything: bool = False  # also the removed, and the unmanaged after a scan of the base folders


@frozen
class ShowProject(Request[Project]):
    project: str


@frozen
class SetProject(Request[Project]):
    """`key` is name, path, managed, pinned, bypass_permissions, slots or a key of the recipe; `value` is as typed."""

    project: str
    key: str
    value: str


@frozen
class UnsetProject(Request[Project]):
    """Drops `slots`, or the setting for a key of the recipe, so that .icode.toml or the default applies again."""

    project: str
    key: str


@frozen
class RemoveProject(Request[Project]):
    """Takes the project off the lists and deletes nothing. Adding it again brings back its sessions."""

    project: str
    abandon: bool = False  # on a target that cannot be reached, whatever may still run there


@frozen
class BaseFolder:
    """A folder whose repositories, one level down, are listed as unmanaged projects."""

    path: str
    available: bool
    repositories: int
    warnings: list[str]


@frozen
class AddedBase(BaseFolder):
    projects: list[Project]  # those in it, managed or not


@frozen
class AddBase(Request[AddedBase]):
    path: str  # absolute, or beginning with ~


@frozen
class RemovedBase:
    path: str
    forgotten: int  # repositories


@frozen
class RemoveBase(Request[RemovedBase]):
    """Forgets it, and those of its repositories that were never opted in."""

    path: str


@frozen
class Registry:
    bases: list[BaseFolder]
    projects: list[Project]  # managed or not, without the removed


@frozen
class ShowRegistry(Request[Registry]):
    """Scans the base folders again."""


@frozen
class Branches:
    current: str | None  # None when HEAD is detached
    names: list[str]  # local ones, then remote ones, the most recently changed first


@frozen
class ListBranches(Request[Branches]):
    project: str


@frozen
class Folder:
    path: str
    repository: bool


@frozen
class CompleteFolder(Request[list[Folder]]):
    """Up to 50 folders whose path begins with `text`, which may begin with ~."""

    text: str
    target: str = LOCAL
