"""What iCode must know about an agent CLI. An adapter is pure: it builds command lines and reads reports."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from attrs import field, frozen

from actors.harnesses.servers import Server
from actors.harnesses.signals import Hook
from protocol.checkout import Checkout, GitFolders
from protocol.host import Helpers
from protocol.messages import Request

Payload = Mapping[str, Any]

GIT_READS = ("diff", "log", "show", "status")  # what a read-only agent may run unasked, though not with --output


@frozen
class Place:
    checkout: Checkout
    git: GitFolders


@frozen
class Context:
    checkout: Checkout
    git: GitFolders
    helpers: Helpers
    environment: Mapping[str, str]
    prompt: str | None
    model: str | None
    bypass_permissions: bool
    conversation: str | None = None  # to resume
    servers: Sequence[Server] = ()
    briefing: str | None = None
    reminder: str | None = None  # comes with every prompt
    read_only: bool = False
    also: Sequence[Place] = ()  # further checkouts that it works in

    @property
    def places(self) -> list[Place]:
        return [Place(self.checkout, self.git), *self.also]

    @property
    def reads_elsewhere(self) -> list[str]:
        """Patterns of the commands that read the further checkouts."""
        return [f"git -C {shlex.quote(place.checkout.path)} {verb} *" for place in self.also for verb in GIT_READS]

    @property
    def standing_orders(self) -> str:
        """For the system prompt of a launch that has no hook to repeat the reminder."""
        return "\n\n".join(filter(None, [self.briefing, self.reminder]))


@frozen
class Launch:
    arguments: tuple[str, ...]
    environment: Mapping[str, str] = field(factory=dict)
    hooked: bool = False  # it carries our hooks or plugin, and with them the context's servers


@frozen
class Adapter:
    name: str
    title: str
    program: str | None  # None for the user's login shell
    # The best launch first. Each later one asks less of the CLI, in case a new version refuses the one before.
    launches: Callable[[Context], list[Launch]]
    read_hook: Callable[[Payload], Hook | None] | None = None
    # What the target must do so that no folder-trust dialog comes up.
    trust: Callable[[Place], Request[None]] | None = None
    shown_error: Callable[[str], str | None] | None = None  # reads from its screen why a turn has failed
    version_arguments: tuple[str, ...] = ()
    install: str | None = None
    agent: bool = True
    takes_prompt: bool = True
    takes_model: bool = False
    takes_servers: bool = False
    # After its first hook it may still lose input, until it sends a status or this many seconds have passed.
    warm_up: float = 0.0
    ready_at_cursor: bool = False  # its warm-up also ends when it shows its cursor
    restores_prompt: bool = False  # an early interrupt puts the prompt back into the input box
    has_permissions: bool = False  # it has permission prompts that iCode knows how to bypass
    resumes: bool = False  # its launches can resume a conversation by its id
    home_variables: tuple[str, ...] = ()  # those that say where it keeps its conversations


def option(name: str, value: str | None) -> tuple[str, ...]:
    """In one word, so that a value which begins with a dash stays a value."""
    return (f"{name}={value}",) if value else ()


def text_at(payload: Any, *path: str | int) -> str:
    """The text at `path` in an agent's JSON, or nothing if its shape is another."""
    try:
        for step in path:
            payload = payload[step]
    except (LookupError, TypeError):
        return ""
    return payload if isinstance(payload, str) else ""


def number_at(payload: Any, *path: str) -> int:
    for step in path:
        payload = payload.get(step) if isinstance(payload, dict) else None
    return payload if isinstance(payload, int) else 0
