"""Asks an agent a question, with no tool, MCP server, hook or project of the user's within its reach.

A version that does not know one of these options refuses to start. Against one that has gained a tool, each agent is
also made to show what it would offer its model.
"""

import json
import re
from collections.abc import Awaitable, Callable, Sequence

from attrs import evolve, frozen

from actors.harnesses import answers
from actors.harnesses.adapter import Adapter, option
from actors.harnesses.answers import Answer
from actors.harnesses.catalog import Harnesses
from actors.harnesses.headless import extended, follow
from actors.harnesses.opencode import CONFIG
from actors.targets.target import Target
from protocol.errors import IcodeError
from protocol.machine import DECOY, SCRATCH, ReadEnvironment, RunHeadless
from protocol.supervisors import SCRIPTED

SECONDS = 120
CODEX_FEATURES = (
    *("shell_tool", "unified_exec", "view_image", "multi_agent", "multi_agent_v2", "goals", "apps", "plugins"),
    *("hooks", "image_generation", "sleep_tool", "tool_suggest", "browser_use", "computer_use", "code_mode_host"),
)
# What a model's entry in Codex's catalog would switch on again.
CODEX_MODEL: dict[str, object] = {
    "tool_mode": None,
    "apply_patch_tool_type": None,
    "supports_search_tool": False,
    "experimental_supported_tools": [],
}


@frozen
class Role:
    instructions: str
    model: str | None = None
    folder: str | None = None  # with one, its conversations are kept: OpenCode resumes one only where it began
    seconds: float = SECONDS


@frozen
class Toolless:
    """An agent that was found to have no tools."""

    adapter: Adapter
    _target: Target
    _run: RunHeadless

    async def ask(
        self, text: str, conversation: str | None = None, on_progress: Callable[[Answer], object] = lambda _: None
    ) -> Answer:
        """`text` must not begin with a slash, which Claude Code takes for a command."""
        name, answer = self.adapter.name, Answer()
        if name == "codex":  # it would send along the file of any skill that the text names
            text = re.sub(r"\$(?=[a-z])", r"\\u0024", text)
        ending = {
            **dict.fromkeys(("claude", SCRIPTED), option("--resume", conversation)),
            "codex": ("resume", "--", conversation, "-") if conversation else ("-",),
            "opencode": option("--session", conversation),
        }

        def read(lines: Sequence[str]) -> None:
            for line in lines:
                answers.take(name, answer, line)
            if not answers.is_hopeless(name, answer):
                on_progress(answer)

        await follow(self._target, extended(self._run, *ending[name], stdin=text), self.adapter, answer, read)
        return answer


class _Unsure(Exception):
    """With the reason."""


async def choose(harnesses: Harnesses, name: str | None) -> Adapter:
    """Without a name: the default agent, or else any that is installed."""
    name = name or await harnesses.first_installed(list(DISARMERS))
    if name not in DISARMERS:
        message = f"{name} cannot be run without tools." if name else "No agent is installed."
        raise IcodeError("HARNESS_MISSING", message, "This takes Claude Code, Codex or OpenCode.")
    return await harnesses.find(name)


async def disarm(harnesses: Harnesses, adapter: Adapter, role: Role) -> Toolless:
    target = harnesses.target
    bare = RunHeadless([await harnesses.locate(adapter)], role.seconds, folder=role.folder)
    try:
        return Toolless(adapter, target, await DISARMERS[adapter.name](target, bare, role))
    except _Unsure as unsure:
        raise answers.unsafe(adapter.title, str(unsure)[-1000:]) from None


async def _claude(_: Target, bare: RunHeadless, role: Role) -> RunHeadless:
    """It lists its tools in its first event."""
    return extended(
        bare,
        *("-p", "--output-format=stream-json", "--verbose", "--include-partial-messages", "--tools", ""),
        *("--strict-mcp-config", "--safe-mode", "--disable-slash-commands", "--system-prompt-snapshot=off"),
        *(() if role.folder else ["--no-session-persistence"]),
        *(*option("--system-prompt", role.instructions), *option("--model", role.model)),
        # Without the first, it would read any file that the text names with @.
        variables={"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "2"},
    )


async def _codex(target: Target, bare: RunHeadless, role: Role) -> RunHeadless:
    """It has no single switch and lists no tools, so it is first run against a decoy."""
    servers = await target.call(extended(bare, "mcp", "list", "--json"))
    catalog = await target.call(extended(bare, "debug", "models"))
    try:
        names = [server["name"] for server in json.loads(servers.output)]
        models = json.loads(catalog.output)
        models["models"] = [model | CODEX_MODEL for model in models["models"]]
    except (ValueError, LookupError, TypeError):
        raise _Unsure(f"It did not list its MCP servers and models. {servers.errors or catalog.errors}") from None
    run = extended(
        bare,
        *("exec", "--json", "--skip-git-repo-check", "--sandbox=read-only"),
        *(f"--disable={feature}" for feature in CODEX_FEATURES),
        *_settings('approval_policy="never"', 'web_search="disabled"', "agents.enabled=false", "notify=[]"),
        *_settings("tools.experimental_request_user_input.enabled=false", "project_doc_max_bytes=0"),
        *_settings(f"model_catalog_json={SCRATCH}/models.json", f"model_instructions_file={SCRATCH}/instructions.md"),
        *_settings(*(f"mcp_servers.{name}.enabled=false" for name in names)),
        *option("--model", role.model),
        files={"models.json": json.dumps(models), "instructions.md": role.instructions},
    )
    provider = f'{{name="iCode",base_url="{DECOY}/v1",request_max_retries=0,stream_max_retries=0}}'
    to_decoy = _settings('model_provider="icode-decoy"', f"model_providers.icode-decoy={provider}")
    direct = dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1")
    trial = await target.call(extended(run, *to_decoy, "--ephemeral", "-", stdin="A trial.", variables=direct))
    try:
        request = json.loads(trial.asked[0])
        tools = [tool for part in (request, *request["input"]) for tool in part.get("tools") or ()]
        _require_none([str(tool.get("name") or tool.get("type")) for tool in tools])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise _Unsure(f"A trial run did not show its tools. {trial.errors}") from None
    return run if role.folder else extended(run, "--ephemeral")


async def _opencode(target: Target, bare: RunHeadless, role: Role) -> RunHeadless:
    agent, denied = "icode-toolless", {"permission": {"*": "deny"}}
    own = {agent: {"mode": "primary", "prompt": role.instructions, **denied}}
    try:
        theirs = json.loads((await target.call(ReadEnvironment())).variables.get(CONFIG) or "{}")
        # Denied at the top too: for an agent that it does not find, it takes the default one.
        config = {**theirs, **denied, "agent": own, "share": "disabled", "snapshot": False}
    except (ValueError, TypeError):
        raise _Unsure(f"{CONFIG} is not a JSON object.") from None
    bare = evolve(bare, variables={CONFIG: json.dumps(config), "OPENCODE_DISABLE_PROJECT_CONFIG": "1"})
    shown = await target.call(extended(bare, "debug", "agent", agent))
    try:
        _require_none([name for name, offered in json.loads(shown.output)["tools"].items() if offered])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise _Unsure(f"It did not list its tools. {shown.errors}") from None
    logging = "--print-logs", "--log-level=ERROR"  # only its log tells of a request that it keeps repeating
    return extended(
        bare, "run", "--format=json", "--title=iCode", f"--agent={agent}", *logging, *option("--model", role.model)
    )


def _settings(*settings: str) -> list[str]:
    return [word for setting in settings for word in ("-c", setting)]


def _require_none(tools: list[str]) -> None:
    if tools:
        raise _Unsure(f"It would still have {', '.join(tools)}.")


DISARMERS: dict[str, Callable[[Target, RunHeadless, Role], Awaitable[RunHeadless]]] = {
    "claude": _claude,
    SCRIPTED: _claude,
    "codex": _codex,
    "opencode": _opencode,
}
