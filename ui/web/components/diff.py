"""Two versions of a file in Monaco, which loads when the first one is shown."""

from protocol.changes import FileDiff
from ui.web.components.basics import Box


class Diff(Box, component="diff.js", dependencies=["bundle.js"], esm={"icode-static": "../static"}):
    def show(self, diff: FileDiff) -> None:
        """A newer version of the file on show keeps the scroll position and the selection."""
        self.set(path=diff.path, before=diff.before, after=diff.after)
