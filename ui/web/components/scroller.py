"""An area that takes the focus, so that the keyboard can scroll it."""

from ui.web.components.basics import Box


class Scroller(Box, component="scroller.js"):
    def focus(self) -> None:
        self.tell("focus")
