"""Cutting the link loses nothing, and no status lies meanwhile."""

import os
import shutil
import subprocess
from contextlib import suppress

import psutil
import pytest

from protocol.attention import GetOverview
from protocol.editor import KeepText, ReadText
from protocol.endpoint import Endpoint
from protocol.gates import RunGate
from protocol.landing import CancelLanding, Land, Order
from protocol.sessions import NewSession
from protocol.settings import SetSetting
from protocol.system import StopCore
from protocol.terminal import ReadScreen
from protocol.undo import ListCheckpoints
from tests.support import fake_agent
from tests.support.sandbox import each_with, eventually


def holding_hook(remote, name, condition="true"):
    """A git hook on the guest that waits, once. Gives the files that say it has begun and that let it go on."""
    begun, go_on = (remote.guest.folder / file for file in ("begun", "go-on"))
    hook = remote.guest.outside(remote.bench.project().path) / ".git/hooks" / name
    hook.write_text(f"#!/bin/sh\n{condition} || exit 0\ntouch {begun}\nuntil [ -e {go_on} ]; do sleep 0.05; done\n")
    hook.chmod(0o755)
    return begun, go_on


def test_a_turn_and_an_exit_that_happen_while_it_is_cut_are_caught_up_on(sandbox, workbench, desk, remote):
    task = desk.working("hold; write a.txt hello")
    agent, shell = desk.session(task), workbench.session(harness="shell")
    worktree = workbench.worktree(agent)
    workbench.send(shell, "until [ -e ../leave ]; do sleep 0.05; done; echo left-$((6 * 7)); exit 5")
    workbench.shows(shell, "exit 5")

    remote.cut()
    shutil.rmtree(remote.guest.folder / "run")  # as logind does at the end of the last login
    assert [workbench.show(each).state for each in (agent, shell)] == ["unavailable"] * 2
    assert [each.name for each in workbench.call(GetOverview()).cut_off] == [remote.guest.name]
    assert sandbox.refusal("session", "diff", agent.id)["code"] == "TARGET_UNREACHABLE"
    assert sandbox.refusal("session", "remove", shell.id, "--stop")["code"] == "TARGET_UNREACHABLE"
    assert not sandbox.json("diag")["healthy"]
    queued = desk.new("write b.txt later")
    fake_agent.release(worktree)
    (worktree.parent / "leave").touch()
    with remote.guest.host() as host:
        eventually(lambda: "left-42" in host.call(ReadScreen(shell.id)).text and (worktree / "a.txt").exists())
    assert (desk.show(task).status, desk.show(queued).status) == ("running", "queued")

    remote.guest.mend()  # and nobody asks for it
    desk.wait(task, stage="review", tries=1)
    workbench.wait(shell, state="exited", exit_code=5)
    workbench.wait(agent, state="live", activity="done", pid=agent.pid)
    assert [each.prompt for each in workbench.call(ListCheckpoints(agent.id))][-1].startswith("hold")
    desk.wait(queued, stage="review", tries=1)
    assert len(desk.prompts(task)) == 1


def test_a_core_that_starts_without_its_guest_serves_the_rest(sandbox, workbench, desk, wsl):
    task = desk.working("hold; write a.txt hello")
    worktree = desk.worktree(task)
    workbench.kill_core()
    wsl.guest.cut()
    assert [(it["state"], it["worktree_state"]) for it in sandbox.json("diag")["sessions"]] == [
        ("unavailable", "unknown")
    ]
    workbench.guest = None
    desk.reviewed(project="here")
    assert "Catastrophic failure" in sandbox.icode("status").stderr
    fake_agent.release(worktree)
    wsl.mend()
    desk.wait(task, stage="review", tries=1)


@pytest.mark.slow
def test_a_link_that_falls_silent_is_replaced_and_its_host_is_not_called_hung(sandbox, workbench, ssh):
    """It goes through a connection that the person shares, which falls silent with it."""
    with ssh.guest.config.open("a") as config:
        config.write(f" ControlMaster auto\n ControlPath {sandbox.root}/shared\n")
    own = subprocess.Popen([sandbox.bin / "ssh", "-N", "buildbox"], stdin=subprocess.DEVNULL)
    eventually((sandbox.root / "shared").exists)
    session = workbench.wait(workbench.session("hold"), activity="working")
    [relay], [carrier] = ssh.guest.relays(), ssh.guest.carriers()
    frozen = [carrier, *(child for child, name in each_with("name", carrier.children()) if "sshd" in name)]
    for process in frozen:
        process.suspend()
    fake_agent.release(workbench.worktree(session))

    def caught_up():
        overview = workbench.call(GetOverview())
        assert overview.sessions[0].activity == "done"
        return overview

    assert eventually(caught_up, 90).hung_host is None
    assert relay not in ssh.guest.relays()
    for process in (*frozen, own):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    own.wait()


def test_a_checkout_whose_making_is_cut_short_is_taken_back_and_made_again(workbench, desk, wsl):
    begun, go_on = holding_hook(wsl, "post-checkout")
    task = desk.new("write a.txt hello")
    eventually(begun.exists)
    wsl.cut()
    go_on.touch()
    wsl.mend()
    desk.wait(task, stage="review", tries=1)
    assert len(wsl.guest.git(workbench.project().path, "worktree", "list").splitlines()) == 2
    assert len(desk.prompts(task)) == 1


def test_a_branch_that_moves_just_as_the_link_is_lost_counts_as_landed(workbench, desk, wsl):
    task = desk.reviewed()
    begun, go_on = holding_hook(wsl, "reference-transaction", "grep -q refs/heads/main")
    landing = workbench.call(Land(Order([task.id])))
    eventually(begun.exists)
    wsl.cut()
    go_on.touch()
    eventually(lambda: "not known" in desk.landing(landing, "moving").detail)
    assert workbench.refusal(CancelLanding(landing.id)).code == "TARGET_UNREACHABLE"
    wsl.mend()
    desk.landing(landing, "landed")
    desk.wait(task, outcome="merged")
    assert len(wsl.guest.git(workbench.project().path, "log", "--oneline").splitlines()) == 2


def test_a_guest_that_has_rebooted_has_interrupted_sessions(sandbox, workbench, wsl):
    session = workbench.wait(workbench.session("write a.txt hello"), activity="done")
    wsl.cut()
    eventually(lambda: not wsl.guest.relays())
    running = sandbox.processes(variable="WSL_DISTRO_NAME")
    for end in (psutil.Process.suspend, psutil.Process.kill):  # so that none sees another go
        for process in running:
            with suppress(psutil.NoSuchProcess):
                end(process)
    wsl.mend()
    workbench.wait(session, state="exited", interrupted=True)
    assert sandbox.json("session", "wake", session.id)["conversation"] == session.conversation


def test_a_project_on_a_machine_that_is_gone_can_be_abandoned(sandbox, workbench, wsl):
    session = workbench.wait(workbench.session("hold"), activity="working")
    assert sandbox.refusal("project", "remove", "repo", "--abandon")["code"] == "BAD_STATE"
    wsl.cut()
    assert workbench.refusal(NewSession("repo", "shell")).code == "TARGET_UNREACHABLE"
    assert "--abandon" in sandbox.refusal("project", "remove", "repo")["remedy"]
    sandbox.json("project", "remove", "repo", "--abandon")
    assert workbench.call(GetOverview()).cut_off == []

    wsl.mend()
    sandbox.json("project", "add", workbench.project().path, "--target", wsl.guest.name)
    workbench.wait(session, state="live", activity="working", pid=session.pid)


def test_a_forwarded_agents_socket_follows_the_link(workbench, guests):
    workbench.guest = guest = guests("wsl", SSH_AUTH_SOCK="/first/login")
    session = workbench.session(harness="shell")
    workbench.send(session, 'echo "at-$(readlink $SSH_AUTH_SOCK)"')
    workbench.shows(session, "at-/first/login")
    guest.variables["SSH_AUTH_SOCK"] = "/second/login"
    guest.offer("Ubuntu-24.04")
    guest.cut()
    guest.mend()
    eventually(lambda: os.readlink(guest.profile.run / "agent.sock") == "/second/login")


def test_stopping_everything_says_which_guest_it_has_missed(sandbox, workbench, wsl):
    session = workbench.wait(workbench.session("hold"), activity="working")
    wsl.cut()
    assert sandbox.refusal("stop", "--all")["targets"] == [wsl.guest.name]
    assert psutil.pid_exists(session.pid)
    wsl.guest.mend()
    sandbox.json("stop", "--all")
    eventually(lambda: not sandbox.processes())


def test_the_core_stops_although_a_write_waits_for_a_stalled_guest(sandbox, workbench, wsl):
    session = workbench.session(harness="shell")
    workbench.call(SetSetting("files.auto_save", "true"))
    [text], [carrier] = sandbox.client().subscribe(ReadText(session.id, "README.md")), wsl.guest.carriers()
    carrier.suspend()
    workbench.call(KeepText(session.id, "README.md", "an editor", text.origin, b"typed\n"))
    sandbox.json("session", "list")  # which waits for the guest for longer than auto-save pauses
    sandbox.json("stop")
    eventually(lambda: not sandbox.processes(argument="actors"))


def test_checks_on_a_lost_guest_hold_up_no_local_landing(workbench, desk, wsl):
    desk.setting("checks.slots", 1)
    workbench.set(check="sleep 1000")
    stuck = desk.reviewed()
    eventually(lambda: [it for it in desk.session(stuck).terminals if it.state == "live"])
    wsl.cut()
    workbench.guest = None
    workbench.set("here", check="true")
    assert desk.land(desk.reviewed(project="here")).state == "landed"


def test_a_setup_that_ends_while_its_project_is_abandoned_starts_its_agent_later(sandbox, workbench, wsl):
    go_on = wsl.guest.folder / "go-on"
    workbench.set(setup=f"until [ -e {go_on} ]; do sleep 0.05; done")
    session = workbench.session("hold")
    wsl.cut()
    sandbox.json("project", "remove", "repo", "--abandon")
    go_on.touch()
    wsl.mend()
    sandbox.json("project", "add", workbench.project().path, "--target", wsl.guest.name)
    workbench.wait(session, activity="working")


def test_a_setup_whose_start_is_cut_short_runs_once(workbench, desk, wsl):
    workbench.set(setup="echo ran >> ran")
    workbench.session(harness="shell")
    host = psutil.Process(Endpoint.host(wsl.guest.profile).read_card().pid)
    begun, go_on = holding_hook(wsl, "post-checkout")
    task = desk.new("write a.txt hello")
    eventually(begun.exists)
    host.suspend()
    go_on.touch()
    eventually(lambda: [it for it in workbench.call(GetOverview()).sessions if it.task and it.terminals])
    wsl.cut()
    host.resume()
    wsl.mend()
    desk.wait(task, stage="review", tries=1)
    assert (desk.worktree(task) / "ran").read_text() == "ran\n"


def test_a_rebase_whose_agent_is_cut_short_begins_again(sandbox, workbench, desk, wsl):
    project = workbench.project(files={"s.txt": "base\n"})
    workbench.set(bypass_permissions="true")
    task = desk.reviewed("write s.txt mine")
    (wsl.guest.outside(project.path) / "s.txt").write_text("theirs\n")
    wsl.guest.git(project.path, "commit", "-am", "Theirs")
    resolving = "write s.txt both; run git add s.txt && git rebase --continue; say Done."
    fake_agent.leave_errands(sandbox.home, "hold; say Never.", resolving)
    workbench.call(RunGate(task.id, "rebase"))
    eventually(lambda: fake_agent.errands(sandbox.home))
    wsl.cut()
    wsl.mend()
    assert eventually(lambda: (gate := desk.show(task).gate).status != "running" and gate).status == "passed"
    assert (desk.worktree(task) / "s.txt").read_text() == "both\n"


def test_a_cancel_that_the_guest_never_hears_leaves_no_worktree(sandbox, workbench, desk, wsl):
    begun, go_on = holding_hook(wsl, "post-checkout")
    task = desk.new("write a.txt hello")
    eventually(begun.exists)
    wsl.guest.carriers()[0].suspend()
    with subprocess.Popen([*sandbox.command, "task", "cancel", task.id], stdout=subprocess.DEVNULL):
        eventually(lambda: desk.show(task).situation == "stopping")
        sandbox.json("session", "list")  # which waits for the guest for longer than a cancel does
        go_on.touch()
        wsl.cut()
        wsl.mend()
    desk.wait(task, outcome="cancelled")
    assert wsl.guest.git(workbench.project().path, "branch") == "* main"


def test_a_guest_that_takes_long_to_answer_holds_up_no_list(sandbox, workbench, wsl):
    session = workbench.session(harness="shell")
    sandbox.json("stop")
    sandbox.script("wsl.exe", 'test "$1" = -d && exec sleep 600')
    assert [it["state"] for it in sandbox.json("session", "list")] == ["unavailable"]
    assert sandbox.json("radar", timeout=60) == []
    assert workbench.show(session).state == "unavailable" and wsl.info.state == "connecting"


@pytest.mark.fresh_guests  # it changes the install
def test_a_guests_wrong_clock_does_not_show_in_its_sessions(workbench, wsl):
    wsl.steps()
    [libraries] = wsl.guest.profile.home.glob("program/lib/*/site-packages")
    (libraries / "late.pth").write_text("import time; time.time = lambda real=time.time: real() - 3600\n")
    workbench.call(StopCore(everything=True))
    eventually(lambda: not workbench.sandbox.processes())
    session = workbench.session(harness="shell")
    workbench.send(session, "exit")
    assert workbench.wait(session, state="exited").since >= session.created_at
