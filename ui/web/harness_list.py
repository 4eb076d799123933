"""The harnesses with their versions, and what to do about one that is missing or did not answer."""

from collections.abc import Callable

from protocol.errors import IcodeError
from protocol.harnesses import HarnessInfo, ListHarnesses
from protocol.targets import LOCAL
from ui.web.components.basics import Box, Button, Region, Sentence, failure
from ui.web.components.phrase import Phrase
from ui.web.core_link import CoreLink
from ui.web.wording import general as wording
from ui.words.sessions import harness_look


def takes_tasks(harness: HarnessInfo) -> bool:
    return harness.agent and harness.takes_prompt


class HarnessList(Box):
    """With `on_choice` its rows are the radio buttons of a form's `harness`."""

    def __init__(
        self,
        core: CoreLink,
        caption: str,
        *,
        target: str = LOCAL,
        on_load: Callable[[list[HarnessInfo]], object] | None = None,
        on_choice: Callable[[HarnessInfo | None], object] | None = None,
        chosen: str | None = None,
        only: Callable[[HarnessInfo], bool] = lambda _: True,
    ) -> None:
        super().__init__("harnesses", role="radiogroup" if on_choice else "group", aria_label=caption)
        self._core = core
        self._target = target
        self._on_load = on_load
        self._on_choice = on_choice
        self._chosen = chosen
        self._only = only
        with self:
            with Box("line"):
                Box("caption grow", caption)
                self._again = Button("Check again", lambda: self.load(refresh=True), "quiet")
            with Region("listing") as self._listing:
                Box("harness dim", "Looking for agents…")
        self.start_instead(self.load)

    def look_on(self, target: str) -> None:
        if target != self._target:
            self._target = target
            self.start_instead(self.load)

    async def load(self, *, refresh: bool = False) -> None:
        try:
            harnesses = list(filter(self._only, await self._core.call(ListHarnesses(self._target, refresh))))
        except IcodeError as error:
            self._listing.show(error, failure)
            self._choose(None)
            return
        ready = [harness for harness in harnesses if harness.status == "available"]
        self._choose(max(ready, key=lambda harness: (harness.name == self._chosen, harness.default), default=None))
        self._again.set_text("Retry" if any(harness.status == "failed" for harness in harnesses) else "Check again")
        self._listing.show(harnesses, self._list)
        if self._on_load:
            self._on_load(harnesses)

    def _choose(self, harness: HarnessInfo | None) -> None:
        if self._on_choice:
            self._chosen = harness.name if harness else None
            self._on_choice(harness)

    def _list(self, harnesses: list[HarnessInfo]) -> None:
        for harness in harnesses:
            self._row(harness)

    def _row(self, harness: HarnessInfo) -> None:
        with Box("harness", tag="label" if self._on_choice else "div"):
            if self._on_choice:
                radio = Box(tag="input", type="radio", name="harness", value=harness.name)
                radio.set(checked=harness.name == self._chosen, disabled=harness.status != "available")
                radio.on("change", lambda: self._choose(harness), [])
            Box("title cut", harness.title, tag="span")
            Phrase("state cut").show([wording.span_of(harness_look(harness))])
            if harness.status == "missing" and harness.install:
                Box("advice install", harness.install, tag="code")
            else:
                Sentence("advice dim", harness.problem or ("" if self._on_choice else harness.path or ""), tag="span")
