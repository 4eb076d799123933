"""What the output of a headless agent with tools says besides its answer: its steps, and its usage. Pure rules."""

from collections.abc import Callable, Iterator
from typing import Any

from actors.harnesses import answers
from actors.harnesses.adapter import text_at
from actors.harnesses.answers import Answer
from actors.harnesses.hooks import subject_of
from actors.toolkit.text import one_line
from hostd.machine.usage import claude_usage, codex_usage, opencode_usage
from protocol.sessions import Usage
from protocol.supervisors import SCRIPTED

MAX_STEP = 200


def take(harness: str, answer: Answer, line: str) -> list[str]:
    """Like `answers.take`, and gives a short line for each step that this one tells of."""
    event = answers.take(harness, answer, line)
    answer.has_tools = False  # no fault here
    steps = list(_READERS[harness](answer, text_at(event, "type"), event)) if event else []
    if steps:
        answer.failed_tries.clear()  # it has got through since
    return [short for step in steps if (short := one_line(step, MAX_STEP))]


def _claude(answer: Answer, kind: str, event: dict[str, Any]) -> Iterator[str]:
    match event:
        case {"type": "assistant", "message": {"content": list(blocks)}}:
            for block in blocks:
                name = text_at(block, "name")
                yield _use(name, subject_of(block.get("input"))) if name else text_at(block, "text")
        case {"type": "result"}:
            answer.text = text_at(event, "result")
            answer.usage = claude_usage(event.get("usage"), event.get("total_cost_usd"))


def _codex(answer: Answer, kind: str, event: dict[str, Any]) -> Iterator[str]:
    item = event.get("item")
    match kind, text_at(item, "type"):
        case "turn.completed", _:
            answer.usage = codex_usage(event.get("usage"))
        case "item.completed", "agent_message":
            yield text_at(item, "text")
        case "item.started", "command_execution" | "mcp_tool_call" | "web_search" | "file_change" as tool:
            answer.text = ""  # that was only a remark
            name = {"command_execution": "Shell", "file_change": "Edit"}.get(tool) or text_at(item, "tool") or tool
            yield _use(name, subject_of(item) or text_at(item, "changes", 0, "path"))


def _opencode(answer: Answer, kind: str, event: dict[str, Any]) -> Iterator[str]:
    match kind, event.get("part"):
        case "step_start", _:
            answer.text = ""
        case "text", part:
            yield text_at(part, "text")
        case "tool_use", {"tool": str(name), "state": dict(state)}:
            yield _use(name, subject_of(state.get("input")))
        case "step_finish", dict(part):
            answer.usage = (answer.usage or Usage()) + opencode_usage(part.get("tokens"), part.get("cost"))
            if part.get("reason") == "tool-calls":
                answer.text = ""  # that was only a remark


def _use(tool: str, subject: str) -> str:
    return f"{tool}: {subject}" if subject else tool


_READERS: dict[str, Callable[[Answer, str, dict[str, Any]], Iterator[str]]] = {
    "claude": _claude,
    SCRIPTED: _claude,
    "codex": _codex,
    "opencode": _opencode,
}
