"""A row of tabs. Their panels are the caller's."""

from collections.abc import Callable, Mapping, Sequence

from protocol.messages import to_json
from ui.web.components.basics import Box, act
from ui.web.spans import Span


class Tabs(Box, component="tab_list.js", dependencies=["arrows.js", "phrase.js"]):
    def __init__(self, label: str, choose: Callable[[str], object]) -> None:
        super().__init__("tabs", aria_label=label)
        self.on("choose", lambda event: act(lambda: choose(event.args)))

    def show(self, tabs: Mapping[str, Sequence[Span]], chosen: Sequence[str]) -> None:
        self.set(tabs=[{"key": key, "spans": to_json(list(spans))} for key, spans in tabs.items()], chosen=list(chosen))
