"""A project's recipe: how its checkouts are made ready, run, checked and torn down."""

from typing import Literal

from attrs import field, frozen

from protocol.messages import Request

RECIPE_FILE = ".icode.toml"

Source = Literal["settings", "repository", "default"]


@frozen
class Script:
    """A file of the repository that a command runs."""

    path: str  # relative to `folder`
    folder: str  # the primary checkout, or a worktree in which it differs
    digest: str
    text: str  # for the person to read
    truncated: bool  # `text` is only its start; the digest covers all of it


@frozen
class Unapproved:
    """What .icode.toml wants to run, and the person has not approved in this form."""

    commands: dict[str, str]  # by key, such as "setup"
    scripts: list[Script]
    digest: str  # of both, for ApproveRecipe


@frozen
class Recipe:
    """The values in effect. A command that awaits approval is None here, and is listed in `unapproved`."""

    setup: str | None = None
    teardown: str | None = None
    run: str | None = None
    check: str | None = None
    base: str | None = None
    copy: list[str] = field(factory=list)  # gitignore patterns
    submodules: bool = True
    checkpoints: bool = True
    sources: dict[str, Source] = field(factory=dict)  # for each key above
    unapproved: Unapproved | None = None
    warnings: list[str] = field(factory=list)  # faults of .icode.toml; what is faulty does not apply
    faulty: bool = False  # not all of the file was understood


@frozen
class ShowRecipe(Request[Recipe]):
    """With `worktree`, a checkout's path, the scripts of setup and teardown must be approved as they are there too."""

    project: str
    worktree: str | None = None


@frozen
class ApproveRecipe(Request[Recipe]):
    """Approves what ShowRecipe gave as `unapproved`. Gives RECIPE_CHANGED if that has changed since."""

    project: str
    digest: str
    worktree: str | None = None


@frozen
class Suggestion:
    key: str
    value: str  # as SetProject takes it
    reason: str  # the files that it follows from, such as "uv.lock"


@frozen
class SuggestRecipe(Request[list[Suggestion]]):
    """For the keys that neither the settings nor .icode.toml give. It applies nothing."""

    project: str
