"""What is going on, and what happened."""

import json

import click

from protocol.attention import Event, FollowEvents, GetOverview, ListEvents, Overview
from protocol.messages import to_json
from protocol.targets import LOCAL
from ui.cli import output
from ui.cli.command import Command
from ui.cli.commands.needs import show_needs
from ui.cli.core import ask, connection
from ui.cli.output import DIM, Coloured
from ui.cli.tables import session_table
from ui.cli.wording import clock
from ui.words.basics import count
from ui.words.targets import cut_off


@click.command(cls=Command)
def status() -> None:
    """Show what needs you and what is running."""
    overview = ask(GetOverview())
    output.answer({"core": to_json(connection().welcome), **to_json(overview)}, lambda _: _show_overview(overview))


@click.command(cls=Command)
@click.option("--follow", "-f", is_flag=True, help="Go on as they happen; with --json, one object a line.")
@click.option("--limit", type=click.IntRange(0), default=100, metavar="N", help="Begin with the newest N (100).")
def events(follow: bool, limit: int) -> None:
    """Print the log of what happened, oldest first."""
    newest = ask(ListEvents(max(limit, 1)))  # following needs the last id, even if none is to be shown
    shown = newest if limit else []
    if not follow:
        output.answer(shown, show_events)
        return
    for event in shown:
        output.answer(event, _show_event)
    for event in connection().subscribe(FollowEvents(after=newest[-1].id if newest else 0)):
        output.answer(event, _show_event)


def _show_overview(overview: Overview) -> None:
    output.warn(overview.warnings)
    output.warn(map(cut_off, overview.cut_off))
    gone = [row.project for row in overview.projects if not row.project.available]
    output.warn(f"{each.name} is unavailable: there is no repository at {each.location}." for each in gone)
    if hung := overview.hung_host:
        where = "" if hung.target == LOCAL else f" --target {hung.target}"
        output.warn([f"{hung.problem} Wait for it, or run `icode host restart --yes{where}`. {hung.cost}"])
    if interrupted := sum(session.interrupted for session in overview.sessions):
        output.warn([f"{count(interrupted, 'session')} ended with the terminal host. Run `icode session wake --all`."])
    if not overview.projects:
        output.say("No projects yet. Add one with `icode project add PATH`, or open `icode ui`.")
        return
    live = sum(row.live for row in overview.projects)
    totals = [count(len(overview.projects), "project"), count(live, "live session")]
    if tasks := sum(row.tasks for row in overview.projects):
        totals.append(count(tasks, "open task") + (" (the queue is paused)" if overview.queue.paused else ""))
    totals.append(count(len(overview.needs) + overview.more_needs, "need"))
    output.say(" · ".join(totals))
    if overview.needs:
        output.say()
        show_needs(overview.needs)
    if current := [
        session for session in overview.sessions if session.state != "exited" or session.unread or session.interrupted
    ]:
        output.say()
        session_table(current, [row.project for row in overview.projects])


def show_events(found: list[Event]) -> None:
    for event in found:
        _show_event(event)


def _show_event(event: Event) -> None:
    details = [f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in event.details.items()]
    words = filter(None, [event.kind, event.session or event.task or event.project, *details])
    output.say(Coloured(f"{clock(event.at)}  ", DIM), "  ".join(words))
