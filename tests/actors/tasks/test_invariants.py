"""Any mix of decisions, agents' reports and dispatches, on the real rules and the real schema."""

import json
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial

import pytest
from attrs import evolve
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from actors.harnesses.activity import Agent
from actors.harnesses.claude import CLAUDE
from actors.sessions import handover, lifecycle
from actors.sessions.record import Job, Record, Run
from actors.tasks import limits, listing, moves, progress, prompts, queue, races, reports, stages, table, transitions
from protocol.checkout import Base, Checkout
from protocol.errors import IcodeError
from protocol.host import Entry, TerminalInfo
from protocol.queue import MoveTask
from protocol.tasks import Entrant, Selection
from tests.support.database import backlog_task, database

PROJECT_SLOTS = {"one": None, "two": 1}
DECISIONS = {
    "start": moves.start,
    "approve": stages.approve,
    "decline": moves.decline,
    "send": lambda task, now: sent(task, now),
    "cancel": moves.cancel,
    "retry": partial(moves.retry, harness="codex", model=None, base=None),
    "continue": moves.go_on,
    "accept": partial(moves.accept, tree="tree", unlanded=True),
    "reject": partial(moves.reject, tree="tree", reason="No", rework=False),
    "archive": moves.archive,
    "restore": moves.restore,
    "gate": stages.to_review_gate,
    "rebase": stages.to_rebase_gate,
}
PROMPTED = [{"hook_event_name": "UserPromptSubmit", "prompt": "More"}, "state=working"]
STOP = {"hook_event_name": "Stop", "last_assistant_message": "Finished."}
NEWS = {
    "prompted": PROMPTED,
    "asks": ["state=blocked:kind=permission"],
    "finishes": [STOP, "state=done"],
    "whole turn": [*PROMPTED, STOP, "state=done"],
    "fails": [*PROMPTED, "state=error"],
    "interrupted": ["state=idle"],
    "limited": [*PROMPTED, {"hook_event_name": "StopFailure", "error": "rate_limit"}, "state=error"],
    "exits": [0],
    "crashes": [1],
}
REPORTS = [
    reports.Declare("blocked", "Why"),
    reports.Declare("working"),
    reports.SavePlan("P"),
    reports.AskToDelete("X"),
]
ORDER = {"queued": 0, "dispatching": 1, "running": 2, "waiting": 2, "completed": 3, "failed": 3, "cancelled": 3}
parsed = lru_cache(table.parse)
any_task = st.integers(0, 5)


def sent(task, now):
    transitions.require(task, "send")
    return races.in_lanes(partial(moves.send, text="More"), lambda lane: "send" in transitions.allowed(lane))(task, now)


class Tasks(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.db = database(**PROJECT_SLOTS)
        self.known = {}  # each task as the invariants last saw it
        self.sessions = {}
        self.handed = Counter()

    def pick(self, number):
        return table.load(self.db, list(self.known)[number % len(self.known)])

    def all(self):
        return [parsed(record) for (record,) in self.db.execute("SELECT record FROM tasks ORDER BY rowid")]

    @initialize()
    def begin(self):
        self.add("one", "queued", "quick")
        self.add("two", "queued", "planned")
        self.add("one", "race", "quick")
        self.dispatch(3)
        self.run(0)
        self.run(1)

    @rule(
        project=st.sampled_from([*PROJECT_SLOTS]),
        how=st.sampled_from(["queued", "backlog", "proposed", "scheduled", "race"]),
        workflow=st.sampled_from(["quick", "planned"]),
    )
    def add(self, project, how, workflow):
        task = evolve(backlog_task(project, workflow=workflow), proposed=how == "proposed")
        task = evolve(task, origin="schedule", source="sch") if how == "scheduled" else task
        task = evolve(task, workflow="quick", entrants=(Entrant("claude"),) * 2) if how == "race" else task
        task = table.insert(self.db, task if how in ("backlog", "proposed") else moves.start(task, task.since))
        self.known[task.id] = task

    @rule(number=any_task, action=st.sampled_from([*DECISIONS]))
    def decide(self, number, action):
        """A button is enabled exactly if its move is allowed."""
        task = self.pick(number)
        if action in transitions.allowed(task):
            table.apply(self.db, task, DECISIONS[action])
        else:
            with pytest.raises(IcodeError):
                table.apply(self.db, task, DECISIONS[action])

    @rule(number=any_task)
    def rework(self, number):
        if {"reject", "send"} <= set(transitions.allowed(task := self.pick(number))) and not task.racing:
            table.apply(self.db, task, partial(moves.reject, tree="tree", reason="Again", rework=True))
            assert self.queued()[0] == task.id

    @rule(number=any_task, stage=st.sampled_from(stages.ORDER))
    def change_stage(self, number, stage):
        with suppress(IcodeError):
            table.apply(self.db, self.pick(number), partial(stages.to_stage, stage=stage))

    @rule(number=any_task, lane=st.sampled_from("12"))
    def pick_an_entrant(self, number, lane):
        with suppress(IcodeError):
            assert not table.apply(self.db, self.pick(number), partial(races.pick, attempt=lane)).racing

    @rule(number=any_task, ending=st.sampled_from(["passed", "failed", "rejected"]))
    def gate_ends(self, number, ending):
        task = self.pick(number)
        if task.gating and (task.gate.kind == "review" or ending != "rejected"):
            told = {"detail" if ending == "passed" else "why": "So"}
            table.apply(self.db, task, partial(getattr(stages, ending), gate=task.gate.id, **told))

    @rule(number=any_task, place=st.integers(1, 4))
    def move(self, number, place):
        if (task := self.pick(number)).id in (expected := self.queued()):
            expected.remove(task.id)
            expected.insert(place - 1, task.id)
            queue.move(self.db, MoveTask(task.id, place))
            assert self.queued() == expected

    @rule(paused=st.sampled_from([False, False, True]))
    def pause_or_resume(self, paused):
        queue.set_paused(self.db, paused)
        for limit in [] if paused else limits.load_all(self.db):
            queue.resume_harness(self.db, limit.harness)

    @rule(slots=st.integers(1, 3))
    def dispatch(self, slots):
        """It takes, in the queue's order, all that may go and nothing else."""
        before = {task.id: task for task in self.all()}
        holders = [lane for task in before.values() for lane in task.lanes if lane.holder]
        in_order = self.db.execute("SELECT id FROM tasks WHERE position IS NOT NULL ORDER BY position").fetchall()
        waiting = [
            (id, n) for (id,) in in_order for n, it in enumerate(before[id].lanes) if it.attempt.status == "queued"
        ]
        queue.step(self.db, queue.Terms(slots, False, timedelta()))
        limited = [limit.harness for limit in limits.load_all(self.db)]
        for task in (table.load(self.db, id).lanes[lane] for id, lane in waiting):
            may_go = (
                not queue.is_paused(self.db)
                and len(holders) < slots
                and sum(each.project == task.project for each in holders) < (PROJECT_SLOTS[task.project] or 99)
                and not (task.source and any(each.source for each in holders))
                and task.harness not in limited
            )
            assert task.attempt.status == ("dispatching" if may_go else "queued")
            holders += [task] * may_go

    @rule(number=any_task)
    def run(self, number):
        """A runner's step. After a crash, any one may be repeated."""
        for lane in self.pick(number).lanes:
            self.run_lane(lane, datetime.now(UTC))
        self.observe(self.pick(number).id)

    def run_lane(self, task, now):
        attempt, session = task.holder, self.sessions.get(task.session)
        if attempt and attempt.stopping:
            session = session and self.tell(evolve(session, run=evolve(session.run, stopped=True)), [143])
            stopped = races.in_lanes(partial(progress.stopped, session=session), lambda it: it.attempt.id == attempt.id)
            table.apply(self.db, table.load(self.db, task.id), stopped)
        elif attempt and not session:
            assert attempt.unmade
            self.handed[attempt.ticket] += 1
            self.start(new_session(task, attempt, now))
        elif attempt and progress.awaits_handover(attempt, session):
            self.handed[attempt.ticket] += 1
            self.start(handover.handed_over(session, CLAUDE, prompts.next_prompt(task, attempt), now))

    @rule(number=any_task, news=st.sampled_from([*NEWS]), at_once=st.booleans())
    def agent_acts(self, number, news, at_once):
        task = self.pick(number)
        if session := self.sessions.get(task.session):
            before = self.observe(task.id)
            self.tell(session, NEWS[news])
            after = self.observe(task.id) if at_once else before
            if news in ("prompted", "asks", "interrupted"):
                assert {it.id for it in before.attempts if it.holds_slot} <= {
                    it.id for it in after.attempts if it.holds_slot
                }

    @rule(number=any_task, cancelled=st.booleans())
    def goes_to_its_turns_end(self, number, cancelled):
        """Several steps in one, or few runs would get far. A cancel may cross the turn's end."""
        self.dispatch(3)
        self.run(number)
        if cancelled:
            self.decide(number, "cancel")
            self.attempts_only_go_forward()
        self.agent_acts(number, "whole turn", at_once=True)

    @rule(number=any_task, report=st.sampled_from(REPORTS))
    def agent_reports(self, number, report):
        task = self.observe(self.pick(number).id)
        if task.holder and not task.holder.stopping and (session := self.sessions.get(task.session)):
            move = lambda task, _: reports.after_report(task, session.id, session.turn.number, report)  # noqa: E731
            table.apply(self.db, task, races.in_session(session.id, move))

    def start(self, session):
        if session.state == "starting":
            terminal = TerminalInfo(session.id, session.run.incarnation + 1, 1, 0.0, True, None)
            session = lifecycle.started(session, terminal, datetime.now(UTC))
        self.sessions[session.id] = evolve(session, messages=())  # delivered

    def tell(self, session, news):
        for each in news:
            kind = {dict: "hook", str: "status", int: "exit"}[type(each)]
            text, number = each if kind == "status" else json.dumps(each), session.run.position + 1
            entry = Entry(number, kind, text, datetime.now(UTC).timestamp() - 5, len(self.sessions) + number)
            session = lifecycle.after_entry(session, CLAUDE, entry)
        self.sessions[session.id] = session
        return session

    def observe(self, id):
        task = table.load(self.db, id)
        made = tuple(each for each in task.sessions if each in self.sessions)
        task = table.apply(self.db, task, lambda task, _: evolve(task, checkouts=made))
        for session in made:
            task = table.apply(
                self.db, task, races.in_lanes(partial(progress.observed, session=self.sessions[session]))
            )
        return task

    def queued(self):
        return [task.id for task in listing.page(self.db, Selection(groups=["queued"])).tasks]

    @invariant()
    def attempts_only_go_forward(self):
        for task in self.all():
            earlier, self.known[task.id] = self.known[task.id].attempts, task
            assert len(task.attempts) >= len(earlier)
            by_id = {each.id: each for each in task.attempts}
            for was, now in ((each, by_id[each.id]) for each in earlier):
                assert ORDER[now.status] >= ORDER[was.status]
                assert was.open or now == was
                assert not was.stopping or now.stopping or now.status == "cancelled"
            assert not any(attempt.open for lane in task.lanes for attempt in lane.attempts[:-1])
        assert set(self.handed.values()) <= {1}

    @invariant()
    def a_stage_agrees_with_its_attempt(self):
        for task in self.all():
            status = task.attempt and task.attempt.status
            assert (task.stage == "done") == (task.outcome is not None)
            assert task.stage != "review" or (status == "completed" if not task.gated else not task.open_attempt)
            assert not (task.gating and (task.open_attempt or task.outcome))
            assert task.stage != "blocked" or task.holder
            assert not (task.open_attempt and (task.outcome or task.archived or task.proposed))
            assert task.workflow == "quick" or task.plan or task.stage in ("backlog", "planning", "done")
            assert transitions.allowed(task) not in ([], ["edit"])

    @invariant()
    def each_task_is_on_one_shelf_and_counts_agree(self):
        tasks, standing = self.all(), listing.standing(self.db)
        listed = [
            task.id
            for shelf in ("open", "history", "archived")
            for task in listing.page(self.db, Selection(shelf)).tasks
        ]
        assert sorted(listed) == sorted(self.known)
        assert standing.held == sum(attempt.holds_slot for task in tasks for attempt in task.attempts)
        assert standing.by_group.total() == sum(not task.archived for task in tasks)
        decisions = {
            task.id
            for task in tasks
            if not task.archived and transitions.group(task) in ("review", "failed", "proposed")
        }
        assert decisions <= {need.task for need in standing.needs} <= {task.id for task in tasks if not task.archived}


def new_session(task, attempt, now):
    checkout = Checkout("chk", "/repo", "/worktree", "branch", Base("commit", None))
    run, job = Run(prompt=task.instruction, hooked=True), Job("agent", task.id, attempt.ticket)
    return Record(
        attempt.session, task.project, checkout, "", "claude", None, "starting", run, Agent(), now, now, now, job=job
    )


TestTasks = Tasks.TestCase
TestTasks.settings = settings(max_examples=100, stateful_step_count=60)
