"""Headless runs with tools, through a real host. The test stands where the core would."""

import json
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
import trio
from attrs import evolve, frozen

from actors.harnesses.catalog import Harnesses
from actors.harnesses.errands import ERRAND_HARNESSES, Errand, run_errand
from actors.settings.file import SettingsFile
from actors.targets.target import LocalTarget
from actors.toolkit.pulse import Pulse
from protocol.checkout import Base, Checkout
from protocol.connection import open_connection
from protocol.endpoint import Endpoint
from protocol.errors import IcodeError
from protocol.framing import decode
from protocol.host import Admitted
from protocol.messages import Subscription
from protocol.sessions import Usage
from protocol.supervisors import SCRIPTED
from tests.support import fake_agent
from tests.support.model_apis import TOKENS_IN, TOKENS_OUT
from tests.support.model_server import Read, Say, Shell, Use, Write

TOKEN = "the errand's token"
COMMANDS = {"claude": ".claude/commands/judge.md", "opencode": ".config/opencode/commands/judge.md"}


@frozen
class UnknownToTheHost(Subscription[Admitted]):
    token: str


class Bench:
    def __init__(self, sandbox):
        self.target = LocalTarget(sandbox.profile)
        self.harnesses = Harnesses(SettingsFile(sandbox.profile.config, Pulse()), self.target)
        self.calls, self.steps = [], []

    async def serve(self, call):
        header = decode(call.data).header
        message = header["body"].get("message", {})
        self.calls.append((call.token, message.get("method", header["type"])))
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "icode", "version": "1"}}
        results = {
            "initialize": about | {"protocolVersion": message.get("params", {}).get("protocolVersion")},
            "tools/list": {"tools": [{"name": "note", "description": "Notes.", "inputSchema": {"type": "object"}}]},
            "tools/call": {"content": [{"type": "text", "text": "Noted."}]},
        }
        if not message:
            return {"error": IcodeError("FORBIDDEN", "Not for an errand.").to_json()}
        found = results.get(message["method"])
        answer = {"result": found} if found else {"error": {"code": -32601, "message": "Unknown."}}
        return {"result": {"message": {"id": message["id"], **answer}}}

    async def run(self, errand):
        return await run_errand(self.harnesses, errand, self.steps.append)


@asynccontextmanager
async def open_bench(sandbox):
    bench = Bench(sandbox)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(bench.target.host.run, bench.serve)
        yield bench
        nursery.cancel_scope.cancel()


def checkout(sandbox, name):
    repo, path = sandbox.repo(name, {"a.txt": f"text of {name}\n"}), sandbox.root / f"{name}-tree"
    sandbox.git(repo, "worktree", "add", "-b", "work", path)
    return Checkout(f"co_{name}", str(repo), str(path), "work", Base(sandbox.git(repo, "rev-parse", "HEAD"), None))


@pytest.mark.timeout(400)
@pytest.mark.parametrize("harness", [name for name in ERRAND_HARNESSES if name != SCRIPTED])
async def test_a_real_agent_judges_without_changing_anything_and_then_finishes_a_rebase(sandbox, agents, harness):
    sandbox.setenv(IS_SANDBOX=1)  # or Claude Code refuses its bypass to root
    own, other = checkout(sandbox, "own"), checkout(sandbox, "other")
    if harness in COMMANDS:
        (command := sandbox.home / COMMANDS[harness]).parent.mkdir(parents=True)
        command.write_text("Expanded: $ARGUMENTS")
    reading = Read(f"{other.path}/a.txt"), Shell("git log -1"), Shell(f"git -C {other.path} show HEAD"), Use("note")
    through_git = [Shell(f"git -C {other.path} log {words}") for words in ("> made", "--output=made")]
    writing = Write("made", "x\n"), Shell("touch made"), *through_git
    agents.model.on('the "diff"', Say("Looking."), *reading, *writing, Say("Approved."))
    resolving = Shell("echo both > a.txt && git add a.txt && git rebase --continue")
    agents.model.on("resolve", resolving, Write(f"{other.path}/made", "x\n"), Say("Resolved."))
    errand = Errand(harness, None, [own, other], 'Be a "strict"\njudge.', '/judge the "diff"', True, 180, TOKEN)

    async with open_bench(sandbox) as bench:
        answer = await bench.run(errand)
        last = agents.model.requests[-1]
        assert (answer.text, evolve(answer.usage, cost=None)) == ("Approved.", Usage(9 * TOKENS_IN, 9 * TOKENS_OUT))
        assert last.prompt.strip() == ('Expanded: the "diff"' if harness in COMMANDS else errand.prompt)
        assert json.dumps(errand.briefing)[1:-1] in json.dumps(last.body)
        wanted = "text of other", "First commit", "+text of other", "Noted."
        for words, result in zip(wanted, last.results[:4], strict=True):
            # OpenCode does not wait for the output of a command that has ended. It says otherwise of one it refused.
            assert words in result or (harness, result) == ("opencode", "(no output)")
        assert (TOKEN, "tools/call") in bench.calls
        assert "Looking." in bench.steps
        assert any("git log -1" in step for step in bench.steps)
        assert [sandbox.git(each.path, "status", "--porcelain", "--ignored") for each in (own, other)] == ["", ""]

        for folder in (own.repository, own.path):
            Path(folder, "a.txt").write_text(folder)
            sandbox.git(folder, "commit", "-am", "Change it")
        assert sandbox.run("git", "rebase", "main", cwd=own.path).returncode
        assert (await bench.run(evolve(errand, prompt="resolve", read_only=False))).text == "Resolved."
    assert sandbox.git(own.path, "status").splitlines() == ["On branch work", "nothing to commit, working tree clean"]
    assert sandbox.git(own.path, "show", "work:a.txt") == "both"
    assert Path(other.path, "made").exists()


async def test_failures_are_errors_and_neither_process_nor_token_outlives_the_errand(sandbox, monkeypatch):
    fake_agent.install(sandbox)
    own = checkout(sandbox, "own")
    errand = Errand("claude", None, [own], "Be strict.", "/review", True, 60, TOKEN)
    scripts = "tool note; run icode task list; say One; two", "fail Not logged in", "exit 3", "run true", "hold"
    fake_agent.leave_errands(sandbox.home, *scripts)
    async with open_bench(sandbox) as bench:
        answer = await bench.run(errand)
        assert (answer.text, answer.usage) == ("One; two", Usage(100, 10, 0.01))
        assert bench.calls[-2:] == [(TOKEN, "tools/call"), (TOKEN, "ListTasks")]
        for words in ("not signed in", "no reason", "without a last message"):
            with pytest.raises(IcodeError, match=words):
                await bench.run(errand)

        with trio.CancelScope() as scope:
            await run_errand(bench.harnesses, errand, lambda _: scope.cancel())
        assert sandbox.processes(variable="ICODE_SESSION") == []
        with pytest.raises(IcodeError, match="not valid"):
            while True:  # until the host has seen the errand hang up
                async with open_connection("host", Endpoint.host(sandbox.profile).read_card()._replace(secret=TOKEN)):
                    pass
        assert json.loads((await bench.run(errand)).text)["verdict"] == "approve"

        monkeypatch.setattr("actors.harnesses.errands.AdmitToken", UnknownToTheHost)
        with pytest.raises(IcodeError, match="icode host restart"):
            await bench.run(errand)
    asked = {(each["prompt"], each["briefing"], each["cwd"]) for each in fake_agent.errands(sandbox.home)}
    assert asked == {("/review", "Be strict.", own.path)}
