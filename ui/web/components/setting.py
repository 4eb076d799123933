"""One setting on a page: what it is for, its value, and why a new value was refused."""

from collections.abc import Awaitable, Callable

from ui.web.components.basics import Box, Button, Region, Sentence, Toast
from ui.web.components.browser import Browser
from ui.web.components.forms import Field, Form, Select

Save = Callable[[str], Awaitable[object]]


class SettingRow(Form):
    """A text, with a Save button once it is edited; or with `choices` a list, which saves at once.

    The browser keeps an unsaved text under the name `draft`.
    """

    def __init__(
        self,
        title: str,
        meaning: str,
        save: Save,
        *,
        draft: str,
        choices: dict[str, str] | None = None,
        placeholder: str = "",
        lines: int | None = None,
    ) -> None:
        async def save_and_say(text: str) -> None:
            await save(text)
            Browser.of_page().spend_draft(draft, text)
            Toast(f"Saved: {title}")

        super().__init__(lambda values: save_and_say(values["value"]), "setting-row", aria_label=title)
        self.choices = choices or {}
        self._control: Select | Field
        with self:
            with Box():
                Box("caption", title)
                Sentence("dim small", meaning)
            with Box("value"):
                with Box("line"):
                    if choices:
                        self._control = Select("value", save_and_say)
                    else:
                        self._control = Field("value", lines=lines, enter_submits=True, placeholder=placeholder)
                        self._control.set(spellcheck="false", draft=draft).classes("code")
                        self.button("Save", "primary save").set(aria_label=f"Save {title}")
                        Button(f"Undo the edit of {title}", self.revert, "save", icon="close")
                    self._control.set(aria_label=title)
                self.failures()
                self.remarks = Region("remarks small")

    def focus(self) -> None:
        self._control.tell("focus")

    def revert(self) -> None:
        """Drops what is unsaved."""
        if isinstance(self._control, Field):
            self._control.revert()
        self.clear_failure()
        self.focus()

    def show(self, value: str) -> None:
        if isinstance(self._control, Select):
            self._control.offer(self.choices, value)
        else:
            self._control.set(initial=value)
