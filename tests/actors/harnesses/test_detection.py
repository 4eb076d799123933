from actors.harnesses.command import with_prompt
from protocol.harnesses import ListHarnesses
from protocol.sessions import NewSession
from tests.support import fake_agent


def found(workbench):
    return {each.name: (each.status, each.version) for each in workbench.call(ListHarnesses())}


def test_available_missing_and_failed_are_told_apart_and_a_failure_is_not_kept(sandbox, workbench):
    sandbox.script("codex", "echo 'cannot load a library' >&2; exit 127")
    assert {name: found(workbench)[name] for name in ("claude", "codex", "opencode")} == {
        "claude": ("available", "2.0.0"),
        "codex": ("failed", None),
        "opencode": ("missing", None),
    }
    sandbox.script("codex", "echo codex-cli 1.2.3")
    assert found(workbench)["codex"] == ("available", "1.2.3")


def test_a_missing_agent_is_refused_with_its_install_command_and_found_once_installed(sandbox, workbench):
    (sandbox.bin / "claude").unlink()
    request = NewSession(workbench.project().id, "claude")
    error = workbench.refusal(request)
    assert error.code == "HARNESS_MISSING"
    assert "@anthropic-ai/claude-code" in error.remedy

    elsewhere = sandbox.root / "version-manager"
    elsewhere.mkdir()
    fake_agent.install(sandbox).rename(elsewhere / "claude")
    with (sandbox.home / ".bash_profile").open("a") as profile:
        print(f"PATH=$PATH:{elsewhere}", file=profile)
    workbench.wait(workbench.call(request), activity="idle")


def test_a_command_gets_the_prompt_as_one_argument_and_its_exit_code_is_its_result(sandbox, workbench):
    sandbox.script("tool", 'printf "[%s]" "$@"; [ $# = 2 ]')
    sandbox.config('[harness.tool]\ncommand = ["tool", "--say", "{prompt}"]\n')
    prompted, bare = workbench.session("two words; $(id)", "tool"), workbench.session(None, "tool")
    workbench.wait(prompted, state="exited", exit_code=0, activity="done")
    workbench.wait(bare, state="exited", exit_code=1, activity="failed")
    assert [workbench.screen(each).strip() for each in (prompted, bare)] == ["[--say][two words; $(id)]", "[--say]"]


def test_an_agent_that_refuses_our_options_starts_without_them_and_says_so(sandbox, workbench):
    fake_agent.install(sandbox, "claude", "--refuse-settings", "--no-status")
    session = workbench.session("write a.txt hi")
    session = workbench.wait(session, state="live", incarnation=2, activity="unknown")
    workbench.shows(session, "Finished: write a.txt hi")
    assert "refused iCode's options" in session.notice


def test_a_prompt_never_becomes_an_option():
    assert with_prompt(["{prompt}", "--say={prompt}"], "--yes") == (" --yes", "--say=--yes")
