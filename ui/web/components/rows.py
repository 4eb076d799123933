"""A list or table that may grow long. It is one element to NiceGUI, and the browser lays out only what is in view."""

import json
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from protocol.messages import to_json
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Handler, act
from ui.web.spans import Span


@frozen
class Row:
    key: str
    cells: Sequence[Sequence[Span]]
    opens: str | Handler | None = None  # an address, or what a click does
    actions: Sequence[Action] = ()
    name: str = ""  # of the object, for its menu
    hint: str | None = None
    style: str = ""
    current: bool = False
    folded: Sequence[Sequence[Span]] = ()  # lines inside it, behind a button
    fold_label: str = ""


class Rows(Box, component="rows.js", dependencies=["action_menu.js", "arrows.js", "controls.js", "phrase.js"]):
    """With `columns` it is a table, whose last column holds the actions."""

    def __init__(self, label: str, classes: str, columns: Sequence[str] = ()) -> None:
        super().__init__(f"rows {classes}", label=label, columns=list(columns))
        self._rows: dict[str, Row] = {}
        self.on("open", lambda event: self._open(event.args))
        self.on("act", lambda event: self._act(*event.args))

    def show(self, rows: Sequence[Row]) -> None:
        self._rows = {row.key: row for row in rows}
        # As one string: NiceGUI and Vue would each wrap every nested value in an observer.
        self.set(json=json.dumps([_for_browser(row) for row in rows]))

    def focus(self) -> None:
        self.tell("focus")

    def _open(self, key: str) -> None:
        if (row := self._rows.get(key)) and callable(row.opens):
            act(row.opens)

    def _act(self, key: str, label: str) -> None:
        for action in self._rows[key].actions if key in self._rows else ():
            if action.label == label:
                act(action.run)


def _for_browser(row: Row) -> dict[str, Any]:
    return {
        "key": row.key,
        "cells": to_json([list(cell) for cell in row.cells]),
        "href": row.opens if isinstance(row.opens, str) else None,
        "opens": row.opens is not None,
        "actions": [
            {"label": a.label, "name": a.name, "look": a.look, "icon": a.icon, "key": a.key} for a in row.actions
        ],
        "name": row.name,
        "hint": row.hint,
        "style": row.style,
        "current": row.current,
        "folded": to_json([list(line) for line in row.folded]),
        "foldLabel": row.fold_label,
    }
