"""Asks an agent one question, with no tool, MCP server, hook or project of the user's within its reach.

A version that does not know one of these options refuses to start, which is better than a run with tools.
"""

import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from typing import Any

from attrs import frozen

from actors.harnesses.adapter import Adapter, option, text_at
from actors.harnesses.opencode import CONFIG
from actors.targets.target import Target
from actors.toolkit.text import printable, shorten
from protocol.errors import IcodeError
from protocol.machine import SCRATCH, Ran, ReadEnvironment, RunHeadless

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
class Question:
    instructions: str
    text: str  # it must not begin with a slash, which Claude Code takes for a command
    model: str | None = None


@frozen
class _Agent:
    target: Target
    program: str

    async def run(self, *arguments: str, **more: Any) -> Ran:
        return await self.target.call(RunHeadless([self.program, *arguments], SECONDS, **more))


class _Failed(Exception):
    """With what the agent said."""


async def ask(target: Target, adapter: Adapter, program: str, question: Question) -> str:
    try:
        return await ASKERS[adapter.name](_Agent(target, program), question)
    except _Failed as failure:
        said = shorten(printable(str(failure)).strip(), 1000) or "It gave no reason."
        remedy = "Check in a session that it is signed in, within its limit and up to date."
        raise IcodeError("HARNESS_FAILED", f"{adapter.title} gave no answer:\n{said}", remedy) from None


async def _claude(agent: _Agent, question: Question) -> str:
    ran = await agent.run(
        *("-p", "--output-format=stream-json", "--verbose", "--no-session-persistence", "--tools", ""),
        *("--strict-mcp-config", "--safe-mode", "--disable-slash-commands", "--system-prompt-snapshot=off"),
        *(*option("--system-prompt", question.instructions), *option("--model", question.model)),
        stdin=question.text,
        variables={"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"},  # or it would read any file that the text names with @
    )
    for event in _events(ran, "result"):
        if event.get("is_error"):  # its subtype says "success" even then
            raise _Failed(text_at(event, "result"))
        return text_at(event, "result")
    raise _Failed(ran.errors)


async def _codex(agent: _Agent, question: Question) -> str:
    servers, catalog = await agent.run("mcp", "list", "--json"), await agent.run("debug", "models")
    try:
        names = [server["name"] for server in json.loads(servers.output)]
        models = json.loads(catalog.output)
        models["models"] = [model | CODEX_MODEL for model in models["models"]]
    except (ValueError, LookupError, TypeError):
        raise _Failed(
            f"Its tools cannot be switched off, so it was not run. {servers.errors or catalog.errors}"
        ) from None
    settings = [
        *('approval_policy="never"', 'web_search="disabled"', "agents.enabled=false", "notify=[]"),
        "tools.experimental_request_user_input.enabled=false",
        *(f"model_catalog_json={SCRATCH}/models.json", f"model_instructions_file={SCRATCH}/instructions.md"),
        *(f"mcp_servers.{name}.enabled=false" for name in names),
    ]
    ran = await agent.run(
        *("exec", "--json", "--skip-git-repo-check", "--ephemeral", "--sandbox=read-only"),
        *(f"--disable={feature}" for feature in CODEX_FEATURES),
        *(word for setting in settings for word in ("-c", setting)),
        *(*option("--model", question.model), "-"),
        stdin=question.text,
        files={"models.json": json.dumps(models), "instructions.md": question.instructions},
    )
    for event in _events(ran, "turn.failed"):
        raise _Failed(text_at(event, "error", "message"))
    items = (event.get("item") for event in _events(ran, "item.completed"))
    return _last([text_at(item, "text") for item in items if text_at(item, "type") == "agent_message"], ran)


async def _opencode(agent: _Agent, question: Question) -> str:
    denied = {"permission": {"*": "deny"}}
    own = {"icode-toolless": {"mode": "primary", "prompt": question.instructions, **denied}}
    try:
        theirs = json.loads((await agent.target.call(ReadEnvironment())).variables.get(CONFIG) or "{}")
        # Denied at the top too: for an agent that it does not find, it takes the default one.
        config = {**theirs, **denied, "agent": own, "share": "disabled"}
    except (ValueError, TypeError):
        raise _Failed(f"{CONFIG} is not a JSON object, so its tools cannot be switched off.") from None
    ran = await agent.run(
        *("run", "--format=json", "--title=iCode", "--agent=icode-toolless", *option("--model", question.model)),
        stdin=question.text,
        variables={CONFIG: json.dumps(config)},
    )
    for event in _events(ran, "error"):
        raise _Failed(text_at(event, "error", "data", "message") or text_at(event, "error", "name"))
    return _last([text_at(event, "part", "text") for event in _events(ran, "text")], ran)


def _events(ran: Ran, kind: str) -> Iterator[dict[str, Any]]:
    for line in ran.output.split("\n"):
        with suppress(ValueError):
            if text_at(event := json.loads(line), "type") == kind:
                yield event


def _last(messages: list[str], ran: Ran) -> str:
    if ran.code or not messages:
        raise _Failed(ran.errors)
    return messages[-1]


ASKERS: dict[str, Callable[[_Agent, Question], Awaitable[str]]] = {
    "claude": _claude,
    "codex": _codex,
    "opencode": _opencode,
}
