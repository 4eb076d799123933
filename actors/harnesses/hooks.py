"""The hooks that Claude Code defined and Codex adopted: what they report, and how one tells the model something."""

import json
import re
from contextlib import suppress

import jiter

from actors.harnesses.adapter import Payload, text_at
from actors.harnesses.signals import Asked, Dialog, Hook, Prompted, Ready, Signal, ToolEnded, ToolStarted, TurnEnded
from protocol.host import Helpers

QUESTION_TOOLS = ("AskUserQuestion", "request_user_input")
PLAN_TOOL = "ExitPlanMode"
SUBJECTS = ("command", "file_path", "filePath", "notebook_path", "url", "query", "pattern")

BRIEFING, REMINDER = "ICODE_BRIEFING", "ICODE_REMINDER"  # variables, which no shell's quoting can distort
# Its group is half of a character, as Node writes a text that was cut there. jiter would refuse the whole report.
_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w))", re.IGNORECASE)


def telling(helpers: Helpers, variable: str) -> str:
    """The command of a hook that answers with that variable."""
    if helpers.windows:
        return f"{helpers.windows.say_command} {variable}"
    return f'cat >/dev/null; printf %s "${variable}"'


def told(event: str, text: str) -> str:
    """The answer that puts `text` before the model."""
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}, ensure_ascii=False)


def subject_of(arguments: object) -> str:
    """What a tool call is about."""
    return next(filter(None, (text_at(arguments, name) for name in SUBJECTS)), "")


def read_payload(text: str) -> Payload:
    """Empty unless it is a JSON object, which may have been cut short."""
    whole = _ESCAPE.sub(lambda found: "\ufffd" if found[1] else found[0], text)
    with suppress(ValueError):
        if isinstance(payload := jiter.from_json(whole.encode(), partial_mode="trailing-strings"), dict):
            return payload
    return {}


def read_hook(payload: Payload) -> Hook | None:
    if (signal := _signal(payload)) is None:
        return None
    if text_at(payload, "agent_id"):  # a subagent: its tools and dialogs count, its turns do not
        return Hook(signal) if isinstance(signal, Asked | ToolStarted | ToolEnded) else None
    turn = text_at(payload, "prompt_id") or text_at(payload, "turn_id")
    return Hook(signal, text_at(payload, "session_id") or None, turn or None)


def _signal(payload: Payload) -> Signal | None:
    tool = text_at(payload, "tool_name")
    match text_at(payload, "hook_event_name"):
        case "SessionStart" if text_at(payload, "source") != "compact":
            return Ready(resumed=text_at(payload, "source") == "resume")
        case "UserPromptSubmit":
            return Prompted(text_at(payload, "prompt"))
        case "PreToolUse" if tool not in QUESTION_TOOLS:
            return ToolStarted(tool)
        case "PreToolUse" | "PermissionRequest":
            return Asked(_dialog(tool, payload.get("tool_input")))
        case "PostToolUse" | "PostToolUseFailure":
            return ToolEnded()
        case "Notification" if text_at(payload, "notification_type") == "permission_prompt":
            return Asked(Dialog("permission", text_at(payload, "message")), vague=True)
        case "Stop":
            jobs = [payload.get(name) for name in ("background_tasks", "session_crons")]
            background = sum(len(each) for each in jobs if isinstance(each, list))
            return TurnEnded("done", text_at(payload, "last_assistant_message"), background)
        case "StopFailure":
            error = text_at(payload, "error")
            text = text_at(payload, "last_assistant_message") or error
            return TurnEnded("failed", text, limited=error in ("rate_limit", "billing_error"))
        case "Interrupt":
            return TurnEnded("idle")
    return None


def _dialog(tool: str, arguments: object) -> Dialog:
    if tool in QUESTION_TOOLS:
        return Dialog("question", text_at(arguments, "questions", 0, "question"))
    if tool == PLAN_TOOL:
        return Dialog("plan", text_at(arguments, "plan") or "A plan is ready for your approval.")
    return Dialog("permission", f"{tool}: {subject_of(arguments) or json.dumps(arguments, ensure_ascii=False)}")
