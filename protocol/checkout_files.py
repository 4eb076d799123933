"""What the core asks of a target about files. `protocol.files` and `protocol.editor` say more."""

from attrs import field, frozen

from protocol.changes import ImagePart
from protocol.checkout import Checkout
from protocol.editor import Origin, Text
from protocol.files import Blame, Change, Changed, Deleted, FileHistory, Folder, Found, Hit, Hits, OnDisk, Query
from protocol.messages import Request, Subscription
from protocol.source_control import LoggedCommit


@frozen
class CheckoutFolder(Request[Folder]):
    checkout: Checkout
    path: str


@frozen
class WatchCheckoutFiles(Subscription[Folder | OnDisk]):
    checkout: Checkout
    folders: list[str]
    files: list[str]


@frozen
class CheckPath(Request[None]):
    """Gives BAD_PATH or nothing."""

    checkout: Checkout
    path: str


@frozen
class CheckoutText(Subscription[Text]):
    checkout: Checkout
    path: str
    encoding: str
    at_head: bool = False


@frozen
class WriteText(Request[Origin]):
    checkout: Checkout
    path: str
    origin: Origin
    data: bytes = field(repr=False)


@frozen
class CheckoutPicture(Subscription[ImagePart]):
    checkout: Checkout
    path: str


@frozen
class FindInCheckout(Request[Found]):
    checkout: Checkout
    query: str
    recent: list[str]  # the latest first
    afresh: bool


@frozen
class SearchCheckout(Subscription[Hits]):
    checkout: Checkout
    query: Query


@frozen
class CheckoutBlame(Request[Blame]):
    checkout: Checkout
    path: str


@frozen
class CheckoutFileHistory(Request[FileHistory]):
    checkout: Checkout
    path: str


@frozen
class ChangeCheckout(Request[Changed]):
    checkout: Checkout
    change: Change
    trash: str


@frozen
class CheckoutDeleted(Request[list[Deleted]]):
    checkout: Checkout
    trash: str


@frozen
class Committed:
    """A repository as new work would find it. What is uncommitted or ignored, such as a .env, is not part of that."""

    repository: str
    base: str | None


@frozen
class Summary:
    branch: str | None
    commits: list[LoggedCommit]  # the latest
    names: list[str]  # in the top folder


@frozen
class Summarise(Request[Summary]):
    of: Committed


@frozen
class ReadCommitted(Request[str]):
    """The start of a file's text, or the names in a folder. Gives FILE_NOT_FOUND or BINARY_FILE."""

    of: Committed
    path: str


@frozen
class SearchCommitted(Request[list[Hit]]):
    of: Committed
    query: Query
    limit: int
