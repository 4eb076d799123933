"""Three columns whose outer widths the person sets and the browser remembers. In a narrow window they are tabs."""

from typing import Literal

from ui.web.components.basics import Box


class Columns(Box, component="columns.js"):
    def __init__(self, left: str, middle: str, right: str) -> None:
        super().__init__("columns", labels={"left": left, "middle": middle, "right": right})
        self.left = self.add_slot("left")
        self.middle = self.add_slot("middle")
        self.right = self.add_slot("right")

    def reveal(self, column: Literal["left", "middle", "right"]) -> None:
        self.tell("reveal", column)
