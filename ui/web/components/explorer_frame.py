"""What goes around a tree of files."""

from collections.abc import Sequence

from ui.web.components.basics import Box


class ExplorerFrame(Box, component="explorer_frame.js", dependencies=["arrows.js"]):
    """Emits `act` with a row's key and a label, `move` with two keys, and `hover` for a folder that a drag rests on.

    None is the key of the space around the rows, whose menu has only the labels `of_all`.
    """

    def __init__(self, of_all: Sequence[str], of_rows: Sequence[str]) -> None:
        super().__init__("fill explorer", of_all=list(of_all), of_rows=list(of_rows))
