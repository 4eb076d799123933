"""A session's changes against its base: committed, staged, unstaged and untracked together."""

from typing import Literal

from attrs import frozen

from protocol.messages import Request, Subscription

MAX_FILES = 2000
MAX_FILE_BYTES = 1024 * 1024  # for each side of a diff


@frozen
class ChangedFile:
    path: str
    status: Literal["added", "modified", "deleted", "renamed", "conflicted"]
    added: int | None  # lines; None where they cannot be counted, as in a binary file
    removed: int | None
    uncommitted: bool  # it differs from HEAD
    old_path: str | None = None


@frozen
class Changes:
    base_commit: str  # the current merge base, or else the start commit
    branch: str | None  # what is checked out now; None when HEAD is detached
    commits: int  # since `base_commit`
    uncommitted: int  # files that differ from HEAD, even if they match the base again
    files: list[ChangedFile]
    truncated: bool  # there are more than MAX_FILES


@frozen
class ListChanges(Request[Changes]):
    session: str


@frozen
class WatchChanges(Subscription[Changes]):
    """The changes now, and again whenever the checkout's files, index or HEAD were touched."""

    session: str


@frozen
class FileDiff:
    path: str
    before: str
    after: str
    omitted: str | None = None  # a sentence that says why there is no text: binary, too large, not UTF-8, a submodule
    note: str | None = None  # a change that the texts do not show, such as the file's mode


@frozen
class ReadDiff(Request[FileDiff]):
    session: str
    path: str
    old_path: str | None = None


@frozen
class Patch:
    text: str
    truncated: bool


@frozen
class ReadPatch(Request[Patch]):
    """All the changes as a unified diff."""

    session: str


@frozen
class Commit:
    commit: str
    branch: str | None
    subject: str
    output: str  # what git and the user's hooks printed


@frozen
class CommitSession(Request[Commit]):
    """Commits what is staged, or with `everything` all changes, untracked files included."""

    session: str
    message: str
    everything: bool = False
