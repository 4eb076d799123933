"""A tree of rows of one height, of which the browser holds only those in view."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ui.web.components.basics import Box, act
from ui.web.spans import in_order


class Node(NamedTuple):
    key: str
    level: int
    name: str  # of the object, which its buttons name after their verb
    title: str
    cells: Sequence[tuple[str, str]]  # each a text and its CSS classes
    expanded: bool | None = None
    verbs: Sequence[str] = ()  # each has an icon of that name
    style: str = ""  # the arrows open a row whose first class is `file`


class Tree(Box, component="tree.js"):
    """Enter and a double click `open` a row, and then emit `enter`."""

    def __init__(self, label: str, open: Callable[[str], object], do: Callable[[str, str], object]) -> None:
        super().__init__("tree", label=label)
        self._selected: str | None = None
        self.on("open", lambda event: act(lambda: open(event.args)))
        self.on("act", lambda event: act(lambda: do(*event.args)))

    def show(self, nodes: Sequence[Node]) -> None:
        """Those that are not folded away, in order."""
        shown = [(*node[:4], [(in_order(text), style) for text, style in node.cells], *node[5:]) for node in nodes]
        self.set(json=json.dumps(shown, separators=(",", ":")))

    def select(self, key: str | None, *, reveal: bool) -> None:
        if key != self._selected or reveal:
            self._selected = key
            self.tell("select", key, reveal)

    def focus(self) -> None:
        self.tell("focus")
