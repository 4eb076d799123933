"""Forms. What the person types stays in the browser until it is submitted, so no update can disturb it."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from protocol.errors import IcodeError
from ui.web.components.basics import Box, Button, Handler, Region, act, failure, finish
from ui.web.components.browser import Browser

Values = dict[str, str]


class Form(Box):
    """Submits its named fields, one request at a time. A refusal appears at `failures()`."""

    def __init__(self, submit: Callable[[Values], Awaitable[object]], classes: str = "", **attributes: Any) -> None:
        super().__init__(classes, tag="form", **attributes)
        self._submit = submit
        on_values(self, "submit.prevent", self._take)

    def failures(self) -> None:
        self._failures = Region("failures")

    def button(self, label: str, classes: str = "primary") -> Button:
        self._button = Button(label, None, classes)
        return self._button

    def clear_failure(self) -> None:
        self._failures.show(None, failure)

    def show_failure(self, error: IcodeError) -> None:
        self._failures.show(error, failure)

    def _take(self, values: Values) -> None:
        if not self._button.obstacle and not self._button.props.get("aria-busy"):
            self._button.set(aria_busy="true")
            act(lambda: self._send(values))

    async def _send(self, values: Values) -> None:
        self.clear_failure()
        try:
            await self._submit(values)
        except IcodeError as error:
            if self.is_deleted:
                raise
            self.show_failure(error)
        finally:
            self._button.set(aria_busy=None)


class Field(Box, component="field.js"):
    """A text field. With `lines` it grows, and Ctrl/Cmd+Enter submits, or Enter too with `enter_submits`.

    With a `draft` name the browser keeps the text across views and reloads, and a new `initial` does not replace
    it. With `stem`, a path's name is selected without its extension.
    """

    def __init__(self, name: str, **attributes: Any) -> None:
        super().__init__("field", name=name, **attributes)

    def focus(self) -> None:
        self.tell("focus")

    async def value(self) -> str:
        return str(await self.run_method("value", timeout=60))

    def fill(self, text: str) -> None:
        self.tell("fill", text)

    def revert(self) -> None:
        self.tell("revert")


class Option(NamedTuple):
    text: str
    hint: str
    choose: Handler = lambda: None


class Picker(Box, component="picker.js"):
    """A field above a list of suggestions. Without `enter`, choosing one completes the text.

    A click chooses the option that was under the pointer. Enter may come before the list has caught up, so `enter` gets
    the text and a place. Either way, keys are held until the choice has been carried out.
    """

    def __init__(
        self,
        label: str,
        suggest: Callable[[str], object],
        enter: Callable[[str, int], object] | None = None,
        **attributes: Any,
    ) -> None:
        super().__init__("picker", label=label, completes=enter is None, **attributes)
        self._listings: list[Sequence[Option]] = []
        self.on("typed", lambda event: self.start(lambda: suggest(event.args)))
        if enter:
            self.on("entered", lambda event: act(partial(self._choose, enter, *event.args)))
            self.on("clicked", lambda event: act(partial(self._choose, self._click, *event.args)))

    def show(self, options: Sequence[Option]) -> None:
        self.set(options=[{"text": each.text, "hint": each.hint} for each in options], listing=len(self._listings))
        self._listings.append(options)

    def _click(self, listing: int, index: int) -> object:
        return self._listings[listing][index].choose()

    async def _choose(self, how: Callable[..., object], hold: int, *arguments: object) -> None:
        browser = Browser.of_page()
        try:
            await finish(partial(how, *arguments))
        finally:
            browser.release_keys(hold)


class Select(Region):
    def __init__(self, name: str, on_change: Callable[[str], object] | None = None) -> None:
        super().__init__("field", tag="select", name=name)
        if on_change:
            self.on(
                "change", lambda event: act(lambda: on_change(event.args)), js_handler="(e) => emit(e.target.value)"
            )

    def offer(self, options: dict[str, str], chosen: str) -> None:
        """`options` gives the text for each value."""

        def build(_: object) -> None:
            for value, text in options.items():
                Box("", text, tag="option", value=value, selected=value == chosen)

        self.show((options, chosen), build)


def labelled(label: str) -> Box:
    with Box("labelled", tag="label") as box:
        Box("caption", label, tag="span")
    return box


def checkbox(name: str, label: str, *, checked: bool = False) -> None:
    with Box("line", tag="label"):
        Box(tag="input", type="checkbox", name=name, checked=checked)
        Box("", label, tag="span")


def filled_in(values: Values, *names: str) -> dict[str, str | None]:
    """None for a field that is blank or disabled."""
    return {name: values.get(name, "").strip() or None for name in names}


def ticked(values: Values, group: str) -> list[str]:
    """Of the checkboxes named GROUP:KEY, the keys."""
    return [name.removeprefix(f"{group}:") for name in values if name.startswith(f"{group}:")]


def on_values(part: Box, event: str, take: Callable[[Values], object], throttle: float = 0) -> None:
    """For an event in a form, or in a part of one."""
    part.on(
        event,
        lambda sent: take(sent.args),
        throttle=throttle,
        js_handler="(event) => emit(Object.fromEntries(new FormData(event.target.closest('form'))))",
    )
