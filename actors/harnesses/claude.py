"""Claude Code."""

import json

from actors.harnesses.adapter import Adapter, Context, Launch, Place, option
from actors.harnesses.hooks import REMINDER, read_hook, telling, told
from actors.harnesses.servers import OWN_SERVER, Remote, Server
from protocol.machine import TrustForClaude

EVENTS = (
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PermissionRequest",
    "Notification",
    "Stop",
    "StopFailure",
)
EDITING_TOOLS = "Edit,Write,NotebookEdit,Bash(git *--output*)"


def launches(context: Context) -> list[Launch]:
    commands = {event: [context.helpers.hook_command] for event in EVENTS}
    environment = {}
    if context.reminder:
        commands["UserPromptSubmit"].append(telling(context.helpers, REMINDER))
        environment[REMINDER] = told("UserPromptSubmit", context.reminder)
    hooks = {
        event: [{"hooks": [{"type": "command", "command": command, "timeout": 5} for command in each]}]
        for event, each in commands.items()
    }
    asked_for = (
        *option("--resume", context.conversation),
        *option("--model", context.model),
        *access(context),
        *(["--", _not_a_subcommand(context.prompt)] if context.prompt else []),
    )
    # Or a resumed conversation would keep the briefing that it began with.
    afresh = ["--system-prompt-snapshot=off"] if context.briefing and context.conversation else []
    briefed = (*option("--append-system-prompt", context.briefing), *afresh)
    hooked = ("--settings", json.dumps({"hooks": hooks}), *servers(context), *briefed, *asked_for)
    plain = (*option("--append-system-prompt", context.standing_orders), *asked_for)
    return [Launch(hooked, environment, hooked=True), Launch(plain)]


def access(context: Context) -> tuple[str, ...]:
    folders = [f"--add-dir={place.checkout.path}" for place in context.also]
    if not context.read_only:
        return (*folders, *(["--dangerously-skip-permissions"] if context.bypass_permissions else []))
    # In any other mode a shell command could write unasked. dontAsk refuses whatever the default one would ask about.
    mode = "dontAsk" if context.bypass_permissions else "default"
    reads = [f"--allowedTools=Bash({pattern})" for pattern in context.reads_elsewhere]  # in its own it knows them
    return (*folders, f"--permission-mode={mode}", *reads, f"--disallowedTools={EDITING_TOOLS}")


def servers(context: Context) -> tuple[str, ...]:
    defined = {server.name: _server(server) for server in context.servers}
    unasked = context.read_only and context.bypass_permissions  # and so refused, unless it is allowed here
    allowed = [f"mcp__{name}" for name in defined if name == OWN_SERVER or unasked]
    return (
        *option("--mcp-config", json.dumps({"mcpServers": defined}) if defined else None),
        *option("--allowedTools", ",".join(allowed)),
    )


def trust(place: Place) -> TrustForClaude:
    """Trust in the primary checkout covers all its worktrees, so the user's file gains one entry per project."""
    return TrustForClaude(place.checkout.path if place.git.bare else place.checkout.repository)


def _server(server: Server) -> dict[str, object]:
    if isinstance(server, Remote):
        headers = {name: f"${{{variable}}}" for name, variable in server.headers.items()}
        return {"type": "http", "url": server.url, "headers": headers}
    # Without alwaysLoad, the model would have to search for a tool before it could call it.
    return {"command": server.command[0], "args": server.command[1:], "alwaysLoad": server.name == OWN_SERVER}


def _not_a_subcommand(prompt: str) -> str:
    """Claude Code runs a prompt such as "update" as its subcommand, even after `--`."""
    return f" {prompt}" if prompt.replace("-", "").isalnum() else prompt


CLAUDE = Adapter(
    "claude",
    "Claude Code",
    "claude",
    launches,
    read_hook,
    trust,
    version_arguments=("--version",),
    install="npm install -g @anthropic-ai/claude-code",
    takes_model=True,
    takes_servers=True,
    warm_up=3,
    restores_prompt=True,
    has_permissions=True,
    resumes=True,
    home_variables=("CLAUDE_CONFIG_DIR",),
)
