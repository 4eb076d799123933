import json
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.pages import ControlRoom


@contextmanager
def demo(sandbox):
    command = [*sandbox.command, "demo", "--no-open", "--json"]
    with subprocess.Popen(command, env=sandbox.env, stdout=subprocess.PIPE) as process:
        try:
            printed = json.loads(process.stdout.readline())
            yield SimpleNamespace(process=process, link=printed["url"], profile=Path(printed["profile"]))
        finally:
            process.send_signal(signal.SIGHUP)


def processes_of(sandbox, demo):
    found = []
    for process in sandbox.processes(variable="ICODE_HOME"):
        with suppress(psutil.Error):
            found += [process] * (process.environ().get("ICODE_HOME") == str(demo.profile))
    return found


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.cold  # a demo finds its core by its variables, and a fork shows those of its origin
@pytest.mark.timeout(300)  # two demos, each with seven agents
def test_a_newcomer_tries_everything_and_nothing_of_theirs_is_touched_or_left(sandbox, page):
    for name in ("claude", "codex", "opencode", "gh", "wsl.exe"):
        sandbox.script(name, f"touch {sandbox.home}/{name}-ran")
    repository = sandbox.repo()
    (sandbox.home / ".gitconfig").write_text("[commit]\ngpgsign = true\n")  # with which no commit would succeed
    own = files_in(sandbox.home)
    with demo(sandbox) as killed:
        killed.process.kill()
    assert processes_of(sandbox, killed)

    with demo(sandbox) as running:
        assert not killed.profile.parent.exists()
        assert not processes_of(sandbox, killed)
        inside = {"ICODE_HOME": running.profile}
        room = ControlRoom(page, running).sign_in()
        expect(page.get_by_text("Demo: scripted agents")).to_be_visible()
        for need in ("python migrate.py", "This failure is scripted", "Rotate the webhook", "Support discount codes"):
            expect(room.needs.filter(has_text=need)).to_be_visible(timeout=60_000)
        room.needs.filter(has_text="Retry declined charges").get_by_role("link").click(timeout=60_000)
        expect(page.get_by_text("Check passed").first).to_be_visible(timeout=60_000)
        expect(page.locator(".clash")).to_contain_text("billing/charges.py", timeout=60_000)
        assert sandbox.json("metrics", env=inside)["merged"] > 20
        assert sandbox.refusal("project", "add", repository, env=inside)["code"] == "DEMO_ONLY"
        assert sandbox.refusal("harness", "list", "--target", "wsl:none", env=inside)["code"] == "DEMO_ONLY"

        room.go("Projects")
        room.needs.filter(has_text="This failure is scripted").get_by_role("button", name="Continue").click()
        room.needs.filter(has_text="python migrate.py").get_by_role("link").click()
        room.expect_terminal("May I run this command?")
        room.press("1")
        room.expect_terminal("webhooks: ready")

        # A core that the person's own shell starts keeps to the demo too.
        sandbox.json("stop", env=inside)
        task = sandbox.json("task", "new", "billing", "Greet the reader", env=inside)
        assert task["harness"] == "scripted"
        task = sandbox.json("task", "wait", task["id"], env=inside)
        assert sandbox.json("git", "draft", task["session"], env=inside)["message"].startswith("Change notes/")
        assert sandbox.refusal("session", "edit", task["session"], env=inside)["code"] == "DEMO_ONLY"
        sandbox.json("land", task["id"], env=inside)
        assert (running.profile.parent / "code/billing/notes/greet-the-reader.md").exists()
        assert "Scripted answer" in sandbox.icode("mira", "What needs me?", env=inside).stdout
        tasks = {each["title"]: each for each in sandbox.json("task", "list", env=inside)}
        assert tasks["Add a dark theme"]["group"] == "queued"
        continued = sandbox.json("task", "wait", tasks["Move to the new image service"]["id"], env=inside)
        assert "src/images.js" in continued["summary"]
        assert "Traceback" not in "".join(log.read_text() for log in (running.profile / "logs").iterdir())

    assert not processes_of(sandbox, running)
    assert not list(Path(sandbox.env["TMPDIR"]).glob("icode-demo-*"))
    assert files_in(sandbox.home) == own
    assert not sandbox.profile.home.exists()
