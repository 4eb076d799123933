"""A checkout's files: browsing, finding, searching and rearranging them. `protocol.editor` has their texts.

Paths are relative to the checkout. One that leads out of it or into .git, by whatever way, gives BAD_PATH.
"""

from datetime import datetime
from typing import Literal

from attrs import Factory, frozen

from protocol.changes import ImagePart
from protocol.messages import Request, Subscription
from protocol.source_control import LoggedCommit

MAX_ENTRIES = 10_000  # of one folder
MAX_WATCHED = 1000
MAX_QUERY = 1000  # characters
MAX_HITS = 2000  # lines


@frozen
class Entry:
    name: str
    folder: bool
    link: bool = False
    ignored: bool = False


@frozen
class Folder:
    path: str
    entries: list[Entry]  # folders first
    unlisted: int = 0
    problem: str | None = None  # why it cannot be read


@frozen
class ListFolder(Request[Folder]):
    session: str
    path: str = ""


@frozen
class OnDisk:
    path: str
    version: str  # empty where there is no file


@frozen
class WatchFiles(Subscription[Folder | OnDisk]):
    """Each of them now, and again whenever it changes. Ignored ones too."""

    session: str
    folders: list[str]
    files: list[str]


@frozen
class ReadPicture(Subscription[ImagePart]):
    """Gives NO_IMAGE."""

    session: str
    path: str


@frozen
class Found:
    paths: list[str]  # the best first
    line: int | None = None  # of a query such as app.py:12:5
    column: int | None = None
    certain: bool = False  # the query is the first one's path, or the end of no other


@frozen
class FindFiles(Request[Found]):
    """By some letters of their paths, those that were opened lately first. Without `afresh` the list may be old."""

    session: str
    query: str
    afresh: bool = True


@frozen
class Query:
    text: str
    case: bool = False
    word: bool = False
    regex: bool = False
    include: str = ""  # globs with commas between them
    exclude: str = ""


@frozen
class Hit:
    path: str
    line: int
    column: int  # of its first match, in characters from 1
    parts: list[str]  # an excerpt of the line, in which every second part is a match


@frozen
class Hits:
    hits: list[Hit]
    truncated: bool = False  # there are more than MAX_HITS, and the search ends here


@frozen
class SearchFiles(Subscription[Hits]):
    """In the text files on disk that git does not ignore. Gives BAD_PATTERN."""

    session: str
    query: Query


@frozen
class Blamed:
    first: int
    count: int
    commit: str


@frozen
class Blame:
    lines: list[Blamed]  # of the file at HEAD, in order
    commits: list[LoggedCommit]


@frozen
class ReadBlame(Request[Blame]):
    """Gives NOT_COMMITTED."""

    session: str
    path: str


@frozen
class Revision:
    commit: LoggedCommit
    path: str  # the file's name after that commit
    old_path: str | None = None


@frozen
class FileHistory:
    revisions: list[Revision]  # the newest first
    more: bool


@frozen
class ReadFileHistory(Request[FileHistory]):
    session: str
    path: str


@frozen
class Change:
    """It never replaces anything: that gives IN_THE_WAY. Without `to`, a copy gets a free name beside its original."""

    verb: Literal["create", "create_folder", "move", "copy", "delete", "restore"]
    path: str
    to: str = ""  # for `restore`, the bin of the trash that holds it
    tidy: list[str] = Factory(list)  # folders to remove afterwards, if they are empty


@frozen
class Changed:
    summary: str
    path: str | None  # where the result is, unless that is the trash
    undo: Change


@frozen
class ChangeFiles(Request[Changed]):
    session: str
    change: Change


@frozen
class UndoChange(Request[Changed]):
    """By default the last one. Gives NOTHING_TO_UNDO."""

    session: str
    undo: Change | None = None


@frozen
class Deleted:
    at: datetime
    restore: Change


@frozen
class ListDeleted(Request[list[Deleted]]):
    """The last 200 that the explorer has moved to the trash, the latest first."""

    session: str
