"""What Mira remembers, in Settings."""

from functools import partial

from protocol.mira import MAX_PREFERENCE, Forget, ListPreferences, Preference, Remember
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Toast
from ui.web.components.browser import Browser
from ui.web.components.forms import Field, Form, Values
from ui.web.components.rows import Row, Rows
from ui.web.core_link import CoreLink
from ui.web.feed import Feed
from ui.web.spans import Span

DRAFT = "preference"


class Preferences(Box):
    def __init__(self, core: CoreLink) -> None:
        super().__init__("stack")
        self._core = core
        with self:
            self._feed = Feed(core)
            self._list = Rows("Remembered preferences", "leftovers wrapping-rows")
            with Form(self._add, "stack", aria_label="New preference") as form:
                with Box("line"):
                    field = Field("text", required=True, maxlength=MAX_PREFERENCE, aria_label="Preference")
                    field.set(placeholder="Such as: use Codex for the billing project", draft=DRAFT)
                    form.button("Remember", "")
                form.failures()

    def refresh(self, moment: object) -> None:
        """It reads them again at each new `moment`."""
        self._feed.follow((moment,), self._read)

    async def _read(self) -> None:
        def row(it: Preference) -> Row:
            return Row(
                it.id, [[Span(it.text)]], None, [Action("Forget", f"Forget: {it.text}", partial(self._forget, it))]
            )

        self._list.show(list(map(row, await self._core.call(ListPreferences()))))

    async def _remember(self, text: str) -> None:
        await self._core.call(Remember(text))
        await self._read()

    async def _add(self, values: Values) -> None:
        await self._remember(values["text"])
        Browser.of_page().spend_draft(DRAFT, values["text"])

    async def _forget(self, preference: Preference) -> None:
        await self._core.call(Forget(preference.id))
        Toast("Forgotten.", undo=partial(self._remember, preference.text))
        await self._read()
