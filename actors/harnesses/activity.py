"""What an agent is doing, as a pure function of its reports.

Once an incarnation has sent an OSC 7501, that alone sets its activity, and hooks only add details: they miss
interrupts, failures and answers. Without one, hooks set the activity too.
"""

from datetime import datetime, timedelta

from attrs import evolve, field, frozen

from actors.harnesses.limits import reset_time, tells_of_limit
from actors.harnesses.signals import (
    Answered,
    Asked,
    Busy,
    Dialog,
    Hook,
    Prompted,
    Ready,
    Retrying,
    Signal,
    Status,
    ToolEnded,
    ToolStarted,
    TurnEnded,
)
from actors.toolkit.text import one_line, printable, shorten
from protocol.sessions import Activity, Question

LATE_SECONDS = 0.25
MAX_DETAIL = 2000
MAX_OUTCOME = 10_000  # it becomes a task's summary
MAX_REMEMBERED = 16  # past turns, and open dialogs
LONG_RETRY = timedelta(minutes=1)  # a shorter wait is part of working
EARLY_TRIES = 3  # up to here, only the provider's Retry-After makes a wait so long
ENDED = ("done", "failed", "limited")
WORTH_A_LOOK = ("waiting", *ENDED)


@frozen
class Agent:
    phase: Activity = "unknown"  # beneath any dialog
    dialogs: dict[str, Dialog] = field(factory=dict)  # those open, by id
    question: Dialog | None = None  # what a hook said of the dialog that a status announces
    tool: str | None = None
    used_tool: bool = False  # in this turn
    outcome: str = ""  # the turn's last message, or its error
    limited: bool = False  # a usage or rate limit has ended the turn, or holds it up
    resets_at: datetime | None = None
    refused: bool = False  # the last dialog was refused, so the turn's end is no success
    unread: bool = False
    conversation: str | None = None
    spoken: bool = False  # that conversation has had a prompt, so the agent has stored it
    background: int = 0  # jobs that the last turn left running
    turn: str | None = None
    turn_ended: bool = False
    past_turns: tuple[str, ...] = ()
    sends_status: bool = False
    latest_hook: float | None = None

    @property
    def activity(self) -> Activity:
        return "waiting" if self.dialogs else "limited" if self.limited else self.phase

    @property
    def heard(self) -> bool:
        return self.sends_status or self.latest_hook is not None

    @property
    def waiting_for(self) -> Question | None:
        return (self._dialog.kind or "question") if self.dialogs else None

    @property
    def detail(self) -> str:
        if self.dialogs and not self.limited:  # Claude Code's dialog about a limit says only that it is one
            return self._dialog.text
        return self.outcome if self.limited or self.phase in ENDED else ""

    @property
    def _dialog(self) -> Dialog:
        shown, told = next(iter(self.dialogs.values())), self.question
        # With several tools at once, a hook may be about another permission than the one on the screen.
        return (
            shown
            if told is None or (shown.text and told.kind == "permission" and told.text not in shown.text)
            else told
        )


def after_status(agent: Agent, status: Status) -> Agent:
    dialogs = {part: dialog for part, dialog in agent.dialogs.items() if agent.sends_status}
    if status.activity == "waiting":
        dialogs = _with_dialog(dialogs, status.part, Dialog(status.kind, status.text))
    elif status.part or status.activity != "unknown":
        dialogs.pop(status.part, None)
    else:
        dialogs = {}
    after = evolve(agent, dialogs=dialogs, sends_status=True)
    if not status.part and status.activity != "waiting":
        after = _in_phase(after, status.activity)
        if status.activity in ("done", "failed"):
            after = evolve(after, outcome=after.outcome or _detail(status.text))
        after = evolve(after, limited=after.limited or (status.activity == "failed" and tells_of_limit(after.outcome)))
    return _noticed(agent, after)


def after_hook(agent: Agent, hook: Hook, clock: float, at: datetime) -> Agent:
    if _is_late(agent, hook, clock):
        return agent
    after = evolve(agent, latest_hook=max(clock, agent.latest_hook or clock))
    if hook.conversation and (named := one_line(hook.conversation, 200)) != agent.conversation:
        after = evolve(after, conversation=named, spoken=hook.signal != Ready(resumed=False))
    new_turn = hook.turn not in (None, agent.turn)
    if new_turn:
        past = (*agent.past_turns, agent.turn) if agent.turn else agent.past_turns
        after = evolve(after, turn=hook.turn, turn_ended=False, past_turns=past[-MAX_REMEMBERED:])
    if isinstance(hook.signal, Prompted | Busy | ToolStarted) and agent.limited:
        after = evolve(after, limited=False, resets_at=None, outcome="")
    if not agent.sends_status:
        after = _moved_by(after, hook.signal, new_turn)
    after = _detailed_by(after, hook.signal)
    return _noticed(agent, _limited_by(after, hook.signal, at))


def after_error_shown(agent: Agent, error: str, at: datetime) -> Agent:
    """For an agent that says on its screen alone why its turn has failed."""
    return _limited_by(evolve(agent, outcome=_detail(error)), TurnEnded("failed", error), at)


def after_exit(agent: Agent, result: Activity | None, text: str = "") -> Agent:
    """A finished turn stays finished, unless the exit itself has a `result`."""
    after = evolve(agent, dialogs={}, tool=None, background=0)
    if result and result != agent.activity:
        after = evolve(after, phase=result, outcome=text, limited=False)
    elif agent.activity not in ("done", "failed"):
        after = evolve(after, phase="unknown")
    return _noticed(agent, after)


def _is_late(agent: Agent, hook: Hook, clock: float) -> bool:
    """A turn that was never announced is not late: Claude Code runs a queued message under such an id."""
    return (
        (agent.latest_hook is not None and clock < agent.latest_hook - LATE_SECONDS)
        or hook.turn in agent.past_turns
        or (hook.turn is not None and hook.turn == agent.turn and agent.turn_ended and not _is_busy(agent))
    )


def _moved_by(agent: Agent, signal: Signal, new_turn: bool) -> Agent:
    """The activity that a hook implies, for an agent that sends no status."""
    match signal:
        case Ready() if not _is_busy(agent):
            return _in_phase(agent, "idle")
        case Prompted() | Busy() | ToolStarted() | Retrying():
            return _in_phase(agent, "working")
        case Asked(dialog, id, vague) if not (vague and agent.dialogs):
            return evolve(agent, dialogs=_with_dialog(agent.dialogs, id, dialog))
        case Answered(id, refused) if id in agent.dialogs:
            return evolve(agent, dialogs=_without(agent.dialogs, id), refused=refused)
        case ToolEnded():
            return evolve(agent, dialogs=_without(agent.dialogs, ""))
        case TurnEnded(outcome) if _is_busy(agent) or new_turn or outcome == "failed":
            ended = _in_phase(evolve(agent, dialogs={}, outcome=""), "idle" if agent.refused else outcome)
            return evolve(ended, refused=False, unread=agent.unread or new_turn)
    return agent


def _detailed_by(agent: Agent, signal: Signal) -> Agent:
    match signal:
        case Prompted():
            return evolve(agent, refused=False, spoken=True)
        case ToolStarted(name):
            return evolve(agent, tool=one_line(name, 80) or None, used_tool=True, refused=False)
        case ToolEnded():
            return evolve(agent, tool=None, question=agent.question if agent.dialogs else None)
        case Asked(dialog, vague=vague) if agent.sends_status and not (vague and agent.question):
            return evolve(agent, question=Dialog(dialog.kind, _detail(dialog.text)))
        case TurnEnded(outcome, text, background):
            keep = not text or ((agent.phase == "failed" or agent.limited) and outcome != "failed")
            ended = evolve(
                agent, turn_ended=True, tool=None, outcome=agent.outcome if keep else _detail(text, MAX_OUTCOME)
            )
            return evolve(ended, background=background) if outcome == "done" else ended
    return agent


def _limited_by(agent: Agent, signal: Signal, at: datetime) -> Agent:
    match signal:
        case TurnEnded("failed", text, limited=limited) if limited or tells_of_limit(text):
            return evolve(agent, limited=True, resets_at=reset_time(text, at))
        case Retrying(error, tries, then) if then - at >= LONG_RETRY and (
            tries <= EARLY_TRIES or tells_of_limit(error)
        ):
            return evolve(agent, limited=True, resets_at=then, outcome=_detail(error))
    return agent


def _in_phase(agent: Agent, phase: Activity) -> Agent:
    if phase == agent.phase:
        return agent
    if phase == "working":
        return evolve(agent, phase=phase, outcome="", used_tool=False, limited=False, resets_at=None)
    return evolve(agent, phase=phase, tool=None, question=None)


def _noticed(before: Agent, after: Agent) -> Agent:
    if after.activity == before.activity:
        return after
    question = None if before.activity == "waiting" else after.question
    return evolve(after, unread=after.activity in WORTH_A_LOOK, question=question)


def _is_busy(agent: Agent) -> bool:
    return agent.activity in ("working", "waiting")


def _with_dialog(dialogs: dict[str, Dialog], id: str, dialog: Dialog) -> dict[str, Dialog]:
    added = {**dialogs, id: Dialog(dialog.kind, _detail(dialog.text))}
    return added if len(added) <= MAX_REMEMBERED else dialogs


def _without(dialogs: dict[str, Dialog], id: str) -> dict[str, Dialog]:
    return {each: dialog for each, dialog in dialogs.items() if each != id}


def _detail(text: str, limit: int = MAX_DETAIL) -> str:
    return shorten(printable(text).strip(), limit)
