"""The rebase gate. Git rebases, an agent comes in only for conflicts, and git has the last word."""

from datetime import datetime
from functools import partial
from itertools import count

from attrs import evolve

from actors.gates.passage import Means, Passage
from actors.harnesses.errands import ERRAND_HARNESSES
from actors.sessions.between_turns import require_between_turns
from actors.sessions.commands import Amend, Perform
from actors.sessions.record import Record
from actors.tasks import evidence, moves, stages
from actors.tasks.prompts import base_of
from actors.tasks.races import Move
from actors.tasks.record import TaskRecord
from actors.tasks.work import on_base
from protocol.checkout_landing import FetchNewestBase, FindLostWork, FindMarkers, ReadWork
from protocol.checkout_review import CheckoutStep
from protocol.checkpoints import ReadCheckpoints, RewindCheckout, TakeCheckpoint
from protocol.errors import IcodeError, Unreachable
from protocol.phrases import first_few
from protocol.steps import Update

BRIEFING = "You are resolving a rebase's conflicts for iCode, and nobody can answer a question."


async def rebase_gate(passage: Passage) -> Move:
    """After a crash it only waits for its agent, and then judges what is there."""
    means, task = passage.means, passage.task
    if not task.before_rebase:
        await _prepare(passage)
        await _rebase_through_lost_links(passage)
    task = await means.book.until(task.id, lambda task: not task.open_attempt)
    await passage.say("verify")
    for record in passage.records:
        if fault := await _fault(means, task, record):
            raise IcodeError("REBASE_FAILED", fault)
    bases = ", ".join(dict.fromkeys(base_of(record.checkout) for record in passage.records))
    return partial(_rebased, gate=passage.gate, detail=f"Rebased onto {bases}. Nothing was pushed.")


async def _fault(means: Means, task: TaskRecord, record: Record) -> str | None:
    call, checkout = means.targets.call, record.checkout
    work = await call(ReadWork(checkout))
    if work.operation or work.behind or not work.branch:
        return "The rebase was not finished."
    if work.uncommitted:
        return "The rebase left uncommitted changes."
    if not (task.gate and task.gate.conflicted):
        return None
    if marked := await call(FindMarkers(checkout)):
        return f"The rebase left conflict markers in {first_few(marked)}."
    heads = {each.id: each.head for each in await call(ReadCheckpoints(checkout))}
    before = heads.get(task.before_rebase.get(record.id, ""))
    lost = await call(FindLostWork(checkout, before)) if before else []
    return f"The rebase dropped the work in {first_few(lost)}." if lost else None


async def restore(means: Means, id: str) -> None:
    """After a rebase that failed or was cancelled."""
    task = await means.book.load(id)
    problems = []
    for session, checkpoint in task.before_rebase.items():
        try:
            actor = means.roster.find(session)
            await actor.target.call(RewindCheckout(actor.record.checkout, checkpoint, actor.target.trash))
        except Unreachable:
            raise
        except IcodeError as error:
            problems.append(f"It could not be put back: {error} Use `icode session rewind {session} {checkpoint}`.")
    await means.book.apply(id, partial(_restored, told=" ".join(problems) or "It is back as it was before."))


async def _prepare(passage: Passage) -> None:
    means, checkpoints = passage.means, {}
    for session in passage.task.parts.values():
        actor = means.roster.find(session)
        await passage.say("fetch")
        base = await means.works.ask(session, FetchNewestBase)
        await actor.mailbox.ask(Perform(partial(require_between_turns, target=actor.target)))
        await actor.mailbox.ask(Amend(partial(on_base, base)))
        await passage.say("commit")
        await means.works.committed(session, passage.task.title)
        checkpoints[session] = (await means.works.ask(session, lambda where: TakeCheckpoint(where, "rebase"))).id
    await means.book.apply(
        passage.task.id,
        lambda task, _: evolve(task, before_rebase=checkpoints) if stages.is_in(task, passage.gate) else task,
    )


async def _rebase_through_lost_links(passage: Passage) -> None:
    """What a lost link has cut short is put back, and begun again."""
    means, tries = passage.means, count()
    target = means.targets.of(passage.records[0].checkout)

    async def rebase() -> None:
        for record in passage.records if next(tries) else ():
            if checkpoint := (await means.book.load(passage.task.id)).before_rebase.get(record.id):
                await target.call(RewindCheckout(record.checkout, checkpoint, target.trash))
        if conflicts := await _rebase(passage):
            await _resolve(passage, conflicts)

    await target.persist(rebase)


async def _rebase(passage: Passage) -> list[str]:
    await passage.say("rebase")
    conflicts = list[str]()
    for record in passage.records:
        target = passage.means.targets.of(record.checkout)
        outcome = await target.call(CheckoutStep(record.checkout, Update("rebase"), target.trash))
        conflicts += (f"{record.checkout.path}/{path}" for path in outcome.conflicts)
    return conflicts


async def _resolve(passage: Passage, conflicts: list[str]) -> None:
    """Headless only where nobody would have to answer a permission prompt."""
    means, task, listed = passage.means, passage.task, "\n".join(conflicts[:100])
    bypassed = all([(await means.projects.find(project)).bypass_permissions for project in task.parts])
    headless = bypassed and task.harness in ERRAND_HARNESSES
    await means.book.apply(task.id, partial(_conflicted, gate=passage.gate, prompt=None if headless else listed))
    if headless:
        prompt = (await means.staging.script(task, "rebase")).told(task, findings=listed)
        await passage.errand(task.harness, task.model, BRIEFING, prompt, read_only=False)


def _conflicted(task: TaskRecord, now: datetime, *, gate: str, prompt: str | None) -> TaskRecord:
    if not (task.gate and stages.is_in(task, gate)):
        return task
    task = evolve(task, gate=evolve(task.gate, step="resolve", detail="", conflicted=True))
    return moves.enqueued(evolve(task, resumes_in=task.stage), "rebase", prompt, now) if prompt else task


def _rebased(task: TaskRecord, now: datetime, *, gate: str, detail: str) -> TaskRecord:
    after = stages.passed(task, now, gate=gate, detail=detail)
    return after if after == task or task.gated else evidence.due(after, now, sessions=task.current)


def _restored(task: TaskRecord, _: datetime, *, told: str) -> TaskRecord:
    gate = task.gate and evolve(task.gate, detail=f"{task.gate.detail} {told}") if task.before_rebase else task.gate
    return evolve(task, before_rebase={}, gate=gate)
