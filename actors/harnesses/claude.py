"""Claude Code."""

import json

from actors.harnesses.adapter import Adapter, Context, Launch, option
from actors.harnesses.hooks import read_hook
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


def launches(context: Context) -> list[Launch]:
    hook = [{"hooks": [{"type": "command", "command": context.helpers.hook_command, "timeout": 5}]}]
    settings = ("--settings", json.dumps({"hooks": dict.fromkeys(EVENTS, hook)}))
    asked_for = (
        *option("--resume", context.conversation),
        *option("--model", context.model),
        *(["--dangerously-skip-permissions"] if context.bypass_permissions else []),
        *(["--", _not_a_subcommand(context.prompt)] if context.prompt else []),
    )
    return [Launch((*settings, *asked_for), hooked=True), Launch(asked_for)]


def trust(context: Context) -> TrustForClaude:
    """Trust in the primary checkout covers all its worktrees, so the user's file gains one entry per project."""
    return TrustForClaude(context.checkout.path if context.git.bare else context.checkout.repository)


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
    warm_up=3,
    restores_prompt=True,
    has_permissions=True,
    resumes=True,
    home_variables=("CLAUDE_CONFIG_DIR",),
)
