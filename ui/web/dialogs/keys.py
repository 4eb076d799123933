"""The list of keys."""

from ui.web.commands import SHORTCUTS
from ui.web.components.basics import Box
from ui.web.components.modal import showing

IN_PLACE = {
    "mod+Enter": "Submit a dialog, a prompt or a commit message",
    "Shift+Escape": "Leave a terminal, an editor or a field",
    "↓": "Go to the page's first row, and on through its lists",
    "Alt+↑": "Move a queued task up",
    "Alt+↓": "Move a queued task down",
    "Shift+←": "On the board, move a task back",
    "Shift+→": "On the board, move a task on",
}
IN_THE_CHANGES = {
    "Space": "Stage or unstage the file or folder",
    "s": "In a diff, stage or unstage the change or the chosen lines",
    "Delete": "Discard any of those",
    "c": "In a diff, add a note",
    "Alt+↓": "Next change or conflict",
    "Alt+↑": "Previous change or conflict",
}
IN_THE_FILES = {
    "F2": "Rename the file or folder",
    "Delete": "Move it to the trash, or on a tab, close that",
    "mod+Z": "In the explorer, undo the last change of files",
    "Shift+F10": "All that can be done with it",
    "mod+F": "Find and replace",
    "Alt+G": "Go to a line",
    "Alt+F3": "Peek at the next change since the last commit",
    "Alt+W": "Close the tab",
    "Alt+]": "Next tab",
    "Alt+[": "Previous tab",
    "Escape": "Leave the editor",
}
IN_A_TERMINAL = {
    "mod+Shift+K": "Search or run a command",
    "Shift+Escape": "Leave it, so that the single keys work",
    "Shift+Enter": "New line in an agent's prompt",
    "terminal-mod+C": "Copy",
    "terminal-mod+V": "Paste text or an image",
    "terminal-mod+F": "Find",
    "mod+=": "Larger font",
    "mod+-": "Smaller font",
    "mod+Click": "Open a link, or a path such as src/app.py:12",
}


def show_keys() -> None:
    with showing("Keys"):
        _list(SHORTCUTS | IN_PLACE)
        Box("", "In the changes", tag="h3")
        _list(IN_THE_CHANGES)
        Box("", "In the files", tag="h3")
        _list(IN_THE_FILES)
        Box("", "In a terminal, which keeps every other key", tag="h3")
        _list(IN_A_TERMINAL)


def keycaps(shortcut: str) -> None:
    """The style sheet names the modifiers, since only the browser knows whether it is on a Mac."""
    for key in shortcut.split("+"):
        if key.endswith("mod"):
            Box(key, tag="kbd")
        else:
            Box("", key.capitalize(), tag="kbd")


def _list(shortcuts: dict[str, str]) -> None:
    with Box("keys", tag="dl"):
        for shortcut, meaning in shortcuts.items():
            Box("", meaning, tag="dt")
            with Box(tag="dd"):
                keycaps(shortcut)
