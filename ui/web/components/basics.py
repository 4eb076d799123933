"""Plain HTML elements, and the way in which the person's actions run.

Text and attributes travel as data, never inside a template, so no name or message can become markup.
"""

import asyncio
import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self, TypeVar

from nicegui import background_tasks, ui

from protocol.errors import IcodeError
from ui.web.spans import in_order, with_code
from ui.words.basics import count

T = TypeVar("T")
Handler = Callable[[], object]  # it may be async

TOAST_SECONDS, UNDO_SECONDS = 8, 30


class Box(ui.element):
    """An element. Keyword arguments are its attributes, with `_` for `-`; None leaves one out."""

    def __init__(self, classes: str = "", text: str | None = None, *, tag: str | None = None, **attributes: Any):
        super().__init__(tag)
        self._text = legible(text and in_order(text))
        self._tasks: set[asyncio.Task[None]] = set()
        self._replaceable: asyncio.Task[None] | None = None
        self.classes(classes)
        self.set(**attributes)

    def set(self, **attributes: Any) -> Self:
        for name, value in attributes.items():
            name, value = name.rstrip("_").replace("_", "-"), legible(value)
            if self.props.get(name) != value:
                self.props.set_optional(name, value)
        return self

    def set_text(self, text: str) -> None:
        if (text := legible(in_order(text))) != self._text:
            self._text = text
            self.update()

    def start(self, work: Handler) -> asyncio.Task[None]:
        """Like `act`, for work that ends with this element."""
        with self.client:
            task = act(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def start_instead(self, work: Handler) -> None:
        """Like `start`, but it first cancels what was last started this way, whose answer would be out of date."""
        if self._replaceable:
            self._replaceable.cancel()
        self._replaceable = self.start(work)

    def tell(self, method: str, *arguments: object) -> None:
        if not self.is_deleted:
            self.run_method(method, *map(legible, arguments))

    def update(self) -> None:
        if not self.is_deleted:  # an answer may come after the person has moved on
            super().update()

    def _handle_delete(self) -> None:
        for task in self._tasks:
            task.cancel()
        super()._handle_delete()


class Region(Box):
    """A small part that is built anew only when its data changes, and so keeps focus and selection otherwise."""

    _shown: object = object()

    def show(self, data: T, build: Callable[[T], object]) -> None:
        if data != self._shown and not self.is_deleted:
            self._shown = data
            with self.clear():
                build(data)


class Sentence(Region):
    """One of iCode's own, such as an error or a remedy: what it has between backticks is shown as code."""

    def __init__(self, classes: str = "", text: str = "", **attributes: Any) -> None:
        super().__init__(classes, **attributes)
        self.set_text(text)

    def set_text(self, text: str) -> None:
        spans = with_code(text)
        coded = spans if any(span.is_code for span in spans) else []
        super().set_text("" if coded else text)
        self.show(
            coded, lambda _: [Box(span.style, span.text, tag="code" if span.is_code else "span") for span in coded]
        )


class Button(Box):
    """Without a handler it submits its form. With an icon, the label is only its accessible name."""

    def __init__(self, label: str, handler: Handler | None = None, classes: str = "", *, icon: str | None = None):
        super().__init__(f"button {classes}", None if icon else label, tag="button")
        self.set(type="button" if handler else "submit")
        self.obstacle: str | None = None
        self._handler = handler
        if icon:
            self.set(aria_label=label, title=label, data_icon=icon).classes("quiet square")
        if handler:
            self.on("click", lambda: self._press(), [])

    def block(self, obstacle: str | None) -> None:
        """Disables it and says why. It stays focusable, so that the keyboard neither loses its place nor the reason."""
        self.obstacle = obstacle
        self.set(aria_disabled="true" if obstacle else None, title=obstacle or self.props.get("aria-label"))

    def _press(self) -> None:
        if self._handler and not self.obstacle and not self.props.get("aria-busy"):
            self.set(aria_busy="true")
            act(self._handler).add_done_callback(lambda _: self.set(aria_busy=None))


class Badge(Box):
    def __init__(self, noun: str) -> None:
        super().__init__("count", tag="span", role="img")
        self._noun = noun

    def show(self, number: int) -> None:
        self.set(aria_label=count(number, self._noun)).set_visibility(number > 0)
        self.set_text(str(number) if number < 100 else "99+")


class Toast(Box):
    """A passing word at the foot of the window, in place of the last one. A bad or `lasting` one does not fade."""

    def __init__(self, text: str, *, tone: str = "", undo: Handler | None = None, lasting: bool = False) -> None:
        with ui.context.client:
            if earlier := Toast.on_show():
                earlier.delete()
            super().__init__(f"toast {tone}", role="alert" if tone == "bad" else "status")
        self.undo = partial(self._undo, undo) if undo else None
        with self:
            Sentence("grow", text)
            if self.undo:
                Button("Undo", self.undo).set(title="Undo  Z")
            Button("Dismiss", self.delete, icon="close")
        if tone != "bad" and not lasting:
            self.start(partial(self._fade, UNDO_SECONDS if undo else TOAST_SECONDS))

    @staticmethod
    def on_show() -> "Toast | None":
        return next((child for child in ui.context.client.content if isinstance(child, Toast)), None)

    def _undo(self, undo: Handler) -> None:
        act(undo)
        self.delete()

    async def _fade(self, seconds: int) -> None:
        await asyncio.sleep(seconds)
        self.delete()


def legible(value: Any) -> Any:
    """NiceGUI cannot send the lone surrogates that stand for the bytes of a name which is not UTF-8."""
    match value:
        case str() if not value.isascii():
            return value.encode(errors="backslashreplace").decode()
        case list():
            return list(map(legible, value))
        case dict():
            return {key: legible(each) for key, each in value.items()}
    return value


async def finish(handler: Handler) -> None:
    if inspect.isawaitable(result := handler()):
        await result


def act(handler: Handler) -> asyncio.Task[None]:
    """Runs what the person asked for, and shows a refusal."""

    async def run() -> None:
        try:
            await finish(handler)
        except IcodeError as error:
            Toast(str(error), tone="bad")

    return background_tasks.create(run(), context=ui.context.client)


def failure(error: IcodeError | None) -> None:
    """An error in place: its cause, its remedy, and what a program printed."""
    if error:
        with Box("failure", role="alert"):
            cause, _, output = error.message.partition("\n")
            Sentence("bad", cause)
            if output:
                Box("", output, tag="pre", tabindex=0)
            if error.remedy:
                Sentence("dim", error.remedy)


def failure_to_retry(error: IcodeError, retry: Handler) -> None:
    failure(error)
    Button("Try again", retry)


def listing(caption: str, names: Sequence[str]) -> None:
    """Paths or the like, if there are any."""
    if names:
        with Box("labelled"):
            Box("caption", caption)
            Box("excerpt short", "\n".join(names), tag="pre", tabindex=0)


def empty(title: str, advice: str) -> Box:
    with Box("empty") as box:
        Box("strong", title)
        Sentence("dim", advice)
    return box
