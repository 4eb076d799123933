"""Runs an agent once, with tools and no terminal, in a checkout."""

import json
import re
from collections.abc import Callable, Sequence

import trio
from attrs import evolve, field, frozen

from actors.harnesses import answers, claude, codex, opencode, progress
from actors.harnesses.adapter import Context, Place, option
from actors.harnesses.answers import Answer
from actors.harnesses.catalog import Harnesses
from actors.harnesses.headless import extended, follow
from actors.harnesses.servers import OWN_SERVER, Program
from actors.targets.target import Target
from protocol.checkout import Checkout, LocateCheckout
from protocol.connection import sole_error
from protocol.errors import IcodeError
from protocol.host import Admitted, AdmitToken, InstallHelpers
from protocol.machine import SCRATCH, ReadEnvironment, RunHeadless
from protocol.sessions import MAX_PROMPT_BYTES
from protocol.supervisors import SCRIPTED

_SLASH_COMMAND = re.compile(r"/([\w:.-]+)(?:\s+|$)(.*)", re.DOTALL)


@frozen
class Errand:
    harness: str
    model: str | None
    checkouts: Sequence[Checkout]  # it runs in the first, and reaches the rest
    briefing: str  # added to the system prompt
    prompt: str  # as typed, so it may be a slash command
    read_only: bool  # or else it does anything unasked
    seconds: float
    token: str = field(repr=False)  # by which the core knows its calls


async def run_errand(harnesses: Harnesses, errand: Errand, on_progress: Callable[[str], object]) -> Answer:
    """`on_progress` gets a line for each use of a tool and each remark. The answer's text is the last message."""
    _check(errand)
    target, adapter = harnesses.target, await harnesses.find(errand.harness)
    run = await _plan(target, await harnesses.locate(adapter), errand)
    answer = Answer(conversation="")  # with None, a refused option would be told as a run that is not free of tools

    def read(lines: Sequence[str]) -> None:
        for line in lines:
            for step in progress.take(adapter.name, answer, line):
                on_progress(step)

    with sole_error():
        async with trio.open_nursery() as nursery:
            await nursery.start(_keep_admitted, target, errand.token)
            await follow(target, run, adapter, answer, read)
            nursery.cancel_scope.cancel()
    if not answer.text.strip():
        raise answers.error_of(adapter.title, evolve(answer, failure="It ended without a last message."))
    return answer


def _check(errand: Errand) -> None:
    if errand.harness not in ERRAND_HARNESSES:
        message = f"{errand.harness[:100]} cannot be run without a terminal."
        raise IcodeError("HARNESS_MISSING", message, "This takes Claude Code, Codex or OpenCode.")
    if "\0" in errand.briefing or len(errand.briefing.encode(errors="replace")) > MAX_PROMPT_BYTES:
        raise IcodeError("BAD_VALUE", f"A briefing has at most {MAX_PROMPT_BYTES:,} bytes, and no NUL character.")


async def _keep_admitted(target: Target, token: str, task_status: trio.TaskStatus[None]) -> None:
    async def admitted(_: Admitted) -> None:
        task_status.started()

    try:
        await target.host.subscribe(AdmitToken(token), admitted)
    except IcodeError as error:
        if error.code != "UNKNOWN_REQUEST":
            raise
        message = "The terminal host is older than this iCode, and cannot give a headless agent iCode's tools."
        raise IcodeError("HOST_TOO_OLD", message, "Run `icode host restart`.") from None


async def _plan(target: Target, program: str, errand: Errand) -> RunHeadless:
    first, *also = [Place(each, await target.call(LocateCheckout(each))) for each in errand.checkouts]
    helpers = await target.host.call(InstallHelpers())
    login = await target.call(ReadEnvironment())
    context = Context(
        *(first.checkout, first.git, helpers, login.variables, errand.prompt, errand.model),
        bypass_permissions=True,  # nobody is there to ask
        servers=[Program(OWN_SERVER, tuple(helpers.bridge), ("ICODE_TOKEN",))],
        briefing=errand.briefing,
        read_only=errand.read_only,
        also=also,
    )
    variables = {
        "ICODE_SESSION": first.checkout.id,
        "ICODE_SOCKET": helpers.socket,
        "ICODE_TOKEN": errand.token,
        "ICODE_PROJECT_ROOT": first.checkout.repository,
        "PATH": login.path_with(helpers.bin),
        "GIT_EDITOR": "true",  # `git rebase --continue` would wait for one
    }
    bare = RunHeadless([program], errand.seconds, errand.prompt, variables, folder=first.checkout.path)
    return _PLANNERS[errand.harness](bare, context)


def _claude(bare: RunHeadless, context: Context) -> RunHeadless:
    return extended(
        bare,
        *("-p", "--output-format=stream-json", "--verbose", "--no-session-persistence"),
        "--strict-mcp-config",  # headless, it would start a repository's servers without the person's consent
        *(*claude.servers(context), *claude.access(context)),
        *(*option("--append-system-prompt", context.briefing), *option("--model", context.model)),
    )


def _codex(bare: RunHeadless, context: Context) -> RunHeadless:
    return extended(
        bare,
        *("exec", "--json", "--ephemeral", "-c", 'approval_policy="never"', "-c", "notify=[]"),
        f"--sandbox={'read-only' if context.read_only else 'workspace-write'}",
        *(*codex.writable(context), *codex.trusted(context), *codex.servers(context)),
        *(*codex.instructed(context.briefing), *option("--model", context.model), "-"),
    )


def _opencode(bare: RunHeadless, context: Context) -> RunHeadless:
    try:
        config = opencode.config(context)
        config |= {"share": "disabled", "snapshot": False}
        config["instructions"] = [*config.get("instructions", []), "{env:ICODE_BRIEFING_FILE}"]
        # Or whatever it would have asked about ends the run.
        config["experimental"] = config.get("experimental", {}) | {"continue_loop_on_deny": True}
    except (ValueError, AttributeError, TypeError):
        message = f"{opencode.CONFIG} is not a configuration of OpenCode."
        raise IcodeError("HARNESS_FAILED", message, "Mend it, and run `icode harness list --refresh`.") from None
    command = _SLASH_COMMAND.fullmatch(bare.stdin)
    return extended(
        bare,
        *("run", "--format=json", "--title=iCode", "--print-logs", "--log-level=ERROR"),
        *(() if context.read_only else ["--auto"]),
        *(*option("--command", command[1] if command else None), *option("--model", context.model)),
        stdin=command[2] if command else bare.stdin,
        variables=bare.variables
        | {opencode.CONFIG: json.dumps(config), "ICODE_BRIEFING_FILE": f"{SCRATCH}/briefing.md"},
        files={"briefing.md": context.briefing or ""},
    )


_PLANNERS = {"claude": _claude, "codex": _codex, "opencode": _opencode, SCRIPTED: _claude}
ERRAND_HARNESSES = tuple(_PLANNERS)
