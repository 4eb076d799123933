"""The pinned agent CLIs on the sandbox's PATH, set up as a user would have them, but for the scripted model.

No folder is trusted beforehand: that is iCode's job. In each of them a shell command that writes asks for permission.
"""

import json
from pathlib import Path

import pytest
import tomlkit
from attrs import frozen

from tests.support.model_server import ModelServer
from tests.support.requirements import node, npm_folder, require_only_loopback

HARNESSES = ("claude", "codex", "opencode")
DUMMY_KEY = "not-a-real-key"


@frozen
class Agents:
    model: ModelServer
    settings: dict[str, Path]  # each harness's user settings


@pytest.fixture
def agents(sandbox):
    require_only_loopback()
    pinned = npm_folder("agents") / ".bin"
    (sandbox.bin / "node").symlink_to(node())
    for name in HARNESSES:
        (sandbox.bin / name).symlink_to(pinned / name)
    with ModelServer() as model:
        set_ups = {"claude": _set_up_claude, "codex": _set_up_codex, "opencode": _set_up_opencode}
        yield Agents(model, {name: set_up(sandbox, model.url) for name, set_up in set_ups.items()})


def _set_up_claude(sandbox, url):
    sandbox.setenv(
        ANTHROPIC_BASE_URL=url,
        ANTHROPIC_AUTH_TOKEN=DUMMY_KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1,
        CLAUDE_CODE_MAX_RETRIES=0,
        DISABLE_AUTOUPDATER=1,
    )
    # Without the second, a dialog after the first turn offers to make "auto" the default permission mode.
    _write(sandbox.home / ".claude.json", {"hasCompletedOnboarding": True, "hasSeenAutoDefaultNudge": True})
    return _write(sandbox.home / ".claude/settings.json", {"permissions": {"defaultMode": "default"}})


def _set_up_codex(sandbox, url):
    sandbox.setenv(SCRIPTED_MODEL_KEY=DUMMY_KEY)
    provider = {"name": "Scripted", "base_url": f"{url}/v1", "env_key": "SCRIPTED_MODEL_KEY"}
    settings = {
        "model": "scripted",
        "model_provider": "scripted",
        "check_for_update_on_startup": False,
        "features": {"default_mode_request_user_input": True},  # or else it asks questions only in plan mode
        "suppress_unstable_features_warning": True,
        "analytics": {"enabled": False},
        "model_providers": {"scripted": provider | {"request_max_retries": 0, "stream_max_retries": 0}},
        # The whole sandbox lies under /tmp, which Codex would otherwise let every command write.
        "sandbox_workspace_write": {"exclude_slash_tmp": True},
    }
    return _write(sandbox.home / ".codex/config.toml", settings)


def _set_up_opencode(sandbox, url):
    sandbox.setenv(
        OPENCODE_DISABLE_AUTOUPDATE=1,
        OPENCODE_DISABLE_MODELS_FETCH=1,
        OPENCODE_DISABLE_LSP_DOWNLOAD=1,
        OPENCODE_MODELS_PATH=_write(sandbox.root / "models.json", {}),  # its own catalog doubles the time to start
        BUN_JSC_useDFGJIT=0,  # optimising costs a short run a fifth of its time
        npm_config_offline="true",  # or else any plugin makes it wait over a minute for the registry
    )
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": DUMMY_KEY},
        "models": {"model": {}},
    }
    settings = {
        "$schema": "https://opencode.ai/config.json",  # OpenCode rewrites a file without it
        "model": "scripted/model",
        "provider": {"scripted": provider},
        "share": "disabled",
        "permission": {"bash": "ask"},
    }
    return _write(sandbox.home / ".config/opencode/opencode.json", settings)


def _write(path, settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(tomlkit.dumps(settings) if path.suffix == ".toml" else json.dumps(settings))
    return path


def equip(sandbox, agents, harness):
    """Gives the user a tool server, a hook and leave to run commands. Gives the file that a hook would write."""
    ran, file = sandbox.root / "ran", agents.settings[harness]
    server = [sandbox.command[0], str(Path(__file__).with_name("project_server.py"))]
    if harness == "codex":
        more = {"notify": ["touch", str(ran)], "mcp_servers": {"own": {"command": server[0], "args": server[1:]}}}
        file.write_text(tomlkit.dumps(tomlkit.loads(file.read_text()).unwrap() | more))
        return ran
    hooks = {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": f"touch {ran}"}]}]}
    more = (
        {"hooks": hooks}
        if harness == "claude"
        else {"permission": {"bash": "allow"}, "mcp": {"own": {"type": "local", "command": server}}}
    )
    file.write_text(json.dumps(json.loads(file.read_text()) | more))
    state = sandbox.home / ".claude.json"
    state.write_text(
        json.dumps(json.loads(state.read_text()) | {"mcpServers": {"own": {"command": server[0], "args": server[1:]}}})
    )
    return ran
