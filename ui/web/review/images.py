"""The two sides of a changed image."""

from base64 import b64encode
from functools import partial

from protocol.changes import ImagePart, ReadImage, Side, Subject
from protocol.errors import IcodeError
from ui.web.components.basics import Box, failure
from ui.web.review.live import Live


class Images(Box):
    def __init__(self, live: Live, subject: Subject, sides: list[Side]) -> None:
        super().__init__("images", tabindex=0, role="group", aria_label=f"Images of {subject.path}")
        self._core = live.core
        with self:
            for side in sides:
                self.start(partial(self._load, Box(side, tag="figure"), ReadImage(live.session.id, subject, side)))

    async def _load(self, figure: Box, request: ReadImage) -> None:
        parts: list[ImagePart] = []
        try:
            await self._core.subscribe(request, parts.append)
        except IcodeError as error:
            with figure:
                failure(error)
            return
        data = b"".join(part.data for part in parts)
        with figure:
            Box("dim small", f"{request.side.capitalize()} · {len(data):,} bytes", tag="figcaption")
            for part in parts[:1]:
                source = f"data:{part.media_type};base64,{b64encode(data).decode()}"
                Box(tag="img", src=source, alt=f"{request.subject.path}, {request.side}")
