"""A row of tabs. Their panels are the caller's."""

from collections.abc import Callable, Mapping, Sequence

from protocol.messages import to_json
from ui.web.components.basics import Box, act
from ui.web.spans import Span


class Tabs(Box, component="tab_list.js", dependencies=["arrows.js", "phrase.js"]):
    """Emits `keep` for a double click, and `close`, for which a `closable` one shows a cross."""

    def __init__(self, label: str, choose: Callable[[str], object]) -> None:
        super().__init__("tabs", aria_label=label)
        self.on("choose", lambda event: act(lambda: choose(event.args)))

    def show(
        self, tabs: Mapping[str, Sequence[Span]], chosen: Sequence[str], titles: Mapping[str, str] | None = None
    ) -> None:
        shown = [{"key": key, "spans": to_json(list(it)), "title": (titles or {}).get(key)} for key, it in tabs.items()]
        self.set(tabs=shown, chosen=list(chosen))
