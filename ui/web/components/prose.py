"""Markdown on the page."""

import json

from ui.web.components.basics import Box
from ui.web.prose import Node


class Prose(Box, component="prose.js"):
    """Emits `path` for a link to a file. `pictures` gives a data URL for the path of each image that may show."""

    def __init__(self, classes: str = "") -> None:
        super().__init__(f"prose {classes}")

    def show(self, nodes: list[Node]) -> None:
        self.set(json=json.dumps(nodes))
