"""Claude Code."""

import json

from actors.harnesses.adapter import Adapter, Context, Launch, option
from actors.harnesses.hooks import read_hook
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
EDITING_TOOLS = "Edit,Write,NotebookEdit"


def launches(context: Context) -> list[Launch]:
    hook = [{"hooks": [{"type": "command", "command": context.helpers.hook_command, "timeout": 5}]}]
    settings = ("--settings", json.dumps({"hooks": dict.fromkeys(EVENTS, hook)}))
    asked_for = (
        *option("--resume", context.conversation),
        *option("--model", context.model),
        *(["--dangerously-skip-permissions"] if context.bypass_permissions else []),
        *option("--disallowedTools", EDITING_TOOLS if context.read_only else None),
        *(["--", _not_a_subcommand(context.prompt)] if context.prompt else []),
    )
    servers = {server.name: _server(server) for server in context.servers}
    equipped = (
        *option("--mcp-config", json.dumps({"mcpServers": servers}) if servers else None),
        *option("--allowedTools", f"mcp__{OWN_SERVER}" if OWN_SERVER in servers else None),
        *option("--append-system-prompt", context.briefing),
    )
    return [Launch((*settings, *equipped, *asked_for), hooked=True), Launch(asked_for)]


def trust(context: Context) -> TrustForClaude:
    """Trust in the primary checkout covers all its worktrees, so the user's file gains one entry per project."""
    return TrustForClaude(context.checkout.path if context.git.bare else context.checkout.repository)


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
