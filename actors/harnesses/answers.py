"""What a headless agent's lines of output say. Pure rules."""

import json
import re
from collections import deque
from collections.abc import Callable
from typing import Any

from attrs import Factory, define

from actors.harnesses.adapter import number_at, text_at
from actors.harnesses.limits import tells_of_limit
from actors.toolkit.text import printable, shorten
from protocol.errors import IcodeError
from protocol.sessions import Usage
from protocol.supervisors import SCRIPTED

CHARACTERS_PER_TOKEN = 4
GIVE_UP_AFTER = {"codex": 2, "opencode": 3}  # failed tries, which those two would repeat for ever

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_LOGGED_ERROR = re.compile(r'(?>.*?message="stream error").* error\.error="(?:\w+Error: )?(.*)"')
_TOO_OLD = re.compile(r"unknown (option|argument|feature|configuration field)|unexpected argument", re.I)
_SIGNED_OUT = re.compile(
    r"not logged in|/login|unauthorized|\b401\b|(invalid|incorrect|missing) api.?key|api.?key is missing"
    r"|missing environment variable|ProviderAuth|token has expired",
    re.I,
)
_PASSING = re.compile(r"overloaded|(error|status):? 5\d\d\b|high demand|internal server error", re.I)
_OFFLINE = re.compile(
    r"waiting for network|(cannot|unable to) connect|connection.(refused|failed|error)|ENOTFOUND|EAI_AGAIN", re.I
)
_OUT_OF_CREDIT = re.compile(r"credit balance|billing_error", re.I)


@define
class Answer:
    """So far."""

    text: str = ""
    thinking_tokens: int = 0
    conversation: str | None = None  # the agent's own id
    finished: bool = False
    failure: str | None = None  # as the agent says it
    has_tools: bool = False
    usage: Usage | None = None  # of an errand
    failed_tries: list[str] = Factory(list)
    remarks: deque[str] = Factory(lambda: deque(maxlen=10))  # the last lines that were no events


def take(harness: str, answer: Answer, line: str) -> dict[str, Any] | None:
    """Gives the event, if the line is one."""
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        event = None
    if isinstance(event, dict):
        _READERS[harness](answer, text_at(event, "type"), event)
        return event
    if logged := _LOGGED_ERROR.match(line):
        answer.failed_tries.append(logged[1])
    elif line.strip():
        answer.remarks.append(shorten(_COLOUR.sub("", line), 500))
    return None


def is_hopeless(harness: str, answer: Answer) -> bool:
    return answer.has_tools or (harness in GIVE_UP_AFTER and len(answer.failed_tries) >= GIVE_UP_AFTER[harness])


def error_of(title: str, answer: Answer) -> IcodeError:
    """Why there is no answer."""
    said = answer.failure or "\n".join(answer.failed_tries[-1:] or answer.remarks)
    said = shorten(printable(said).strip(), 1000) or "It gave no reason."
    if answer.has_tools:
        return unsafe(title, "It had a tool all the same, and was ended.")
    if answer.conversation is None and _TOO_OLD.search(said):
        return unsafe(title, said)
    if tells_of_limit(said) or _OUT_OF_CREDIT.search(said):
        remedy = "Wait for it to reset, or choose another agent in the settings."
        return IcodeError("HARNESS_LIMITED", f"{title} has reached a usage limit:\n{said}", remedy)
    if _OFFLINE.search(said):
        return IcodeError("HARNESS_OFFLINE", f"{title} cannot reach its model:\n{said}", "Check your connection.")
    if _SIGNED_OUT.search(said):
        remedy = "Start it once in a terminal or a session, and sign in there."
        return IcodeError("HARNESS_SIGNED_OUT", f"{title} is not signed in:\n{said}", remedy)
    if _PASSING.search(said):
        return IcodeError("HARNESS_OFFLINE", f"{title}'s model is not available just now:\n{said}", "Try again soon.")
    return IcodeError("HARNESS_FAILED", f"{title} gave no answer:\n{said}", "Check in a session that it works.")


def unsafe(title: str, why: str) -> IcodeError:
    message = f"iCode cannot make sure that this version of {title} runs without tools, and so does not use it:\n{why}"
    return IcodeError("HARNESS_UNSAFE", message, "Update it or iCode, or choose another agent in the settings.")


def _claude(answer: Answer, kind: str, event: dict[str, Any]) -> None:
    subtype = text_at(event, "subtype")
    if (kind, subtype) == ("system", "init"):
        answer.conversation = text_at(event, "session_id")
        answer.has_tools = event.get("tools") != [] or event.get("mcp_servers") != []
    elif (kind, subtype) == ("system", "thinking_tokens"):
        answer.thinking_tokens = max(answer.thinking_tokens, number_at(event, "estimated_tokens"))
    elif text_at(event, "event", "type") == "message_start":  # again, if it tries again
        answer.text = ""
    elif text_at(event, "event", "delta", "type") == "text_delta":
        answer.text += text_at(event, "event", "delta", "text")
    elif kind == "result" and event.get("is_error"):  # its subtype says "success" even then
        answer.failure = text_at(event, "result") or text_at(event, "errors", 0)
    elif kind == "result":  # which holds only the last block of text
        answer.text, answer.finished = answer.text or text_at(event, "result"), True


def _codex(answer: Answer, kind: str, event: dict[str, Any]) -> None:
    item, text = text_at(event, "item", "type"), text_at(event, "item", "text")
    if kind == "thread.started":
        answer.conversation = text_at(event, "thread_id")
    elif kind == "turn.completed":
        answer.finished = True
    elif kind == "turn.failed":
        answer.failure = text_at(event, "error", "message")
    elif kind == "error" and "waiting for network" in text_at(event, "message"):
        answer.failed_tries.append(text_at(event, "message"))
    elif (kind, item) == ("item.completed", "agent_message"):
        answer.text = text
    elif (kind, item) == ("item.completed", "reasoning"):  # its own count is that of the whole conversation
        answer.thinking_tokens += len(text) // CHARACTERS_PER_TOKEN
    elif item in ("command_execution", "file_change", "mcp_tool_call", "web_search"):
        answer.has_tools = True


def _opencode(answer: Answer, kind: str, event: dict[str, Any]) -> None:
    answer.conversation = text_at(event, "sessionID") or answer.conversation
    if kind == "text":
        answer.text = text_at(event, "part", "text")
    elif kind == "step_finish":
        answer.thinking_tokens += number_at(event, "part", "tokens", "reasoning")
        answer.finished = True
    elif kind == "error":
        status, name = number_at(event, "error", "data", "statusCode"), text_at(event, "error", "name")
        answer.failure = f"{name}{f' {status}' if status else ''}: {text_at(event, 'error', 'data', 'message')}"
    elif kind == "tool_use" and text_at(event, "part", "state", "status") == "completed":
        answer.has_tools = True


_READERS: dict[str, Callable[[Answer, str, dict[str, Any]], None]] = {
    "claude": _claude,
    SCRIPTED: _claude,
    "codex": _codex,
    "opencode": _opencode,
}
