"""The two sides of a changed image."""

from base64 import b64encode
from functools import partial

from protocol.changes import ImagePart, ReadImage, Side, Subject
from protocol.errors import IcodeError
from protocol.messages import Subscription
from ui.web.components.basics import Box, failure
from ui.web.core_link import CoreLink
from ui.web.review.live import Live


class Images(Box):
    def __init__(self, live: Live, subject: Subject, sides: list[Side]) -> None:
        super().__init__("images", tabindex=0, role="group", aria_label=f"Images of {subject.path}")
        self._core = live.core
        with self:
            for side in sides:
                self.start(partial(self._load, Box(side, tag="figure"), ReadImage(live.session.id, subject, side)))

    async def _load(self, figure: Box, request: ReadImage) -> None:
        try:
            source, size = await fetch_image(self._core, request)
        except IcodeError as error:
            with figure:
                failure(error)
            return
        with figure:
            Box("dim small", f"{request.side.capitalize()} · {size:,} bytes", tag="figcaption")
            Box(tag="img", src=source, alt=f"{request.subject.path}, {request.side}")


async def fetch_image(core: CoreLink, request: Subscription[ImagePart]) -> tuple[str, int]:
    """Its data URL, and its size in bytes."""
    parts: list[ImagePart] = []
    await core.subscribe(request, parts.append)
    data = b"".join(part.data for part in parts)
    return f"data:{parts[0].media_type if parts else ''};base64,{b64encode(data).decode()}", len(data)
