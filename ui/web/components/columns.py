"""Three columns whose outer widths the person sets and the browser remembers. In a narrow window they are tabs."""

from typing import Literal

from ui.web.commands import Command, on_key
from ui.web.components.basics import Box, Handler

Column = Literal["left", "middle", "right"]


class Columns(Box, component="columns.js"):
    def __init__(self, left: str, middle: str, right: str, *, memory: str, usual: tuple[int, int]) -> None:
        """`usual` has the widths of the left and the right, in percent."""
        super().__init__("columns", labels={"left": left, "middle": middle, "right": right}, memory=memory)
        self.set(usual={"left": usual[0], "right": usual[1]})
        self.left = self.add_slot("left")
        self.middle = self.add_slot("middle")
        self.right = self.add_slot("right")

    def reveal(self, column: Column) -> None:
        self.tell("reveal", column)

    def on_key(self, key: str, column: Column, then: Handler) -> Command:
        """A command that first brings its column into view."""

        def run() -> object:
            self.reveal(column)
            return then()

        return on_key(key, run)
