"""A form's `target`: one that is known or any that is typed, and how the way there goes."""

from collections.abc import Callable
from contextlib import suppress
from typing import Self

from protocol.errors import IcodeError
from protocol.targets import LOCAL, ConnectTarget, ListTargets, TargetInfo
from ui.web.components.basics import Box, Region
from ui.web.components.forms import Field, labelled
from ui.web.core_link import CoreLink


class TargetChoice(Box):
    def __init__(self, core: CoreLink, on_change: Callable[[str], object] = lambda _: None) -> None:
        super().__init__("labelled")
        self._core = core
        with self:
            self._known = Region(tag="datalist")
            with labelled("Target"):
                self._field = Field("target", list=self._known.html_id, spellcheck="false")
                self._field.set(placeholder="This machine, or wsl:DISTRO or ssh:HOST")
            self._step = Box("dim small", role="status")
        self._field.on(
            "change",
            lambda event: self.start_instead(lambda: on_change(event.args)),
            js_handler="(e) => emit(e.target.value)",
        )
        self.start(self._offer)

    def focused(self) -> Self:
        self._field.set(autofocus=True)
        return self

    async def connect(self, typed: str) -> str:
        """Gives the target's name."""
        name = typed.strip() or LOCAL
        try:
            await self._core.subscribe(ConnectTarget(name), self._tell)
        except IcodeError:
            self._step.set_text("")
            raise
        return name

    def _tell(self, step: TargetInfo) -> None:
        self._step.set_text("" if step.name == LOCAL else step.detail + "…" * (step.state == "connecting"))

    async def _offer(self) -> None:
        with suppress(IcodeError):  # any can still be typed
            names = [target.name for target in await self._core.call(ListTargets())]
            self._known.show(names, lambda all: [Box(tag="option", value=name) for name in all])
