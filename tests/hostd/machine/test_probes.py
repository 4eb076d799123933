import pytest

from hostd.machine import probes
from hostd.machine.service import Machine
from protocol.machine import ListFolders, Probe, ProbeProgram
from protocol.projects import Folder


async def ask(request):
    return await Machine().handlers[type(request)](request)


@pytest.mark.parametrize(
    ("script", "version"),
    [
        ("echo '2.1.3 (Claude Code)'", "2.1.3"),
        ("echo 'node 18.1 is old' >&2; echo codex-cli 0.50.0-alpha.2", "0.50.0-alpha.2"),
        ("echo v1.2. >&2", "1.2"),
        ("echo nightly", None),
    ],
)
async def test_the_version_is_the_bare_number(sandbox, script, version):
    path = sandbox.script("agent", script)
    assert await ask(ProbeProgram("agent", ("--version",))) == Probe("available", str(path), version)


async def test_without_version_arguments_nothing_runs(sandbox):
    path = sandbox.script("agent", "exit 1")
    assert await ask(ProbeProgram(str(path))) == Probe("available", str(path))


@pytest.mark.parametrize(
    ("script", "problem"),
    [("sleep 600", "gave no answer"), ("echo broken >&2; exit 4", "4. broken"), ("#!/no/node\n", "could not be run")],
)
async def test_a_program_that_does_not_answer_is_failed_and_not_missing(sandbox, monkeypatch, script, problem):
    monkeypatch.setattr(probes, "VERSION_SECONDS", 0.3 if "sleep" in script else 60)
    sandbox.script("agent", script)
    probe = await ask(ProbeProgram("agent", ("--version",)))
    assert probe.status == "failed"
    assert problem in probe.problem


async def test_a_program_without_its_executable_bit_is_failed(sandbox):
    sandbox.script("agent", "true").chmod(0o644)
    assert (await ask(ProbeProgram("agent"))).status == "failed"


async def test_only_a_look_on_the_login_path_says_missing(sandbox):
    assert (await ask(ProbeProgram("agent"))).status == "missing"
    (sandbox.home / ".bash_profile").write_text("exit")
    assert (await ask(ProbeProgram("agent"))).status == "failed"
    assert (await ask(ProbeProgram("git"))).status == "available"


async def test_folders_are_completed(sandbox):
    home = sandbox.home
    for name in ("Code/.git", "cooking", "docs", ".config"):
        (home / name).mkdir(parents=True)
    (home / "coffee.txt").touch()
    assert await ask(ListFolders("~/co")) == [Folder(f"{home}/Code", True), Folder(f"{home}/cooking", False)]
    assert len(await ask(ListFolders("~"))) == 3
    assert await ask(ListFolders(f"{home}/.")) == [Folder(f"{home}/.config", False)]
    assert await ask(ListFolders("~/none/")) == await ask(ListFolders("relative")) == []
