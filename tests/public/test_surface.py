from tests.public import event_kinds, printed, surface
from tests.public.fitting import misfits

BROKEN = """Programs written against a release rely on these, and they are no longer true:
{}
Bring them back. Only a line that was never released may be deleted from tests/public/surface.txt."""
UNRECORDED = """These are new to the public surface:
{}
If they are meant to stay for good, run `tools/test --exec python -m tests.public.surface` and commit the result."""


def test_the_public_surface_only_grows_and_is_recorded():
    recorded, current = surface.recorded(), surface.current()
    differences = {BROKEN: recorded - current, UNRECORDED: current - recorded}
    faults = [message.format("\n".join(sorted(lines))) for message, lines in differences.items() if lines]
    assert not faults, "\n\n".join(faults)


def test_the_manual_lists_the_kinds_of_events():
    assert event_kinds.documented() == event_kinds.logged()


def test_the_answers_that_commands_put_together_themselves_are_as_declared(sandbox, desk):
    def run(command, *arguments):
        answer = sandbox.json(*command.split(), *arguments)
        assert misfits(answer, printed.PRINTED[command], command) == [], "tests/public/printed.py says otherwise."
        return answer

    task = desk.reviewed("write tests/test_a.py pass")
    desk.setting("editor.command", "true")
    schedule = run("schedule new", "repo", "Tidy up", "--daily", "03:00")["id"]
    run("queue pause")
    run("schedule run", schedule)
    run("schedule show", schedule)
    run("task diff", task.id)
    run("file show", task.session, "README.md")
    run("session read", task.session, "--ansi")
    run("session edit", task.session)
    run("project show", "repo")
    run("project approve", "repo")
    run("mira", "--stop")
    for command in ("status", "queue show", "diag", "desktop install", "desktop uninstall"):
        run(command)
    assert misfits({"error": sandbox.refusal("task", "show", "none")}, printed.Failure, "error") == []
    run("stop")
