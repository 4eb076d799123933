"""What the core asks of a target for source control. Each has a twin that names a session and says more."""

from attrs import frozen

from protocol.changes import BASE, Changes, FileDiff, ImagePart, Patch, Scope, Side, Subject
from protocol.checkout import Checkout
from protocol.messages import Request, Subscription
from protocol.notes import Anchor
from protocol.source_control import Commit, Conflict, History, Page, Status, Taking
from protocol.steps import Move, Outcome, Step, Strategy


@frozen
class CheckoutStatus(Request[Status]):
    checkout: Checkout


@frozen
class WatchCheckout(Subscription[Status]):
    checkout: Checkout


@frozen
class CheckoutChanges(Request[Changes]):
    checkout: Checkout
    scope: Scope = BASE


@frozen
class CheckoutPatch(Request[Patch]):
    checkout: Checkout
    scope: Scope = BASE


@frozen
class CheckoutDiff(Request[FileDiff]):
    checkout: Checkout
    subject: Subject
    unfold: bool = False


@frozen
class CheckoutImage(Subscription[ImagePart]):
    checkout: Checkout
    subject: Subject
    side: Side


@frozen
class CheckoutHistory(Request[History]):
    checkout: Checkout
    page: Page


@frozen
class CheckoutMessage(Request[str]):
    checkout: Checkout
    commit: str


@frozen
class CheckoutConflict(Request[Conflict]):
    checkout: Checkout
    path: str


@frozen
class FindLines(Request[list[int | None]]):
    """For each anchor, the first of its lines in the file on disk, if they are there."""

    checkout: Checkout
    anchors: list[Anchor]


@frozen
class KeepReviewed(Request[None]):
    checkout: Checkout


@frozen
class CommitCheckout(Request[Commit]):
    checkout: Checkout
    message: str
    taking: Taking = "staged"
    amend: bool = False


@frozen
class FetchForMove(Request[None]):
    """Before its CheckoutStep. It may take long, and a turn may begin meanwhile."""

    checkout: Checkout
    move: Move


@frozen
class CheckoutStep(Request[Outcome]):
    checkout: Checkout
    step: Step
    trash: str
    strategy: Strategy = "merge"  # where neither the step nor the user's git config says
