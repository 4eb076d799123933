"""What a task's events say about its life. Pure rules. Times are seconds since the epoch."""

from attrs import Factory, define

STARTS = (
    "attempt.queued",
    "attempt.dispatching",
    "attempt.running",
)  # a typed prompt waits in no queue
OUTCOMES = ("accepted", "merged", "reviewed", "rejected", "cancelled")
OTHERS = ("created", "approved", "unmerged", "backlogged", "archived", "restored")
KINDS = (*STARTS, *(f"task.{name}" for name in (*OUTCOMES, *OTHERS)))


@define
class Life:
    """Only a finish that still stands is kept, so a task counts once however often it is reopened."""

    project: str
    created: float | None = None  # never, for a proposal that nobody has taken up
    started: float | None = None
    finished: float | None = None
    outcome: str | None = None
    merged: float | None = None
    accepted_first: bool = False  # before it was merged
    archived: bool = False
    backlog: list[float] = Factory(list)  # when it came and went, in turns

    def take(self, kind: str, at: float, *, rework: bool = False) -> None:
        if self.created is None:
            if kind not in ("task.created", "task.approved", *STARTS):
                return
            self.created = at
        match kind.removeprefix("task."):
            case start if start in STARTS:
                self._reopen()
                self.started = self.started or at
            case "backlogged":
                self._reopen()
                self.started = None
            case "rejected" if rework:
                self._reopen()
            case "merged" if self.outcome == "accepted":
                self.outcome, self.merged, self.accepted_first = "merged", at, True
            case "unmerged" if self.outcome == "merged":
                if self.accepted_first:
                    self.outcome, self.merged, self.accepted_first = "accepted", None, False
                else:
                    self._reopen()
            case outcome if outcome in OUTCOMES and outcome != self.outcome:
                self._reopen()
                self.outcome, self.finished, self.merged = outcome, at, at if outcome == "merged" else None
            case "archived" | "restored":
                self.archived = kind == "task.archived"
        self._note_backlog(at)

    def _reopen(self) -> None:
        self.finished = self.outcome = self.merged = None
        self.accepted_first = False

    def _note_backlog(self, at: float) -> None:
        waits = not (self.started or self.outcome or self.archived)
        if waits == len(self.backlog) % 2:
            return
        if self.backlog and self.backlog[-1] >= at:  # in and out at once, or the clock was set back
            self.backlog.pop()
        else:
            self.backlog.append(at)
