"""A planned task from quick start to merged, with the real agents and the real gh."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.agents import HARNESSES
from tests.support.model_server import Say, Use, Write
from tests.support.sandbox import eventually

SLOW = 240_000  # milliseconds, for several starts of an agent on a busy machine
APPROVAL = json.dumps(
    {"verdict": "approve", "summary": "It follows the plan.", "findings": [{"text": "Name more teas"}]}
)


def script(sandbox, agents, *writes):
    model, claude = agents.model, agents.settings["claude"]
    claude.write_text(json.dumps({"permissions": {"defaultMode": "acceptEdits"}}))
    plan = Use("set_plan", {"plan": "Write MENU.md with Sencha."})
    model.on("has not said yet what they want", Say("What shall we do?"))
    model.on("I want a menu", Use("set_title", {"title": "Add a menu"}), plan, Say("Planned."))
    model.on("This is the planning stage", plan, Say("Planned."))
    model.on("This is the implementing stage", *writes, Say("The menu is there."))
    model.on("as someone who expects it to be wrong", Use("get_context"), Use("get_plan"), Say(APPROVAL))
    model.on("What did the reviewer say", Say("To name more teas."))


@pytest.mark.timeout(900)
@pytest.mark.parametrize("harness", HARNESSES)
def test_from_quick_start_to_merged(sandbox, agents, github, room, harness):
    repo = sandbox.repo("shop")
    hub = github.host(repo)
    hub.ci = "passed"
    script(sandbox, agents, Write("MENU.md", "# Sencha\n"))
    sandbox.config(f'[tasks]\nharness = "{harness}"\napprove_plans = true\n')
    room.add_project(repo)
    sandbox.json("project", "set", "shop", "check", "grep Sencha MENU.md")

    room.page.keyboard.press("p")
    room.expect_task("No plan yet", SLOW)
    room.expect_terminal("What shall we do?")
    room.send_message("I want a menu")
    room.expect_task("Plan to approve", SLOW)
    [task] = sandbox.json("task", "list")
    assert (task["title"], sandbox.json("task", "diff", task["id"])["files"]) == ("Add a menu", [])
    room.decide("Approve plan")
    room.expect_task("To review", SLOW)
    expect(room.rows("The reviewer's findings").last).to_contain_text("Name more teas")
    reviewing = [each for each in agents.model.requests if "expects it to be wrong" in (each.prompt or "")][-1]
    assert ["+# Sencha" in str(reviewing.results), "Write MENU.md" in str(reviewing.results)] == [True, True]

    # The review stage has a conversation of its own, which knows the findings. A question changes no commit.
    eventually(lambda: sandbox.json("session", "show", task["session"])["incarnation"] == 3, 120)
    room.send_message("What did the reviewer say?")
    expect(room.page.get_by_role("group", name="Summary")).to_have_text("To name more teas.", timeout=SLOW)
    room.expect_task("To review", SLOW)
    asked = json.dumps(next(each.body for each in agents.model.requests if "reviewer say" in (each.prompt or "")))
    assert ("Name more teas" in asked, "This is the implementing stage" in asked) == (True, False)

    room.decide("Merge")
    room.answer("Merge")
    room.expect_task("Merged")
    assert (hub.pulls[1].title, hub.git("show", "main:MENU.md")) == ("Add a menu", "# Sencha")


@pytest.mark.timeout(600)
def test_a_task_over_two_projects_is_done_when_both_are_merged(sandbox, agents, github):
    hubs = []
    for name in ("shop", "site"):
        hubs.append(github.host(repo := sandbox.repo(name), f"acme/{name}"))
        hubs[-1].ci = "passed"
        sandbox.json("project", "add", repo)
    script(sandbox, agents)
    sandbox.json("config", "set", "tasks.approve_plans", "true")
    id = sandbox.json(
        "task", "new", "shop", "A menu", "--workflow", "planned", "--also", "site", "--harness", "claude"
    )["id"]
    [companion] = sandbox.json("task", "wait", id, timeout=240)["attempts"][0]["companions"]
    there = sandbox.json("session", "show", companion)["worktree"]
    script(sandbox, agents, Write("MENU.md", "# Sencha\n"), Write(f"{there}/menu.html", "<h1>Sencha</h1>\n"))
    sandbox.json("task", "approve", id)
    assert sandbox.json("task", "wait", id, "--needs", timeout=240)["stage"] == "review"

    hubs[1].merge_queue = True
    queued = sandbox.json("task", "merge", id)
    assert (queued["stage"], [pull["request"]["state"] for pull in queued["pulls"]]) == (
        "merge_queue",
        ["merged", "open"],
    )
    hubs[1].merge(1)
    sandbox.json("inbox")
    assert sandbox.json("task", "show", id)["outcome"] == "merged"
    assert [hub.git("ls-tree", "--name-only", "main").split() for hub in hubs] == [
        ["MENU.md", "README.md"],
        ["README.md", "menu.html"],
    ]
    sandbox.json("task", "clean", id)
