"""The three-way merge editor. The browser keeps an unfinished result across reloads."""

from collections.abc import Callable

from protocol.source_control import Conflict
from ui.web.components.basics import Box, act
from ui.web.components.diff import MONACO


class Merge(Box, component="merge.js", dependencies=["bundle.js", "editors.js"], esm=MONACO):
    def __init__(self, draft: str, resolve: Callable[[str, str], object]) -> None:
        """`resolve` gets the result, and the version of the conflict that it was made from."""
        super().__init__("fill merge", draft=draft)
        parts: list[str] = []

        def finish(version: str) -> None:
            text = "".join(parts)
            parts.clear()
            act(lambda: resolve(text, version))

        self.on("part", lambda event: parts.append(event.args))
        self.on("resolve", lambda event: finish(event.args))

    def show(self, conflict: Conflict, ours: str, theirs: str) -> None:
        texts = {"base": conflict.base, "ours": conflict.ours, "theirs": conflict.theirs, "result": conflict.result}
        labels = {"base": "where both began", "ours": ours, "theirs": theirs}
        self.set(path=conflict.path, version=conflict.version, texts=texts, labels=labels)
