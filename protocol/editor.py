"""A session's open files and their unsaved texts. The core keeps both, and every window shows the same."""

import hashlib
from typing import Literal

from attrs import field, frozen

from protocol.framing import MAX_FRAME
from protocol.messages import Request, Subscription

MAX_TEXT = MAX_FRAME  # bytes, both on disk and as UTF-8
UTF8 = "utf-8"
ENCODINGS = {
    UTF8: "UTF-8",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "cp1252": "Western (Windows 1252)",
    "iso8859-1": "Western (ISO 8859-1)",
    "iso8859-15": "Western (ISO 8859-15)",
    "mac-roman": "Western (Mac Roman)",
    "cp437": "DOS (CP 437)",
    "cp1250": "Central European (Windows 1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (Windows 1257)",
    "cp1251": "Cyrillic (Windows 1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows 1253)",
    "cp1254": "Turkish (Windows 1254)",
    "cp1255": "Hebrew (Windows 1255)",
    "cp1256": "Arabic (Windows 1256)",
    "cp874": "Thai (Windows 874)",
    "cp1258": "Vietnamese (Windows 1258)",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (EUC-KR)",
}

Source = Literal["editor", "disk", "head"]  # the first is the unsaved text if there is one, and else the disk's


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@frozen
class Origin:
    """The file as it was when a text was read from it."""

    version: str  # of its bytes; empty where there was no file
    digest: str  # of the text
    encoding: str = UTF8
    bom: bool = False
    newline: Literal["\n", "\r\n", "\r"] = "\n"  # its most common line end


@frozen
class Text:
    origin: Origin
    data: bytes = field(repr=False)  # UTF-8, with LF for every line end and no byte-order mark
    follows: str = ""  # names it, if it is an unsaved one


@frozen
class ReadText(Subscription[Text]):
    """One item, since only an item can be this large. By default in the encoding of its tab.

    Gives FILE_NOT_FOUND, NOT_A_FILE, TEXT_TOO_LARGE, BINARY_FILE, WRONG_ENCODING or NOT_COMMITTED.
    """

    session: str
    path: str
    source: Source = "editor"
    encoding: str | None = None


@frozen
class Tab:
    path: str
    encoding: str
    fleeting: bool  # it was only looked at, and the next such file takes its place
    unsaved: bool
    writer: str  # of the unsaved text
    revision: int
    version: str  # of the file that the unsaved text began from
    problem: str | None  # why it was not saved
    contested: bool = False  # another window has typed a different text, which is kept beside this one


@frozen
class Editor:
    tabs: list[Tab]
    active: str | None


@frozen
class ShowEditor(Request[Editor]):
    session: str


@frozen
class WatchEditor(Subscription[Editor]):
    session: str


@frozen
class OpenTab(Request[Editor]):
    """Another `encoding` for a file with an unsaved text gives UNSAVED_TEXT."""

    session: str
    path: str
    fleeting: bool = False
    encoding: str | None = None


@frozen
class CloseTabs(Request[Editor]):
    """One with an unsaved text gives UNSAVED_TEXT."""

    session: str
    paths: list[str]


@frozen
class KeepText(Request[None]):
    """What the person has typed. It is unsaved unless it is the text of its origin.

    An editor names itself anew, as `writer`, whenever it takes a Text, and hands back its `origin` and `follows`.
    A text that does not stem from the unsaved one which the core has replaces nothing, and contests that one.
    """

    session: str
    path: str
    writer: str
    origin: Origin
    data: bytes = field(repr=False)
    follows: str = ""
    revision: int = 1  # grows with its writer's edits


Verb = Literal["save", "keep", "drop", "restore", "swap", "dismiss"]


@frozen
class SettleText(Request[Editor]):
    """What becomes of an unsaved text.

    save      writes it. Gives CHANGED_ON_DISK if the file is no longer its origin, or UNENCODABLE
    keep      makes `version`, which the person has seen on disk, its origin
    drop      lets the disk's text take its place
    restore   brings back one that was dropped
    swap      changes places with the text that contests it
    dismiss   drops that other text
    """

    session: str
    path: str
    verb: Verb
    version: str = ""
