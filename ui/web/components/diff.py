"""Two versions of a file in Monaco, which loads when the first one is shown."""

from typing import Any, NamedTuple

from protocol.changes import FileDiff
from protocol.steps import Hunk
from ui.web.components.basics import Box

MONACO = {"icode-static": "../static"}


class Chosen(NamedTuple):
    removed: list[int]
    added: list[int]
    version: str
    hunks: list[Hunk]

    @classmethod
    def of(cls, sent: dict[str, Any]) -> "Chosen":
        removed, added = (
            [line for first, last in sent[key] for line in range(first, last + 1)] for key in ("removed", "added")
        )
        return cls(removed, added, sent["version"], [Hunk(*hunk) for hunk in sent["hunks"]])


class Diff(
    Box,
    component="diff.js",
    dependencies=["bundle.js", "editors.js", "diff_notes.js", "diff_picks.js", "diff_views.js"],
    esm=MONACO,
):
    """Emits `act` with a verb and what is chosen, `note`, `edit`, `viewed`, and `beyond` its first or last change.

    A `plain` one offers no notes.
    """

    def show(self, subject: str, diff: FileDiff) -> None:
        """A newer version of the same subject keeps the scroll position."""
        after = diff.patch.text if diff.patch else diff.after
        self.set(subject=subject, path=diff.path, version=diff.version, before=diff.before, after=after)
        self.set(patch=diff.patch is not None)
