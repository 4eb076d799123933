"""What an attempt's agent is told. Pure rules."""

from collections.abc import Mapping
from string import Template
from typing import Literal

from attrs import Factory, frozen

from actors.sessions.commands import Prompt
from actors.tasks.record import AFRESH, AttemptRecord, TaskRecord
from actors.toolkit.text import printable
from protocol.checkout import Checkout
from protocol.evidence import Finding, Verdict
from protocol.sessions import MAX_PROMPT_BYTES

Name = Literal["planning", "implementing", "review", "gate", "rebase", "pull-request-review"]

GO_ON = "Continue with the task."
BEGUN = "Work on this has begun in this checkout. Look at what is there first."
UNSAID = (
    "The person has not said yet what they want. Ask them first, and then name the task with iCode's set_title tool."
)
TOO_LONG = {
    "plan": "iCode's get_plan tool gives the plan.",
    "instruction": "iCode's get_context tool gives this task's instruction.",
}
REMINDERS: dict[Name | None, str] = {
    "planning": "This task is being planned: change no file. The stage ends when you save the plan with set_plan.",
    "implementing": "This task is being implemented: keep to its plan, commit your work, and do not push.",
    "review": "This task is in review: change only what you are asked to, commit it, and do not push or merge.",
    "pull-request-review": "You are reviewing another's pull request: change no file, and only draft the review.",
}


@frozen
class Script:
    """A stage's template, and the checkouts that it is about. A quick task's instruction goes as it was written."""

    template: str = "$instruction"
    checkouts: Mapping[str, Checkout] = Factory(dict)  # by the project's name

    def told(self, task: TaskRecord, *more: str, findings: str = "") -> str:
        """A prompt is one argument of a command. What does not fit, the agent fetches."""
        first = next(iter(self.checkouts.values()), None)
        values = {
            "title": task.title,
            "instruction": task.instruction or (UNSAID if task.stage == "planning" else task.title),
            "plan": task.plan or "",
            "branch": first.branch if first else "",
            "base": base_of(first) if first else "",
            "checkouts": "\n".join(
                f"The checkout of {name} is {it.path}, on the branch {it.branch} from {base_of(it)}."
                for name, it in self.checkouts.items()
            ),
            "findings": findings,
        }
        for left_out in ((), ("plan",), ("plan", "instruction")):
            text = Template(self.template).safe_substitute(values | {name: TOO_LONG[name] for name in left_out})
            whole = "\n\n".join(filter(None, [printable(text).strip(), *more]))
            if len(whole.encode()) <= MAX_PROMPT_BYTES:
                break
        return whole


QUICK = Script()


def template_for(task: TaskRecord, attempt: AttemptRecord) -> Name | None:
    if attempt.cause == "rebase":
        return "rebase"
    if task.reviewing:
        return "pull-request-review"
    return None if not task.gated else "planning" if task.stage == "planning" else "implementing"


def first_prompt(task: TaskRecord, attempt: AttemptRecord, script: Script = QUICK) -> str:
    """Of a new conversation."""
    return (
        script.told(task, findings=attempt.prompt) if attempt.cause == "rebase" else script.told(task, attempt.prompt)
    )


def next_prompt(task: TaskRecord, attempt: AttemptRecord, script: Script = QUICK) -> Prompt:
    """For a session that is there already."""
    recap = script.told(task, BEGUN, attempt.prompt)
    if attempt.resumed:
        return Prompt(attempt.ticket, GO_ON, recap)
    if attempt.cause in AFRESH:
        first = first_prompt(task, attempt, script)
        return Prompt(attempt.ticket, first, first, afresh=True)
    return Prompt(attempt.ticket, attempt.prompt or GO_ON, recap, sender=attempt.sender)


def unspoken(task: TaskRecord, attempt: AttemptRecord, script: Script, prompt: Prompt) -> Prompt:
    """For an agent that never got as far as the instruction, as after a failed setup."""
    first = first_prompt(task, attempt, script)
    return Prompt(prompt.ticket, first, first, prompt.afresh)


def message(task: TaskRecord, script: Script, text: str, sender: str) -> Prompt:
    return Prompt(None, text, script.told(task, BEGUN, text), sender=sender)


def findings_in_words(verdict: Verdict) -> str:
    def line(finding: Finding) -> str:
        place = ":".join(map(str, filter(None, [finding.path, finding.path and finding.line])))
        return f"- {finding.severity}{f', {place}' if place else ''}: {finding.text}"

    return "\n".join([verdict.summary, *map(line, verdict.findings)]).strip()


def base_of(checkout: Checkout) -> str:
    return (checkout.base.branch or "").split("/", 2)[-1] or checkout.base.start_commit
