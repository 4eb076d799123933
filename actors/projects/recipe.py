"""A recipe's keys, and which value of each is in effect."""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

from attrs import Factory, frozen

from actors.settings.rules import SWITCH
from actors.settings.toml import Rule, read_values, unknown_key, words_from_text
from actors.toolkit.slips import has_spoilt_path
from hostd.checkout.patterns import MAX_STARS, is_too_starry
from protocol.recipes import RECIPE_FILE, Recipe, Script, Source, Unapproved

COMMANDS = ("setup", "teardown", "run", "check")
# These run unasked, so the scripts that they name are approved with them. Run and check exist to run the agent's code.
UNATTENDED = ("setup", "teardown")

MAX_COMMAND = 4000
MAX_PATTERNS = 100
MAX_LINE = 500
MAX_SCRIPT_VERSIONS = 100


def _is_command(value: Any) -> bool:
    """What the person approves must be what they see."""
    if not isinstance(value, str) or len(value) > MAX_COMMAND or has_spoilt_path(value):
        return False
    return value.replace("\n", "").expandtabs(1).isprintable()


def _is_line(value: Any) -> bool:
    return isinstance(value, str) and len(value) <= MAX_LINE and value.isprintable()


def _is_base(value: Any) -> bool:
    return _is_line(value) and not value.startswith("-") and not any(part in value for part in (" ", ":", ".."))


def _are_patterns(value: Any) -> bool:
    return isinstance(value, list) and len(value) <= MAX_PATTERNS and all(map(_is_pattern, value))


def _is_pattern(value: Any) -> bool:
    """To git a backslash is an escape, so a path as Windows writes it would match nothing."""
    return _is_line(value) and not (is_too_starry(value) or re.search(r"^[~.]/|(^|/)\.\.(/|$)|\\[\w.]", value))


KEYS = {
    **dict.fromkeys(
        COMMANDS, Rule(f"a shell command: one text of up to {MAX_COMMAND} visible characters", _is_command)
    ),
    "base": Rule("a branch, tag or commit, such as origin/main", _is_base),
    "copy": Rule(
        f'a list of up to {MAX_PATTERNS} gitignore patterns such as [".env*"], each with / between folders, '
        f"at most {MAX_STARS} stars and no ./, ../ or ~/",
        _are_patterns,
        words_from_text,
    ),
    "submodules": SWITCH,
    "checkpoints": SWITCH,
}


@frozen
class Approved:
    commands: dict[str, str] = Factory(dict)
    scripts: list[str] = Factory(list)  # several versions of each, since checkouts start from different commits

    def covers(self, key: str, command: str, scripts: list[Script]) -> bool:
        return self.commands.get(key) == command and all(_version(script) in self.scripts for script in scripts)

    def extended(self, shown: Unapproved) -> "Approved":
        versions = [_version(script) for script in shown.scripts]
        older = [version for version in self.scripts if version not in versions]
        return Approved(self.commands | shown.commands, versions + older[:MAX_SCRIPT_VERSIONS])


def find_rule(name: str) -> Rule:
    if name not in KEYS:
        raise unknown_key(name, KEYS)
    return KEYS[name]


def parse(text: str) -> tuple[dict[str, Any], tuple[str, ...]]:
    return read_values(RECIPE_FILE, text, find_rule, earlier={})


def proposed_commands(settings: Mapping[str, Any], repository: Mapping[str, Any]) -> dict[str, str]:
    """The repository's commands that no setting overrides."""
    return {key: repository[key] for key in COMMANDS if key not in settings and repository.get(key, "").strip()}


def resolve(
    settings: Mapping[str, Any],
    repository: Mapping[str, Any],
    scripts: Mapping[str, list[Script]],
    approved: Approved,
    warnings: list[str],
) -> Recipe:
    """`scripts` are those of the repository's commands, by key."""
    waiting = {
        key: command
        for key, command in proposed_commands(settings, repository).items()
        if not approved.covers(key, command, scripts.get(key, []))
    }
    values: dict[str, Any] = {
        key: None if key in waiting or (isinstance(value, str) and not value.strip()) else value
        for key, value in {**repository, **settings}.items()
    }
    sources: dict[str, Source] = {
        key: "settings" if key in settings else "repository" if key in repository else "default" for key in KEYS
    }
    faulty = bool(warnings)
    if sources["checkpoints"] == "repository" and not values["checkpoints"]:
        warnings = [*warnings, f"{RECIPE_FILE} turns off the checkpoints after each turn."]
    named = list(dict.fromkeys(script for key in waiting for script in scripts.get(key, [])))
    unapproved = Unapproved(waiting, named, _digest(waiting, named)) if waiting else None
    return Recipe(**values, sources=sources, unapproved=unapproved, warnings=warnings, faulty=faulty)


def _version(script: Script) -> str:
    return f"{script.digest} {script.path}"


def _digest(commands: Mapping[str, str], scripts: list[Script]) -> str:
    return hashlib.sha256(json.dumps([commands, list(map(_version, scripts))]).encode()).hexdigest()
