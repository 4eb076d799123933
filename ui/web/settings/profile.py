"""Where the profile and its files are."""

from functools import partial

from protocol.profile import Profile
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Toast
from ui.web.components.browser import Browser
from ui.web.components.rows import Row, Rows
from ui.web.spans import Span


class ProfilePlaces(Box):
    def __init__(self, browser: Browser) -> None:
        super().__init__()
        self._browser = browser
        profile = Profile.current()
        places = [
            ("Profile", profile.home, "All that iCode keeps on this machine. ICODE_HOME chooses another"),
            ("Settings file", profile.config, "Safe to edit by hand, and applied at once"),
            ("Database", profile.database, "While the core runs, a backup needs its -wal and -shm files too"),
            ("Worktrees", profile.home / "worktrees", "The checkouts, with their uncommitted work"),
            ("Trash", profile.home / "trash", "What removals, rewinds and discards have set aside"),
            ("Logs", profile.logs, "Of the core, the terminal host and the window"),
        ]
        with self:
            rows = Rows("Files of the profile", "leftovers places")
        rows.show([self._row(title, str(path), meaning) for title, path, meaning in places])

    def _row(self, title: str, path: str, meaning: str) -> Row:
        copy = Action("Copy path", f"Copy path: {title}", partial(self._copy, path))
        return Row(title, [[Span(title, "caption")], [Span(meaning, "dim")], [Span(path)]], actions=[copy])

    def _copy(self, path: str) -> None:
        self._browser.copy(path)
        Toast(f"Copied {path}")
