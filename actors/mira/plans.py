"""From the text of Mira's answer to a reply and actions, all of them valid or none. Pure rules."""

import json
import re
from contextlib import suppress
from typing import Any

import cattrs
import jiter
from attrs import fields_dict, frozen

from actors.mira.reads import READS, Read
from actors.mira.writes import WRITES, Write
from actors.toolkit.text import printable, shorten
from protocol.messages import converter

MAX_ANSWER = 200_000  # characters
MAX_REPLY = 30_000
MAX_READS, MAX_WRITES = 8, 50
ACTIONS: dict[str, Any] = {kind.type: kind for kind in READS} | {kind.type: kind for kind in WRITES}

_START = re.compile(r'\{\s*"(?:reply|actions)"\s*:')
_OBJECT = re.compile(r'\{\s*"')
_HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")
_MOST_OBJECTS = 100  # in the prose around it


class Invalid(Exception):
    """With a sentence that says why."""


@frozen
class Plan:
    reply: str
    reads: list[Read]
    writes: list[Write]


def parse(text: str) -> Plan:
    if len(text) > MAX_ANSWER:
        raise Invalid(f"It is longer than {MAX_ANSWER:,} characters.")
    answer = _the_object(text)
    reply, listed = answer.get("reply"), [] if answer.get("actions") is None else answer["actions"]
    if not isinstance(reply, str) or not isinstance(listed, list):
        raise Invalid("Its reply must be a text, and its actions a list.")
    actions = list(dict.fromkeys(map(_action, listed)))
    reads, writes = [it for it in actions if isinstance(it, Read)], [it for it in actions if isinstance(it, Write)]
    if len(reads) > MAX_READS or len(writes) > MAX_WRITES:
        raise Invalid(f"It has more than {MAX_READS} reads or {MAX_WRITES} writes.")
    return Plan(shown(reply), reads, writes)


def reply_so_far(text: str) -> str:
    """Of an answer that is still being written."""
    if start := _START.search(text):
        with suppress(ValueError):
            begun = jiter.from_json(text[start.start() :].encode(errors="replace"), partial_mode="trailing-strings")
            return shown(begun["reply"]) if isinstance(begun.get("reply"), str) else ""
    return ""


def shown(text: str) -> str:
    return shorten(printable(text).strip(), MAX_REPLY)


def _the_object(text: str) -> dict[str, Any]:
    """Of two, either might be one that she only quotes from a repository."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_twins, strict=False)
    found, end = [], 0
    for _ in range(_MOST_OBJECTS):
        if not (start := _OBJECT.search(text, end)):
            break
        try:
            candidate, end = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            if _START.search(text, start.start()):
                raise Invalid("Its JSON is broken or cut short.") from None
            break
        found += [candidate] if "reply" in candidate or "actions" in candidate else []
    if len(found) != 1 or _START.search(text, end):
        raise Invalid("It holds more than one JSON object." if found else "It holds no JSON object with a reply.")
    answer: dict[str, Any] = found[0]
    return answer


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(whole := dict(pairs)) < len(pairs):
        raise Invalid("Its JSON has a key twice.")
    return whole


def _action(written: Any) -> object:
    name = written.get("type") if isinstance(written, dict) else None
    if not isinstance(name, str) or name not in ACTIONS:
        raise Invalid(f"There is no action {shorten(json.dumps(name), 80)}.")
    arguments = {key: value for key, value in written.items() if key != "type" and value is not None}
    if unknown := sorted(arguments.keys() - fields_dict(ACTIONS[name]).keys()):
        raise Invalid(f"{name} takes no {shorten(json.dumps(unknown[0]), 80)}.")
    if any(isinstance(value, str) and _HALF_A_CHARACTER.search(value) for value in arguments.values()):
        raise Invalid(f"{name} has a text that is not valid Unicode.")
    try:
        return converter.structure(arguments, ACTIONS[name])
    except cattrs.BaseValidationError as error:
        raise Invalid(f"{name} is not valid: {shorten('; '.join(cattrs.transform_error(error)), 300)}.") from None
