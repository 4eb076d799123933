"""A new name for something."""

from collections.abc import Awaitable, Callable

from ui.web.components.forms import Field, labelled
from ui.web.components.modal import FormDialog


def rename(noun: str, name: str, save: Callable[[str], Awaitable[object]]) -> None:
    with FormDialog(f"Rename {noun}", lambda values: save(values["name"])).body("Rename"), labelled("Name"):
        Field("name", initial=name, required=True, autofocus=True)
