"""Dialogs, on the browser's own `dialog`: it holds the focus, closes on Escape and gives the focus back."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from nicegui import ui

from ui.web.components.basics import Box, Button, Handler, act
from ui.web.components.forms import Form, Values


class Modal(Box, component="modal.js"):
    def __init__(self, title: str, classes: str = "", *, casual: bool = False, above: bool = False) -> None:
        """It replaces any other, unless it is `above` that. A `casual` one holds nothing to lose, and so closes on a
        click outside.
        """
        with ui.context.client as client:
            for earlier in [child for child in client.content if isinstance(child, Modal) and not above]:
                earlier.delete()
            super().__init__(f"modal {classes}", aria_label=title, casual=casual)
        self.afterwards: Handler | None = None
        self.on("closed", lambda: self.close())

    def close(self) -> None:
        if not self.is_deleted:
            if self.afterwards:
                act(self.afterwards)
            self.delete()


class FormDialog(Modal):
    """Closes once `submit` succeeds. After a refusal it stays as it was typed."""

    def __init__(self, title: str, submit: Callable[[Values], Awaitable[object]], *, above: bool = False) -> None:
        async def submit_and_close(values: Values) -> None:
            await submit(values)
            self.close()

        super().__init__(title, above=above)
        with self, Form(submit_and_close, "stack") as self.form:
            Box("", title, tag="h2")

    @contextmanager
    def body(self, verb: str, style: str = "primary", *, dismiss: str = "Cancel") -> Iterator[None]:
        with self.form:
            yield
            self.form.failures()
            with Box("buttons") as self.buttons:
                Button(dismiss, self.close)
                self.button = self.form.button(verb, style)

    def add_alternative(self, label: str, action: Handler) -> None:
        """A button that closes the dialog and does something else."""

        def choose() -> None:
            act(action)
            self.close()

        with self.buttons:
            Button(label, choose, "aside").move(target_index=0)


@contextmanager
def showing(title: str, classes: str = "", *, heading: str | None = None) -> Iterator[Modal]:
    """For what is only looked at. Put that inside."""
    with Modal(title, classes, casual=True) as modal, Box("stack"):
        with Box("line"):
            Box("grow", heading or title, tag="h2")
            Button("Close", modal.close, icon="close")
        yield modal


def ask(question: str, verb: str, action: Handler, style: str = "primary") -> AbstractContextManager[None]:
    """For work that is long or may ask again: the dialog closes as it begins. Put the explanation inside."""

    async def begin(_: Values) -> None:
        act(action)

    return FormDialog(question, begin).body(verb, style)


def confirm(
    question: str, consequence: str, verb: str, action: Callable[[], Awaitable[object]], dismiss: str = "Cancel"
) -> None:
    """For what cannot be undone."""
    with FormDialog(question, lambda _: action()).body(verb, "danger", dismiss=dismiss):
        Box("", consequence, tag="p")
