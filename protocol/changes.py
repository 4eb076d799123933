"""What a session has changed: lists of files and their diffs, within a scope."""

from typing import Literal

from attrs import Factory, frozen

from protocol.messages import Request, Subscription

MAX_FILES = 10_000
MAX_FILE_BYTES = 1024 * 1024  # for each side of a diff that is shown whole
MAX_READ_BYTES = 16 * 1024 * 1024  # for an image, and for a file of which only the changed parts are shown
IMAGES = {f".{name}": f"image/{name}" for name in ("png", "gif", "jpeg", "webp", "avif", "bmp")}
IMAGES |= {".jpg": "image/jpeg", ".ico": "image/x-icon"}

Side = Literal["before", "after"]
FileStatus = Literal["added", "modified", "deleted", "renamed", "conflicted"]


@frozen
class Scope:
    """The two states that are compared.

    base        the merge base, and the files
    review      the files at the last review (without one, the merge base), and now
    staged      HEAD, and the index
    unstaged    the index, and the files, untracked ones too
    turn        the checkpoint before `id` (or the one that a rewind in between went to), and `id`
    commit      the first parent of `id`, and `id`
    """

    kind: Literal["base", "review", "staged", "unstaged", "turn", "commit"] = "base"
    id: str = ""


BASE, REVIEW, STAGED, UNSTAGED = Scope("base"), Scope("review"), Scope("staged"), Scope("unstaged")


@frozen
class ChangedFile:
    path: str
    status: FileStatus
    added: int | None  # lines; None where they cannot be counted, as in a binary file
    removed: int | None
    uncommitted: bool  # it differs from HEAD
    old_path: str | None = None
    version: str = ""  # of this path's diff: it changes with either side


@frozen
class Changes:
    base_commit: str  # what the files are compared with
    branch: str | None  # what is checked out now; None when HEAD is detached
    commits: int  # since `base_commit`
    uncommitted: int  # files that differ from HEAD, even if they match the base again
    files: list[ChangedFile]
    truncated: bool  # there are more than MAX_FILES


@frozen
class ListChanges(Request[Changes]):
    session: str
    scope: Scope = BASE


@frozen
class Patch:
    text: str
    truncated: bool


@frozen
class ReadPatch(Request[Patch]):
    """All the changes as a unified diff."""

    session: str
    scope: Scope = BASE


@frozen
class Subject:
    """One file's diff."""

    path: str
    old_path: str | None = None
    scope: Scope = BASE


@frozen
class PlacedNote:
    id: str
    side: Side
    first: int
    last: int


@frozen
class FileDiff:
    """Both texts are as git would store them. A byte that is not UTF-8 stands as an escape, such as \\xe9."""

    path: str
    before: str = ""
    after: str = ""
    version: str = ""
    omitted: str | None = None  # a sentence that says why there are no texts
    unfolds: bool = False  # asking with `unfold` gives more
    patch: Patch | None = None  # the changed parts, of a file that is too large to show whole
    images: list[Side] = Factory(list)  # the sides that ReadImage can give
    remarks: list[str] = Factory(list)  # changes that the lines do not show, such as of the mode
    by_line: bool = False  # single lines of it can be staged
    notes: list[PlacedNote] = Factory(list)


@frozen
class ReadDiff(Request[FileDiff]):
    """Gives BAD_PATH or FILE_NOT_FOUND."""

    session: str
    subject: Subject
    unfold: bool = False


@frozen
class ImagePart:
    media_type: str
    data: bytes


@frozen
class ReadImage(Subscription[ImagePart]):
    """In parts, since an image may be larger than a frame."""

    session: str
    subject: Subject
    side: Side
