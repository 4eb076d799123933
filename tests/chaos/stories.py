"""The workload. A step may have been done although it was refused, so each looks before it acts."""

from datetime import timedelta
from pathlib import Path

from protocol.changes import Subject
from protocol.editor import Origin, SettleText, digest
from protocol.landing import UNDER_WAY, Land, ListLandings, Order
from protocol.notes import AddNote, AnchorLines
from protocol.schedules import Cadence, ListSchedules, NewSchedule, RemoveSchedule, ShowSchedule
from protocol.sessions import (
    CancelMessage,
    ListSessions,
    NewSession,
    ReleaseMessage,
    RestartSession,
    SendMessage,
    ShowSession,
    StopSession,
    WakeSession,
)
from protocol.source_control import CommitSession, ReadStatus
from protocol.tasks import (
    AcceptTask,
    ArchiveTask,
    CancelTask,
    CleanTask,
    ListTasks,
    NewTask,
    RejectTask,
    RetryTask,
    Selection,
    ShowTask,
)
from protocol.undo import ForgetSession, RemoveSession, RepairSession, RestoreSession
from protocol.workspace import OpenTerminal

HOURLY = "hourly"
NEW_FILE = Origin("", digest(b""))
# No other fault is a reason for an attempt to fail.
FATAL = {"kill_host", "delete_worktree", "hold_git_lock", "fill_disk", "fill_disk_and_kill_core"}


class WorktreeDeletedError(Exception):
    pass


def prompt(person):
    word = person.ledger.word("work")
    return f"run sleep {person.chance.random() / 3:.2f} && echo {word} > {word}"


class Direct:
    """A session from its start to its landing, with a removal that is taken back on the way."""

    def __init__(self, person, project):
        self.person, self.call, self.project = person, person.call, project
        self.branch = person.ledger.word("branch")

    def tell(self):
        person = self.person
        session = person.step(self.start)
        self.id, self.worktree = session.id, Path(session.worktree)
        try:
            for step in self.steps():
                person.step(self.unless_deleted(step))
        except WorktreeDeletedError:
            person.step(lambda: is_whole(person, self.id))
        for fact in [(kind, self.id) for kind in ("session", "message", "note", "typed", "saved", "commit")]:
            person.release(*fact)
        put_away(person, self.id)

    def steps(self):
        yield from (self.is_ready, self.open_shell, self.send, self.send, self.type, self.save, self.note, self.commit)
        yield from (self.is_ready, self.type, self.save, self.remove, self.restore, self.is_ready, self.send)
        yield from (self.is_ready, self.land)

    def unless_deleted(self, step):
        def attempt():
            if str(self.worktree) in self.person.ledger.deleted:
                raise WorktreeDeletedError
            return step()

        attempt.__name__, attempt.__wrapped__ = step.__name__, step
        return attempt

    def start(self):
        for session in self.call(ListSessions(self.project.id)):
            if session.branch == self.branch:
                return session.state != "preparing" and session
        self.branch = self.person.ledger.word("branch")
        session = self.call(NewSession(self.project.id, "claude", prompt(self.person), branch=self.branch))
        self.person.promise("session", session.id)
        return session

    def is_ready(self):
        session = attend(self.person, self.id)
        assert (session.state, session.messages) == ("live", []), session
        assert session.activity in ("idle", "done"), session
        return True

    def open_shell(self):
        return self.call(OpenTerminal(self.id, "shell"))

    def send(self):
        attend(self.person, self.id)
        message = self.call(SendMessage(self.id, prompt(self.person)))
        self.person.promise("message", self.id, message.id)
        return message

    def type(self):
        self.edit = self.person.ledger.word("edit")  # the file's name, and its text
        self.person.window.keep_text(self.id, self.edit, NEW_FILE, self.edit)
        self.person.promise("typed", self.id, self.edit)
        return True

    def save(self):
        self.person.promise("typed", self.id, self.edit, unless_deleted=str(self.worktree))
        self.call(SettleText(self.id, self.edit, "save"))
        self.person.release("typed", self.id, self.edit)
        self.person.promise("saved", self.id, self.edit, unless_deleted=str(self.worktree))
        return True

    def note(self):
        anchor = self.call(AnchorLines(self.id, Subject(self.edit), "after", 1, 1))
        self.person.promise("note", self.id, self.call(AddNote(self.id, anchor, "Why?")).id)
        return True

    def commit(self):
        status = self.call(ReadStatus(self.id))
        if self.edit in [file.path for file in status.untracked + status.staged]:
            self.person.promise("commit", self.id, self.call(CommitSession(self.id, self.edit, "everything")).commit)
        return True

    def remove(self):
        self.person.release("saved", self.id)
        if self.call(ShowSession(self.id)).state != "removed":
            self.call(RemoveSession(self.id, stop=True, discard=True))
        return True

    def restore(self):
        if self.call(ShowSession(self.id)).state == "removed":
            self.call(RestoreSession(self.id))
        self.person.promise("saved", self.id, self.edit, unless_deleted=str(self.worktree))
        return (self.worktree / self.edit).read_text() == self.edit

    def land(self):
        return has_landed(self.person, self.project, self.id, [self.edit])


class Errand:
    """A task from the queue to the archive: sent back once, accepted, landed and cleaned."""

    def __init__(self, person, project):
        self.person, self.call, self.project = person, person.call, project
        self.instruction = prompt(person)
        self.faults_before = max(len(person.ledger.faults) - 1, 0)
        self.files = []

    def tell(self):
        self.follow(self.person.step(self.start).id)

    def start(self):
        known = self.call(ListTasks(Selection(project=self.project.id))).tasks
        task = next((task for task in known if task.instruction == self.instruction), None)
        return task or self.call(NewTask(self.project.id, self.instruction, harness="claude"))

    def follow(self, id):
        self.id = id
        self.person.promise("task", id)
        while self.person.step(self.decide) != "finished":
            pass
        task = self.person.step(lambda: self.call(ShowTask(id)))
        for session in dict.fromkeys(attempt.session for attempt in task.attempts if attempt.session):
            put_away(self.person, session)
        self.person.release("accepted", id)
        self.person.release("task", id)
        self.person.step(lambda: self.call(ShowTask(id)).archived or self.call(ArchiveTask(id)))

    def decide(self):
        task, ledger = self.call(ShowTask(self.id)), self.person.ledger
        if task.situation == "failed":
            if not FATAL.intersection(ledger.faults[self.faults_before :]):
                ledger.complaints.append(f"{task.id} has failed for no reason: {task.summary}")
            ledger.retries[task.instruction] += 1
            return self.call(RetryTask(task.id))
        if task.situation in ("closed", "dropped"):
            return "finished"
        assert task.situation in ("review", "accepted"), task
        worktree = self.call(ShowSession(task.session)).worktree
        if worktree in ledger.deleted:
            return "finished" if task.outcome else self.call(CancelTask(task.id))
        if task.situation == "review" and len(task.attempts) == 1:
            return self.call(RejectTask(task.id, prompt(self.person), rework=True))
        if task.situation == "review" or task.judgment.stale:
            self.files = [path.name for path in Path(worktree).glob("work-*")]
            self.call(AcceptTask(task.id))
            self.person.promise("accepted", task.id)
            return task
        if not self.call(ReadStatus(task.session)).untracked and not task.unlanded:  # a full disk left it no work
            return "finished"
        return has_landed(self.person, self.project, task.id, self.files)


class Scheduled(Errand):
    """The task of a schedule that is due in a moment, and those of the hourly one, which a jump of the clock makes."""

    def tell(self):
        schedule = self.person.step(self.start)
        self.person.promise("schedule", schedule.id)
        self.person.step(lambda: self.has_run_or_is_far_off(schedule.id))
        self.person.release("schedule", schedule.id)
        self.person.step(lambda: not self.find() or self.call(RemoveSchedule(schedule.id)))
        for task in self.person.step(lambda: self.call(ListTasks(Selection(project=self.project.id)))).tasks:
            if task.origin == "schedule":
                self.faults_before = 0 if task.title == HOURLY else self.faults_before
                self.follow(task.id)

    def find(self):
        return next((each for each in self.call(ListSchedules()) if each.instruction == self.instruction), None)

    def start(self):
        soon = Cadence("once", (self.person.scene.now() + timedelta(seconds=1)).isoformat())
        return self.find() or self.call(NewSchedule(self.project.id, self.instruction, soon, "UTC", harness="claude"))

    def has_run_or_is_far_off(self, id):
        schedule = self.call(ShowSchedule(id)).schedule
        far_off = schedule.next_run and schedule.next_run > self.person.scene.now() + timedelta(seconds=5)
        return schedule.last_run or far_off


def attend(person, id):
    """Does what the session's page asks for."""
    session = person.call(ShowSession(id))
    for message in session.messages:
        if message.status == "unconfirmed":
            person.call(CancelMessage(id, message.id))
        elif message.releasable:
            person.call(ReleaseMessage(id, message.id))
    if session.state == "setup_failed" or (session.state in ("exited", "asleep") and not session.resumable):
        return person.call(RestartSession(id))
    return person.call(WakeSession(id)) if session.state in ("exited", "asleep") else session


def has_landed(person, project, id, files):
    latest = next((each for each in person.call(ListLandings()) if each.cars[0].id == id), None)
    assert not (latest and latest.state in UNDER_WAY), latest
    if latest and latest.landed:
        for name in files:
            person.promise("landed", project.path, name)
        return True
    person.call(Land(Order([id])))
    return False


def is_whole(person, id):
    session = person.call(ShowSession(id))
    if session.worktree_state == "missing":
        person.call(StopSession(id))
        session = person.call(RepairSession(id))
    return session.worktree_state == "ok"


def put_away(person, id):
    def find():
        return next((each for each in person.call(ListSessions(removed_too=True)) if each.id == id), None)

    def remove():
        if not (session := find()) or session.state == "removed":
            return True
        assert is_whole(person, id)
        stop = {"stop": True, "discard": True}
        return person.call(CleanTask(session.task, **stop) if session.task else RemoveSession(id, **stop)) and False

    def forget():
        return not find() or person.call(ForgetSession(id, confirmed=True))

    person.step(remove)
    person.step(forget)
