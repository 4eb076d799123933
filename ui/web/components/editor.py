"""One file in Monaco. Its text travels over HTTP (`files/transfer.py`), since NiceGUI's socket takes only 1 MB."""

from protocol.editor import ENCODINGS
from ui.web.components.basics import Box
from ui.web.components.diff import MONACO


class TextEditor(
    Box,
    component="editor.js",
    dependencies=["bundle.js", "editors.js", "editor_*.js", "outbox.js", "phrase.js"],
    esm=MONACO,
):
    """Emits `shown` with an address and why that cannot be shown, `search` with a text, and `command` with a name."""

    def __init__(self, scope: str) -> None:
        """All its addresses begin with `scope`."""
        super().__init__("fill text-editor", scope=scope, encodings=ENCODINGS)
        self.ignores_events_when_hidden = False  # it says that a file can be shown again
