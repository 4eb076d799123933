"""The dashboard's figures."""

import click

from protocol.metrics import MAX_DAYS, GetMetrics, Metrics, Range, Spend
from ui.cli import output
from ui.cli.command import Command
from ui.cli.core import ask
from ui.cli.wording import age
from ui.words import metrics as words
from ui.words.basics import count


@click.command(cls=Command)
@click.option("--days", type=click.IntRange(1, MAX_DAYS), default=30, metavar="N", help="Up to today, 1 to 365 (30).")
def metrics(days: int) -> None:
    """Show tasks created and finished, cycle time, the backlog, stuck tasks, tokens and cost."""
    output.answer(ask(GetMetrics(Range(days, zone=words.own_zone())), "Reading the event log"), _show)


def _show(found: Metrics) -> None:
    cycle, stuck = found.cycle_time, found.stuck
    times = f"p50 {words.duration(cycle.p50)}, p90 {words.duration(cycle.p90)}, of {count(cycle.tasks, 'task')}"
    output.fields(
        {
            "Days": f"{found.start} to {found.end}",
            "Created": str(found.created),
            "Finished": f"{found.finished} ({words.outcomes(found)})" if found.finished else "0",
            "Done": str(found.done),
            "Merged": str(found.merged),
            "Cycle time": times if cycle.tasks else words.NOTHING,
            "Backlog": str(found.backlog),
            "Stuck": f"{stuck.count} ({words.STUCK_RULE})",
            "Tokens": f"{found.usage.tokens:,}" if found.by_harness else words.NO_USAGE,
            "Cost": words.cost(found.usage) if found.by_harness else None,
        }
    )
    if stuck.tasks:
        output.say()
        waits = [(task.id, f"{words.standing(task)} · {age(task.since)}", task.title) for task in stuck.tasks]
        output.table(["Stuck task", "State", "Title"], waits)
    if found.by_harness:
        rows = [
            (project.name if project.managed else f"{project.name} (not managed)", each.harness, *_spent(each))
            for project in found.by_project
            for each in project.harnesses
        ]
        totals = [("All projects", each.harness, *_spent(each)) for each in found.by_harness]
        output.say()
        output.table(["Project", "Harness", "Input", "Output", "Cost"], rows + totals * (len(found.by_project) > 1))
    if found.usage.unpriced_tokens:
        output.note(words.UNPRICED)


def _spent(spend: Spend) -> tuple[str, str, str]:
    return f"{spend.input_tokens:,}", f"{spend.output_tokens:,}", words.cost(spend)
