"""Tasks as a client sees them, run by the stand-in agent."""

import json

import pytest

from protocol.attention import ReadTaskLog
from protocol.landing import Land, ListLandings, Order
from protocol.needs import ListNeeds
from protocol.sessions import ShowSession
from protocol.settings import SetSetting
from protocol.tasks import ListTasks, NewTask, Selection, ShowTask
from tests.support import fake_agent
from tests.support.sandbox import eventually


class Desk:
    def __init__(self, workbench):
        self.bench = workbench
        self.call = workbench.call
        self.refusal = workbench.refusal

    def new(self, instruction, project="repo", harness="claude", **options):
        return self.call(NewTask(self.bench.project(project).id, instruction, harness=harness, **options))

    def show(self, task):
        return self.call(ShowTask(task.id))

    def wait(self, task, timeout=60, **fields):
        """`waits_for` is that of its latest attempt, and `tries` their number."""
        __tracebackhide__ = True

        def current():
            now = self.show(task)
            more = {"waits_for": now.attempts and now.attempts[-1].waits_for, "tries": len(now.attempts)}
            assert {name: more[name] if name in more else getattr(now, name) for name in fields} == fields, now
            return now

        return eventually(current, timeout)

    def reviewed(self, instruction="write a.txt hello", **options):
        return self.wait(self.new(instruction, **options), stage="review")

    def planned(self, *steps, **options):
        """Its agent saves a plan whose steps the next one takes."""
        plan = json.dumps({"plan": "; ".join(["Steps", *steps, "end"])}).replace(";", "\\u003b")
        return self.new(f"tool set_plan {plan}; plan it", workflow="planned", **{"title": "Add a greeting", **options})

    def worktree(self, task):
        return self.bench.worktree(self.session(task))

    def land(self, *work, until=("landed", "failed"), **options):
        return self.landing(self.call(Land(Order([each.id for each in work], **options))), *until)

    def landing(self, landing, *states):
        def reached():
            now = next(each for each in self.call(ListLandings()) if each.id == landing.id)
            assert now.state in states, now
            return now

        return eventually(reached, 90)

    def working(self, instruction="hold", **options):
        """Its agent is in its turn."""
        task = self.wait(self.new(instruction, **options), status="running")
        eventually(lambda: self.prompts(task))
        return task

    def session(self, task):
        return self.call(ShowSession(self.show(task).session))

    def prompts(self, task):
        return fake_agent.prompts(self.worktree(task))

    def results(self, task):
        return fake_agent.results(self.worktree(task))

    def release(self, task):
        fake_agent.release(self.worktree(task))

    def setting(self, key, value):
        self.call(SetSetting(key, str(value)))

    def ids(self, shelf="open", **selection):
        return [task.id for task in self.call(ListTasks(Selection(shelf, **selection))).tasks]

    def needs(self):
        return [(need.kind, need.task, need.summary) for need in self.call(ListNeeds())]

    def log(self, task):
        """The kinds of its own events, without its sessions'."""
        return [event.kind for event in self.call(ReadTaskLog(task.id)) if not event.session]


@pytest.fixture
def desk(workbench):
    return Desk(workbench)
