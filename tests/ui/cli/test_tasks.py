from tests.support import fake_agent


def test_a_task_from_the_queue_to_the_archive(sandbox, workbench, project):
    def task(*words, **options):
        return sandbox.json("task", *words, **options)

    id = task("new", "repo", "-", "--backlog", stdin="write é.txt one;\nwith care\n")["id"]
    assert "Backlog" in sandbox.icode("task", "list").stdout
    task("edit", id[4:], "--title", "Accents")
    sandbox.json("queue", "pause")
    assert task("start", id)["status"] == "queued"
    assert sandbox.refusal("task", "wait", id, "--timeout", "0.1")["code"] == "TIMEOUT"
    assert "1 queued · paused" in sandbox.icode("queue", "show").stdout
    sandbox.json("queue", "resume")

    assert task("wait", id)["stage"] == "review"
    assert [(need["kind"], need["task"]) for need in sandbox.json("needs")] == [("review", id)]
    task("reject", id, "--reason", "write é.txt two", "--rework")
    assert [attempt["status"] for attempt in task("wait", id)["attempts"]] == ["completed"] * 2
    assert "+two" in sandbox.icode("task", "diff", id).stdout
    diff = task("diff", id)
    assert [(file["path"], file["added"]) for file in diff["files"]] == [("é.txt", 1)]

    assert task("accept", id, "--tree", diff["tree"])["outcome"] == "accepted"
    assert "not in its base" in sandbox.icode("task", "list", "--history", "--search", "accents").stdout
    assert "Rework" in sandbox.icode("task", "show", id).stdout
    assert task("archive", "--finished") == [id]
    assert (task("list"), task("list", "--history"), len(task("list", "--archived"))) == ([], [], 1)
    assert task("restore", id)["archived"] is False
    assert [event["kind"] for event in task("log", id) if not event["session"]][-1] == "task.restored"


def test_waiting_outlasts_a_crash_of_the_core_and_can_end_at_a_need(sandbox, desk, terminal):
    task = desk.working("hold; ask Which?")
    window = terminal("task", "wait", task.id, "--needs")
    window.shows("Waiting for")
    desk.bench.kill_core()
    fake_agent.release(next(path for path in sandbox.profile.home.glob("worktrees/*/*") if path.is_dir()))
    window.shows("Needs you")
    assert window.exit_code() == 0


def test_what_cannot_be_a_task_is_refused_at_once(sandbox, workbench, project):
    def code(*words, **options):
        return sandbox.refusal("task", "new", "repo", *words, **options)["code"]

    assert [code(" "), code("Do", "--harness", "shell"), code("-", stdin="x" * 100_001)] == [
        "BAD_VALUE",
        "BAD_VALUE",
        "TEXT_TOO_LONG",
    ]
    assert [code("Do", "--harness", name) for name in ("codex", "nope")] == ["HARNESS_MISSING", "UNKNOWN_HARNESS"]
    assert sandbox.json("task", "list") == []
