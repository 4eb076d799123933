"""Codex."""

import hashlib
import json
import re
from typing import Any

import tomlkit
from attrs import evolve

from actors.harnesses.adapter import Adapter, Context, Launch, option
from actors.harnesses.hooks import BRIEFING, REMINDER, read_hook, telling, told
from actors.harnesses.servers import OWN_SERVER, Remote, Server

EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PermissionRequest", "Stop", "Interrupt")
HOOK_SECONDS = 2
# The first turn waits only a moment for a server that is not required.
OWN_SERVER_TERMS = {"default_tools_approval_mode": "approve", "required": True, "startup_timeout_sec": 30}
# What a commit writes to, outside the worktree. Hooks and config stay read-only: they would lead out of the sandbox.
SHARED_GIT_FOLDERS = ("objects", "refs", "logs")


def launches(context: Context) -> list[Launch]:
    asked_for = (
        *option("--model", context.model),
        *(["--ask-for-approval=never"] if context.bypass_permissions else []),
        *(["--sandbox=read-only"] if context.read_only else []),
        *(["--", last_word] if (last_word := context.conversation or context.prompt) else []),
    )
    commits = writable(context)
    own_process = ("--no-daemon", *trusted(context))  # the shared daemon would give all the first one's environment
    commands = {event: [context.helpers.hook_command] for event in EVENTS}
    environment = {}
    # The briefing too comes by hook, since developer_instructions would replace the user's own.
    for event, variable, text in (
        ("SessionStart", BRIEFING, context.briefing),
        ("UserPromptSubmit", REMINDER, context.reminder),
    ):
        if text:
            commands[event].append(telling(context.helpers, variable))
            environment[variable] = told(event, text)
    # Its name for what comes by -c.
    source = r"C:\<session-flags>\config.toml" if context.helpers.windows else "/<session-flags>/config.toml"
    hooks = (*_hooks(commands, source), *servers(context))
    choices = [
        Launch((*own_process, *commits, *hooks, *asked_for), environment, hooked=True),
        Launch((*own_process, *hooks, *asked_for), environment, hooked=True),  # a read-only sandbox refuses --add-dir
        Launch((*own_process, *commits, *instructed(context.standing_orders), *asked_for)),
        Launch(("--no-daemon", *asked_for)),
        Launch(asked_for),
    ]
    command = ("resume",) if context.conversation else ()
    return [evolve(launch, arguments=(*command, *launch.arguments)) for launch in choices]


def writable(context: Context) -> list[str]:
    """What its sandbox must let it write besides its own checkout. It may read everything."""
    folders = [place.checkout.path for place in context.also]
    for place in context.places:
        folders += [place.git.own, *(f"{place.git.common}/{name}" for name in SHARED_GIT_FOLDERS)]
    return [] if context.read_only else [f"--add-dir={folder}" for folder in folders]


def trusted(context: Context) -> tuple[str, ...]:
    return _config("projects", {context.checkout.path: {"trust_level": "trusted"}})


def servers(context: Context) -> list[str]:
    return [word for server in context.servers for word in _config(f"mcp_servers.{server.name}", _server(server))]


def instructed(text: str | None) -> tuple[str, ...]:
    return _config("developer_instructions", text) if text else ()


def shown_error(screen: str) -> str | None:
    """The "■" message that stands last above the input box. No hook or status tells why a turn has failed."""
    messages = re.split(r"^(?=[■›•] )", screen, flags=re.MULTILINE)
    if len(messages) < 2 or not messages[-2].startswith("■"):
        return None
    return " ".join(messages[-2][1:].split("\n\n")[0].split())


def _hooks(commands: dict[str, list[str]], source: str) -> list[str]:
    """Our hooks, each with the hash that makes Codex trust it, and no other, for this launch."""
    arguments: list[str] = []
    hashes = {}
    for event, each in commands.items():
        name = re.sub("(?<=.)([A-Z])", r"_\1", event).lower()
        hooks = [{"type": "command", "command": command, "timeout": HOOK_SECONDS} for command in each]
        for number, hook in enumerate(hooks):
            identity = {"event_name": name, "hooks": [{**hook, "async": False}]}
            canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
            digest = hashlib.sha256(canonical.encode()).hexdigest()
            hashes[f"{source}:{name}:0:{number}"] = {"trusted_hash": f"sha256:{digest}"}
        arguments += _config(f"hooks.{event}", [{"hooks": hooks}])
    return [*arguments, *_config("hooks.state", hashes)]


def _server(server: Server) -> dict[str, object]:
    if isinstance(server, Remote):
        return {"url": server.url, "env_http_headers": server.headers}
    table: dict[str, object] = {"command": server.command[0], "args": [*server.command[1:]]}
    table["env_vars"] = [*server.variables]  # it passes on almost nothing by itself
    return table | (OWN_SERVER_TERMS if server.name == OWN_SERVER else {})


def _config(key: str, value: Any) -> tuple[str, str]:
    return "-c", f"{key}={_inline_toml(value)}"


def _inline_toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_inline_toml(key)}={_inline_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_inline_toml, value)) + "]"
    return str(tomlkit.item(value).as_string())


CODEX = Adapter(
    "codex",
    "Codex",
    "codex",
    launches,
    read_hook,
    shown_error=shown_error,
    version_arguments=("--version",),
    install="npm install -g @openai/codex",
    takes_model=True,
    takes_servers=True,
    warm_up=3,
    has_permissions=True,
    resumes=True,
    home_variables=("CODEX_HOME",),
)
