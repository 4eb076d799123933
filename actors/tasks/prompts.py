"""What an attempt's agent is told."""

from actors.sessions.commands import Prompt
from actors.tasks.record import AttemptRecord, TaskRecord
from protocol.sessions import MAX_PROMPT_BYTES

PLAN_FIRST = "Plan this task, and change no file. Save the plan with iCode's set_plan tool."
FOLLOW_PLAN = "Implement this task by its plan, which iCode's get_plan tool gives."
GO_ON = "Continue with the task."
BEGUN = "Work on this has begun in this checkout. Look at what is there first."


def first_prompt(task: TaskRecord, attempt: AttemptRecord) -> str:
    """In a fresh checkout. A quick task's instruction goes exactly as it was written."""
    return _joined(task.instruction, attempt.prompt, _stage_note(task))


def next_prompt(task: TaskRecord, attempt: AttemptRecord) -> Prompt:
    """For a session that is there already."""
    if attempt.resumed:
        return Prompt(attempt.ticket, GO_ON, _recap(task, attempt.prompt))
    if attempt.cause == "plan":
        first = first_prompt(task, attempt)
        return Prompt(attempt.ticket, first, first, afresh=True)
    return Prompt(attempt.ticket, attempt.prompt or GO_ON, _recap(task, attempt.prompt), sender=attempt.sender)


def unspoken(task: TaskRecord, attempt: AttemptRecord, prompt: Prompt) -> Prompt:
    """For an agent that never got as far as the instruction, as after a failed setup."""
    first = first_prompt(task, attempt)
    return Prompt(prompt.ticket, first, first, prompt.afresh)


def message(task: TaskRecord, text: str, sender: str) -> Prompt:
    return Prompt(None, text, _recap(task, text), sender=sender)


def _recap(task: TaskRecord, text: str) -> str:
    return _joined(task.instruction, BEGUN, text, _stage_note(task))


def _stage_note(task: TaskRecord) -> str:
    return "" if task.workflow == "quick" else PLAN_FIRST if task.stage == "planning" else FOLLOW_PLAN


def _joined(instruction: str, *rest: str) -> str:
    """A prompt is one argument of a command. If all of it cannot be, the agent fetches the instruction."""
    whole = "\n\n".join(filter(None, [instruction, *rest]))
    if len(whole.encode()) <= MAX_PROMPT_BYTES:
        return whole
    return "\n\n".join(filter(None, ["iCode's get_context tool gives this task's instruction.", *rest]))
