"""A form's `path`: a folder, completed as it is typed."""

from collections.abc import Callable
from contextlib import suppress

from protocol.errors import IcodeError
from protocol.projects import CompleteFolder
from protocol.targets import LOCAL
from ui.web.components.basics import Box
from ui.web.components.forms import Option, Picker
from ui.web.core_link import CoreLink


class FolderPicker(Box):
    def __init__(self, core: CoreLink, placeholder: str, on_typed: Callable[[str], object] = lambda _: None) -> None:
        super().__init__("labelled")
        self._core = core
        self._on_typed = on_typed
        self._typed = ""
        self._target = LOCAL
        with self:
            Box("caption", "Folder")
            self._picker = Picker("Folder", self._complete, name="path", placeholder=placeholder)
        self.start(lambda: self._complete(""))

    async def look_on(self, target: str) -> None:
        self._target = target
        await self._complete(self._typed)

    async def _complete(self, text: str) -> None:
        self._typed = text
        self._on_typed(text)
        folders, target = [], self._target
        with suppress(IcodeError):  # submitting will say what is wrong
            folders = await self._core.call(CompleteFolder(text or "~/", target))
        if (text, target) == (self._typed, self._target):
            self._picker.show([Option(_opened(f.path), "repository" if f.repository else "") for f in folders])


def _opened(path: str) -> str:
    """With the separator of the machine that has it."""
    separator = "/" if path.startswith("/") else "\\"
    return path.rstrip(separator) + separator
