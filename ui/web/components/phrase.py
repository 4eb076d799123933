"""Spans on the page."""

from collections.abc import Sequence

from protocol.messages import to_json
from ui.web.components.basics import Box
from ui.web.spans import Span


class Phrase(Box, component="phrase.js"):
    def show(self, spans: Sequence[Span]) -> None:
        self.set(spans=to_json(list(spans)))
