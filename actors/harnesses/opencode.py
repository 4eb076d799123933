"""OpenCode, which reports through the plugin in `hostd/opencode_plugin.js`."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from actors.harnesses.adapter import GIT_READS, Adapter, Context, Launch, Payload, option, text_at
from actors.harnesses.hooks import BRIEFING, REMINDER
from actors.harnesses.servers import OWN_SERVER, Remote, Server
from actors.harnesses.signals import (
    Answered,
    Asked,
    Busy,
    Dialog,
    Hook,
    Prompted,
    Ready,
    Retrying,
    Signal,
    ToolEnded,
    ToolStarted,
    TurnEnded,
)

CONFIG = "OPENCODE_CONFIG_CONTENT"
PERMISSIONS = "OPENCODE_PERMISSION"
WRITING_WORDS = ("*>*", "*--output*")  # by which a git command that reads would write a file


def launches(context: Context) -> list[Launch]:
    asked_for = (
        *option("--session", context.conversation),
        *option("--model", context.model),
        *(["--auto"] if context.bypass_permissions else []),
        *option("--prompt", context.prompt),
    )
    rules = _permissions(context)
    plain = Launch(asked_for, {PERMISSIONS: json.dumps(rules)} if rules else {})
    plugin = (PureWindowsPath if context.helpers.windows else PurePosixPath)(context.helpers.opencode_plugin)
    try:
        ours = config(context)
        ours["plugin"] = [*ours.get("plugin", []), plugin.as_uri()]
    except (ValueError, AttributeError, TypeError):
        return [plain]  # the user's own value matters more than our plugin
    served = any(server.name == OWN_SERVER for server in context.servers)  # it reads the briefing from that one
    for_plugin = {BRIEFING: "" if served else context.briefing or "", REMINDER: context.reminder or ""}
    return [Launch(asked_for, {CONFIG: json.dumps(ours), **for_plugin}, hooked=True), plain]


def config(context: Context) -> dict[str, Any]:
    """The user's own value of the variable, with our servers and permissions. It raises if that has another shape."""
    merged = {**json.loads(context.environment.get(CONFIG) or "{}")}
    if servers := {server.name: _server(server, context.environment) for server in context.servers}:
        merged["mcp"] = merged.get("mcp", {}) | servers
    if permissions := ({f"{OWN_SERVER}_*": "allow"} if OWN_SERVER in servers else {}) | _permissions(context):
        earlier = merged.get("permission", {})
        merged["permission"] = ({"*": earlier} if isinstance(earlier, str) else earlier) | permissions
    return merged


def _permissions(context: Context) -> dict[str, object]:
    """The last rule that fits wins. With a star, a name is none of the user's, and so comes after them all."""
    folders = [place.checkout.path for place in context.also]
    rules: dict[str, object] = {}
    if folders:
        rules["external_directory*"] = {f"{folder}/*": "allow" for folder in folders}
    if context.read_only:
        others = "deny" if context.bypass_permissions else "ask"
        reading = dict.fromkeys([*(f"git {verb} *" for verb in GIT_READS), *context.reads_elsewhere], "allow")
        rules |= {"edit*": "deny", "bash*": {"*": others, **reading, **dict.fromkeys(WRITING_WORDS, others)}}
    return rules


def _server(server: Server, environment: Mapping[str, str]) -> dict[str, object]:
    if isinstance(server, Remote):  # this goes into a variable, so it may hold secrets
        headers = {name: environment[variable] for name, variable in server.headers.items()}
        return {"type": "remote", "url": server.url, "headers": headers}
    return {"type": "local", "command": server.command}


def read_hook(payload: Payload) -> Hook | None:
    kind, properties = text_at(payload, "type"), payload.get("properties")
    signal = _signal(kind, properties)
    conversation = text_at(properties, "sessionID") if kind == "prompt" else ""
    return Hook(signal, conversation or None) if signal else None


def _signal(kind: str, properties: object) -> Signal | None:
    match kind, properties:
        case "session.status", {"status": {"type": "retry", "attempt": int(tries), "next": int(at)}} if 0 < at < 10**13:
            return Retrying(text_at(properties, "status", "message"), tries, datetime.fromtimestamp(at / 1000, UTC))
        case "session.error", {"error": {"data": {"statusCode": 429}}}:
            return TurnEnded("failed", text_at(properties, "error", "data", "message"), limited=True)
    match kind:
        case "loaded":
            return Ready()
        case "prompt":
            return Prompted(text_at(properties, "text"))
        case "session.status" if text_at(properties, "status", "type") in ("busy", "retry"):
            return Busy()
        case "tool.started":
            return ToolStarted(text_at(properties, "tool"))
        case "tool.ended":
            return ToolEnded()
        case "permission.asked":
            subject = text_at(properties, "metadata", "command") or text_at(properties, "patterns", 0)
            dialog = Dialog("permission", f"{text_at(properties, 'permission')}: {subject}")
            return Asked(dialog, text_at(properties, "id"))
        case "question.asked":
            return Asked(Dialog("question", text_at(properties, "questions", 0, "question")), text_at(properties, "id"))
        case "permission.replied" | "question.replied" | "question.rejected":
            refused = kind == "question.rejected" or text_at(properties, "reply") == "reject"
            return Answered(text_at(properties, "requestID"), refused)
        case "session.error" if text_at(properties, "error", "name") == "MessageAbortedError":
            return TurnEnded("idle")
        case "session.error":
            error = text_at(properties, "error", "data", "message") or text_at(properties, "error", "name")
            return TurnEnded("failed", error)
        case "session.idle":
            return TurnEnded("done", text_at(properties, "text"))
    return None


OPENCODE = Adapter(
    "opencode",
    "OpenCode",
    "opencode",
    launches,
    read_hook,
    version_arguments=("--version",),
    install="npm install -g opencode-ai",
    takes_model=True,
    takes_servers=True,
    warm_up=30,
    ready_at_cursor=True,
    has_permissions=True,
    resumes=True,
    home_variables=("XDG_DATA_HOME",),
)
