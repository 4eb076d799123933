"""A project's recipe in words. Pure functions."""

import json
import shlex
from itertools import groupby
from typing import NamedTuple

from protocol.recipes import RECIPE_FILE, Recipe, Unapproved
from ui.web.spans import Span


class Key(NamedTuple):
    title: str
    meaning: str
    placeholder: str = "None"
    lines: int | None = None
    choices: dict[str, str] | None = None


SWITCH = {"true": "On", "false": "Off"}
KEYS = {
    "setup": Key("Setup", "Runs in a new worktree before its agent starts", lines=1),
    "teardown": Key("Teardown", "Runs before a worktree is removed", lines=1),
    "run": Key("Run", "Starts the app. $ICODE_PORT is the first of its ten ports", lines=1),
    "check": Key("Check", "Tests the work", lines=1),
    "base": Key("Base", "What a new worktree starts from. A remote branch is fetched first", "HEAD"),
    "copy": Key("Copy", "Patterns for the ignored files that a new worktree gets, besides .worktreeinclude"),
    "submodules": Key("Submodules", "Whether a new worktree gets its submodules", choices=SWITCH),
    "checkpoints": Key("Checkpoints", "Whether one is taken after each turn", choices=SWITCH),
}
SOURCES = {"settings": "From your settings", "repository": f"From {RECIPE_FILE}", "default": "Default"}


def as_typed(value: object) -> str:
    """A value of the recipe or the settings, as the core takes it back."""
    match value:
        case bool():
            return str(value).lower()
        case list() if any("," in each for each in value):  # which could be taken to part two items
            return json.dumps(value, ensure_ascii=False)
        case list():
            return shlex.join(value)
    return "" if value is None else str(value)


def value(recipe: Recipe, key: str) -> str:
    return _waiting(recipe).get(key) or as_typed(getattr(recipe, key))


def source(recipe: Recipe, key: str) -> Span:
    if key in _waiting(recipe):
        return Span(f"From {RECIPE_FILE}, and awaits your approval", "need", "△")
    return Span(SOURCES[recipe.sources[key]], "dim")


def awaiting(unapproved: Unapproved) -> str:
    return f"{RECIPE_FILE} has commands that do not run until you approve them: {', '.join(unapproved.commands)}."


def exactly(text: str) -> list[Span]:
    """Each character that would be unseen, or would reorder its line, is marked and named."""
    runs = groupby(text, key=lambda character: character.isprintable() or character in "\n\t")
    return [
        Span("".join(run)) if seen else Span("".join(f"<U+{ord(character):04X}>" for character in run), "unseen")
        for seen, run in runs
    ]


def _waiting(recipe: Recipe) -> dict[str, str]:
    return recipe.unapproved.commands if recipe.unapproved else {}
