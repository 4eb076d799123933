"""What the core asks of a target about files. `protocol.files` and `protocol.editor` say more."""

from attrs import field, frozen

from protocol.changes import ImagePart
from protocol.checkout import Checkout
from protocol.editor import Origin, Text
from protocol.files import Blame, Change, Changed, FileHistory, Folder, Found, Hits, OnDisk, Query
from protocol.messages import Request, Subscription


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
