"""What is wrong with a task's work, that its agent has not been told. Pure rules."""

from collections.abc import Iterator

from actors.tasks.record import TaskRecord
from protocol.evidence import Pull, Trouble, TroubleKind


def troubles(task: TaskRecord) -> list[Trouble]:
    return [] if task.open_attempt or task.racing else list(_troubles(task))


def told_as(pull: Pull, kind: TroubleKind) -> str:
    """Each head's failure or conflict is told once."""
    return f"{kind} {pull.request.head}"


def pull_troubles(pull: Pull) -> Iterator[Trouble]:
    request = pull.request
    if request.ci == "failed" and told_as(pull, "ci") not in pull.told:
        failed = ", ".join(check.name for check in request.checks if check.state == "failed")
        yield Trouble("ci", f"CI has failed on #{request.number}: {failed}.")
    if request.mergeable == "conflicts" and told_as(pull, "conflict") not in pull.told:
        yield Trouble("conflict", f"#{request.number} conflicts with {request.base}.")
    if pull.comments:
        authors = ", ".join(
            dict.fromkeys(f"{it.author}{'' if it.trusted else ' (no collaborator)'}" for it in pull.comments)
        )
        yield Trouble("comments", f"#{request.number} has new comments from {authors}.")


def _troubles(task: TaskRecord) -> Iterator[Trouble]:
    if task.returned:
        yield Trouble("landing", task.returned)
    if task.gate and task.gate.status == "rejected":  # its detail has the check's or CI's failure too
        yield Trouble("gate", task.gate.detail)
        return
    for evidence in filter(None, map(task.evidence_of, task.current)):
        if evidence.state == "failed" and not evidence.stale:
            yield Trouble("check", evidence.detail)
    for pull in task.open_pulls:
        yield from pull_troubles(pull)
