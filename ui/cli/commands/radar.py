import click

from protocol.errors import IcodeError
from protocol.radar import ReadRadar, Report
from protocol.sessions import ShowSession
from ui.cli import output
from ui.cli.arguments import ask_about_project, complete_project
from ui.cli.command import Command
from ui.cli.core import ask
from ui.cli.output import DIM, Coloured
from ui.cli.sessions import complete_session, message_state
from ui.words import conflicts
from ui.words.basics import count
from ui.words.sessions import is_agent

LOOKING = "Trying the merges"


@click.command(cls=Command)
@click.argument("project", required=False, shell_complete=complete_project)
@click.option("--tell", metavar="SESSION", shell_complete=complete_session, help="Send its conflicts to this agent.")
def radar(project: str | None, tell: str | None) -> None:
    """Show what would not merge, and a landing order.

    Each active checkout, with its uncommitted and untracked edits, is tried against its base and its siblings.
    """
    if tell is not None and project is None:
        project = ask(ShowSession(tell)).project
    report = ask(ReadRadar(), LOOKING) if project is None else ask_about_project(project, ReadRadar, LOOKING)
    output.warn(f"the radar cannot tell all about {spot.session}. {spot.reason}" for spot in report.blind_spots)
    if report.more_entries:
        output.warn([f"{count(report.more_entries, 'more conflict')} did not fit."])
    if tell is None:
        output.answer(report.entries, lambda _: _show(report))
    else:
        _tell(tell, report)


def _show(report: Report) -> None:
    names = {party.session: f"{party.session} “{party.title}”" for party in report.parties}
    for entry in report.entries:
        first = entry.sessions[0]
        other = conflicts.other_side(entry, first)
        against = names[other] if other else f"its base, {conflicts.base_of(entry)}"
        output.say(names[first], Coloured(" conflicts with ", "red"), against)
        for clash in entry.clashes:
            place = conflicts.place(entry, clash, first, f"in {first}", f"in {other or conflicts.base_of(entry)}")
            output.say("  ", clash.path.replace("\n", "␊"), Coloured(f"  {place}", DIM))
        if entry.more_files:
            output.say(Coloured(f"  {conflicts.more_files(entry.more_files)}", DIM))
    if not report.entries:
        among = f" among {count(len(report.parties), 'active checkout')}"
        output.say(f"No conflicts{' that the radar can see' if report.blind_spots else ''}{among}.")
    projects = {party.session: party.project for party in report.parties}
    for project in dict.fromkeys(map(projects.get, report.order)):
        if len(order := [session for session in report.order if projects[session] == project]) > 1:
            output.say("\nSuggested landing order:")
            for number, session in enumerate(order, 1):
                output.say(f"  {number}. {names[session]}")


def _tell(name: str, report: Report) -> None:
    session = ask(ShowSession(name))
    if not is_agent(session) and not session.task:
        remedy = "Name the session on the other side."
        raise IcodeError("NOT_AN_AGENT", f"{session.id} is a shell, which would run the message.", remedy)
    if not (entries := [entry for entry in report.entries if session.id in entry.sessions]):
        raise IcodeError("NO_CONFLICT", f"The radar shows no conflict of {session.id}.", "See `icode radar`.")
    sent = ask(conflicts.telling(session, entries, {party.session: party.branch for party in report.parties}))
    said = f"The message goes to the agent of {session.task}." if session.task else message_state(sent)
    output.answer(sent, lambda _: output.say(said))
