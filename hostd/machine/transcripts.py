"""Reads what a conversation has used from the agent's own record of it, in bounded memory."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path

import trio

from hostd.machine.usage import claude_usage, codex_usage, opencode_usage
from hostd.machine.variables import home_of
from protocol.machine import Environment, ReadUsage
from protocol.sessions import Usage

MAX_LINE = 4 * 2**20  # a longer one holds a tool's output or an image
MAX_MESSAGES = 50_000  # remembered, so as to count each once
WITH_SUBAGENTS = """
    WITH RECURSIVE family(id) AS (SELECT ? UNION SELECT session.id FROM session JOIN family ON parent_id = family.id)
    SELECT tokens_input, tokens_output, tokens_reasoning, tokens_cache_read, tokens_cache_write, cost
    FROM session WHERE id IN family
"""

_ID = re.compile(r"[\w-]{8,200}")  # it comes from a hook, and goes into a pattern of paths
_READING = trio.CapacityLimiter(1)  # many turns may end at once, and none of this is urgent


async def read_usage(request: ReadUsage, environment: Environment) -> Usage:
    if request.harness not in _READERS or not _ID.fullmatch(request.conversation):
        return Usage()
    variables = {name: value for name, value in (environment.variables | request.home).items() if value}
    read = _READERS[request.harness]
    return await trio.to_thread.run_sync(
        read, request.conversation, variables, limiter=_READING, abandon_on_cancel=True
    )


def _claude(conversation: str, variables: Mapping[str, str]) -> Usage:
    """Each block of a message repeats the message's usage so far. The cost is a running total, noted at exit."""
    projects = _folder(variables, "CLAUDE_CONFIG_DIR", ".claude") / "projects"
    files = [*projects.glob(f"*/{conversation}.jsonl"), *projects.glob(f"*/{conversation}/subagents/**/*.jsonl")]
    total, cost = Usage(), 0.0
    messages: dict[str, Usage] = {}
    for file in files:
        for entry in _entries(file, b'"usage"', b'"cost-state"'):
            match entry:
                case {"forkedFrom": dict()}:
                    pass  # copied from another conversation
                case {"type": "assistant", "message": {"id": str(id), "usage": tokens}}:
                    messages[id] = claude_usage(tokens)
                    if len(messages) > MAX_MESSAGES:
                        total += messages.pop(next(iter(messages)))
                case {"type": "cost-state", "totalCostUSD": dollars}:
                    cost = max(cost, claude_usage(None, dollars).cost or 0)
    return sum(messages.values(), total + claude_usage(None, cost))


def _codex(conversation: str, variables: Mapping[str, str]) -> Usage:
    """It keeps a running total, across resumes too."""
    total = Usage()
    for file in sorted(_folder(variables, "CODEX_HOME", ".codex").glob(f"sessions/*/*/*/*-{conversation}.jsonl")):
        for entry in _entries(file, b'"token_count"'):
            match entry:
                case {"payload": {"type": "token_count", "info": {"total_token_usage": tokens}}}:
                    total = codex_usage(tokens)
    return total


def _opencode(conversation: str, variables: Mapping[str, str]) -> Usage:
    import sqlite3  # a second SQLite beside the core's own, which only OpenCode's users need

    data = _folder(variables, "XDG_DATA_HOME", ".local/share") / "opencode"
    address = f"{(data / variables.get('OPENCODE_DB', 'opencode.db')).absolute().as_uri()}?mode=ro"
    total = Usage()
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as db:
        for fresh, output, reasoning, read, write, cost in db.execute(WITH_SUBAGENTS, [conversation]):
            tokens = {"input": fresh, "output": output, "reasoning": reasoning, "cache": {"read": read, "write": write}}
            total += opencode_usage(tokens, cost)
    return total


def _folder(variables: Mapping[str, str], name: str, in_home: str) -> Path:
    return Path(variables.get(name) or home_of(variables) / in_home)


def _entries(file: Path, *marks: bytes) -> Iterator[object]:
    """Of the lines that hold one of `marks`. One that is too long, or still being written, does not parse."""
    with suppress(OSError), file.open("rb") as lines:
        while line := lines.readline(MAX_LINE):
            if any(mark in line for mark in marks):
                with suppress(ValueError, RecursionError):
                    yield json.loads(line)


_READERS: dict[str, Callable[[str, Mapping[str, str]], Usage]] = {
    "claude": _claude,
    "codex": _codex,
    "opencode": _opencode,
}
