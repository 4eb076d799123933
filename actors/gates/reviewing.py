"""The review gate: a diff, the check, a pull request with green CI, and a reviewer's approval."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial

import trio
from attrs import evolve

from actors.gates.passage import Passage
from actors.gates.returns import conflict_in_words
from actors.gates.verdicts import read_verdict
from actors.tasks import evidence, prompts, stages
from actors.tasks.checks import CHANGED_MEANWHILE, TO_THE_AGENT
from actors.tasks.races import Move
from actors.tasks.record import TaskRecord
from actors.toolkit.supervisor import Backoff
from protocol.checkout_landing import Work
from protocol.errors import IcodeError
from protocol.evidence import Pull, Verdict

# GitHub lists a commit's checks only some time after the push, and until then it looks like one that has none.
GRACE_SECONDS = 3
GRACE_WITH_WORKFLOWS = 120
MAX_CI_HOURS = 6
PATIENCE_SECONDS = 600  # with the errors that may pass
AGENTS_TO_MEND = ("COMMIT_FAILED", "UNRESOLVED_CONFLICTS", "OPERATION_UNDER_WAY", "DETACHED_HEAD")
PASSING = ("GH_FAILED", "GH_LIMITED", "GH_SIGNED_OUT")


class Rejected(Exception):
    """With what the agent is told."""


async def review_gate(passage: Passage) -> Move:
    """Gives its outcome. After a crash it begins again, and takes over what still holds."""
    try:
        works = await _commit(passage)
        await _check(passage)
        if (await passage.means.book.load(passage.task.id)).publish:  # consent may have been withdrawn meanwhile
            await _publish(passage, works)
        verdict = await _review(passage, works)
    except Rejected as rejection:
        return partial(stages.rejected, gate=passage.gate, why=str(rejection))
    return partial(_judged, gate=passage.gate, verdict=verdict, idle=[it for it in works if not works[it].differs])


def _judged(task: TaskRecord, now: datetime, *, gate: str, verdict: Verdict, idle: list[str]) -> TaskRecord:
    if not stages.is_in(task, gate):
        return task
    task, told = evolve(task, verdict=verdict), prompts.findings_in_words(verdict)
    if not verdict.approved:
        return stages.rejected(task, now, gate=gate, why=f"The reviewer has rejected your work. {told}")
    return stages.without_work(stages.passed(task, now, gate=gate, detail=verdict.summary), now, projects=idle)


async def _commit(passage: Passage) -> dict[str, Work]:
    task = passage.task
    await passage.say("commit")
    try:
        works = {project: await passage.means.works.committed(id, task.title) for project, id in task.parts.items()}
    except IcodeError as error:
        if error.code in AGENTS_TO_MEND:
            raise Rejected(f"Your work could not be committed. {error}") from None
        raise
    if not any(work.differs for work in works.values()):
        raise IcodeError("NO_DIFF", f"There is no diff. Its agent said:\n{task.attempts[-1].summary[:1000]}")
    return works


async def _check(passage: Passage) -> None:
    means = passage.means
    await passage.say("check")
    task = await means.review.compare(await means.book.load(passage.task.id))
    unproved = [id for id in task.current if evidence.state_of(task.evidence_of(id)) not in ("passed", "running")]
    await means.book.apply(
        task.id, lambda task, now: evidence.due(task, now, sessions=unproved) if task.gating else task
    )
    task = await means.checks.until_known(task.id)
    for found in filter(None, map(task.evidence_of, task.current)):
        if found.state == "failed":
            raise Rejected(TO_THE_AGENT.format(found.detail))
        if found.stale or found.detail:
            raise IcodeError(
                "CHECK_UNKNOWN", CHANGED_MEANWHILE if found.stale else f"The check did not run. {found.detail}"
            )


async def _publish(passage: Passage, works: dict[str, Work]) -> None:
    means = passage.means
    pause = Backoff(1, min(30, (await means.settings.current()).get("github.poll")))
    await passage.say("publish")
    task = await _patiently(passage, pause, partial(means.pulls.push, passage.task.id, works))
    pushed_at = trio.current_time()
    while awaited := await _awaited(passage, task, works, waited := trio.current_time() - pushed_at):
        if waited > MAX_CI_HOURS * 3600:
            raise IcodeError("CI_PENDING", f"CI has not ended in {MAX_CI_HOURS} hours. {awaited}")
        await passage.say("ci", awaited)
        await pause.wait()
        task = await _patiently(passage, pause, partial(means.pulls.refresh, task))


async def _patiently(passage: Passage, pause: Backoff, call: Callable[[], Awaitable[TaskRecord]]) -> TaskRecord:
    deadline = trio.current_time() + PATIENCE_SECONDS
    while True:
        try:
            return await call()
        except IcodeError as error:
            if error.code not in PASSING or trio.current_time() > deadline:
                raise
            await passage.say(None, f"{error} iCode keeps trying.")
        await pause.wait()


async def _awaited(passage: Passage, task: TaskRecord, works: dict[str, Work], waited: float) -> str:
    """Empty once all CI is green."""
    found = []
    for pull in [each for each in task.pulls if works[each.project].differs]:
        if pull.request.ci == "failed" and pull.request.head == works[pull.project].head:
            raise Rejected(await passage.means.returns.ci_in_words(pull.request))
        found.append(_pending(pull, works[pull.project], waited))
    return " ".join(filter(None, found))


def _pending(pull: Pull, work: Work, waited: float) -> str:
    request = pull.request
    if request.state == "closed":
        raise IcodeError("PULL_REQUEST_CLOSED", f"#{request.number} was closed.", "Run the gate again to open another.")
    if request.state == "merged":
        return ""
    if request.head != work.head:
        if waited > GRACE_WITH_WORKFLOWS:
            raise IcodeError("PUSH_REJECTED", f"#{request.number} has commits that its checkout lacks.", "Pull them.")
        return f"#{request.number} does not show the new commit yet."
    if request.ci == "pending":
        return f"#{request.number} waits for {', '.join(it.name for it in request.checks if it.state == 'pending')}."
    if request.ci == "none" and work.has_workflows and request.mergeable == "conflicts":  # GitHub then runs none
        raise Rejected(conflict_in_words(pull))
    early = waited < (GRACE_WITH_WORKFLOWS if work.has_workflows else GRACE_SECONDS)
    return f"#{request.number} has no checks so far." if request.ci == "none" and early else ""


async def _review(passage: Passage, works: dict[str, Work]) -> Verdict:
    means, task, commits = passage.means, passage.task, {project: work.head for project, work in works.items()}
    verdict = task.verdict
    if not (verdict and verdict.approved and verdict.commits == commits):
        await passage.say("review")
        settings = await means.settings.current()
        harness = settings.get("gates.harness") or task.harness
        model = settings.get("gates.model") or (task.model if harness == task.harness else None)
        briefing = (await means.staging.script(task, "gate")).told(task)
        said = await passage.errand(harness, model, briefing, settings.get("gates.instruction"), read_only=True)
        verdict = read_verdict(said, commits)
    for project, session in task.parts.items():
        if (now := await means.works.settled(session)).uncommitted or now.head != commits[project]:
            raise IcodeError("TREE_CHANGED", "Its files changed while it was in the gate.", "Run the gate again.")
    return verdict
