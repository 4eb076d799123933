"""An image that the person pastes or drops into a terminal. It is stored on the target, and its path is typed."""

from attrs import field, frozen

from protocol.messages import Request

MAX_IMAGE = 20 * 1024 * 1024


@frozen
class ImagePart:
    """From the page, in order: an image can be larger than a frame."""

    offset: int
    total: int
    data: bytes = field(repr=False)


@frozen
class ImageStored:
    """To the page, once for each image: where it is, or else why it was refused."""

    path: str | None = None
    problem: str | None = None


@frozen
class StoreImage(Request[str]):
    """Begins a new image on the target, or adds to the one that has this path. Returns its path."""

    data: bytes = field(repr=False)
    path: str | None = None
