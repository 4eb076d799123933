from protocol.gates import CheckTask, ListFlags, SendBack
from protocol.tasks import AcceptTask, ListTasks, Selection, SendToTask
from tests.support.sandbox import eventually

HELD = "echo >> ~/begun; until test -e ~/go; do sleep 0.05; done"


def listed(desk, shelf="open"):
    """Unlike ShowTask, a list asks git nothing."""
    return desk.call(ListTasks(Selection(shelf))).tasks[0]


def test_a_result_and_an_acceptance_belong_to_the_exact_tree(desk):
    desk.bench.set(check="grep hello a.txt")
    task = desk.wait(desk.new("write a.txt hello"), check="passed")
    desk.bench.shows(desk.bench.side(desk.session(task), "check"), "hello")
    file = desk.worktree(task) / "untracked.txt"
    file.write_text("x")
    eventually(lambda: listed(desk).check == "stale")
    file.unlink()
    assert desk.show(task).check == "passed"
    desk.call(AcceptTask(task.id))
    file.write_text("x")
    eventually(lambda: listed(desk, "history").judgment.stale)
    assert desk.call(CheckTask(task.id)).check == "passed"
    assert not desk.call(AcceptTask(task.id)).judgment.stale


def test_without_an_approved_command_nothing_runs(desk):
    desk.bench.project(files={".icode.toml": 'check = "touch ~/ran"'})
    task = desk.reviewed()
    assert "not approved" in eventually(lambda: desk.show(task).checks[0].detail)
    assert (desk.show(task).check, desk.refusal(CheckTask(task.id)).code) == ("none", "NOT_APPROVED")
    plain = desk.reviewed(project="plain")
    assert (plain.check, desk.refusal(CheckTask(plain.id)).code) == ("none", "NO_COMMAND")


def test_checks_take_turns_and_outlast_the_core(sandbox, desk):
    desk.setting("checks.slots", 1)
    desk.bench.set(check=HELD)
    first = desk.reviewed()
    eventually((sandbox.home / "begun").exists)
    second = desk.reviewed()
    assert (second.check, desk.session(second).terminals) == ("running", [])
    desk.bench.kill_core()
    (sandbox.home / "go").touch()
    for task in (first, second):
        desk.wait(task, check="passed")
    assert (sandbox.home / "begun").read_text() == "\n\n"


def test_a_check_ends_at_its_deadline_or_when_its_agent_goes_on(sandbox, desk):
    desk.bench.set(check=HELD)
    task = desk.reviewed()
    eventually((sandbox.home / "begun").exists)
    desk.call(SendToTask(task.id, "hold"))
    eventually(lambda: not sandbox.processes(argument=HELD))
    desk.setting("checks.deadline", 1)
    desk.release(task)
    assert "deadline" in desk.wait(task, check="failed").checks[0].detail
    assert not sandbox.processes(argument=HELD)


def test_files_that_change_under_a_check_are_not_vouched_for(desk):
    desk.bench.set(check="echo more >> a.txt")
    assert "changed while the check ran" in desk.wait(desk.new("write a.txt a"), check="stale").checks[0].detail


def test_a_failure_goes_back_by_itself_up_to_the_cap_and_then_by_a_click(desk):
    desk.setting("checks.rework", 2)
    desk.bench.set(check="echo Expected 4 got 5 && false")
    task = desk.wait(desk.new("write a.txt a"), tries=3, stage="review", check="failed")
    assert ["Expected 4 got 5" in prompt for prompt in desk.prompts(task)] == [False, True, True]
    assert "Expected 4 got 5" in desk.needs()[0][2]
    desk.bench.set(check="true")
    desk.call(SendBack(task.id))
    assert desk.wait(task, tries=4, check="passed").troubles == []


def test_flags_come_from_the_real_diff(desk):
    desk.bench.project(files={"tests/test_é x.py": "def test_a():\n    pass\n", "test_gone.py": "gone\n"})
    task = desk.reviewed(
        "run rm test_gone.py && sed -i '1i @pytest.mark.skip' tests/*; write .github/workflows/a.yml x"
    )
    assert {(each.kind, each.path) for each in desk.call(ListFlags(task.session))} == {
        ("deleted_test", "test_gone.py"),
        ("skipped_test", "tests/test_é x.py"),
        ("ci", ".github/workflows/a.yml"),
        ("protected", ".github/workflows/a.yml"),
    }
