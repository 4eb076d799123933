"""Something that the person can do, and a menu of such things."""

from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from ui.web.components.basics import Box, Handler, act


@frozen
class Action:
    label: str
    name: str  # for the palette, and for those who cannot see its place: it names the object too
    run: Handler
    look: Literal["button", "primary", "menu"] = "button"
    icon: str | None = None
    key: str | None = None  # with Alt, while its row has the focus


class Menu(Box, component="action_menu.js", dependencies=["arrows.js", "controls.js"]):
    def __init__(self, label: str, icon: str = "more") -> None:
        super().__init__(label=label, icon=icon)
        self._actions: dict[str, Action] = {}
        self.on("act", lambda event: self._act(event.args))

    def show(self, actions: Sequence[Action]) -> None:
        self._actions = {action.label: action for action in actions}
        self.set(actions=[{"label": label} for label in self._actions])

    def _act(self, label: str) -> None:
        if action := self._actions.get(label):
            act(action.run)
