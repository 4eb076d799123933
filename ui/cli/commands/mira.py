import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from protocol import mira as requests
from protocol.client import connect_core
from protocol.mira import Preference, Run, Transcript, Turn
from ui.cli import output
from ui.cli.arguments import text_or_stdin
from ui.cli.command import Command
from ui.cli.core import ask, connection
from ui.cli.output import DIM, Coloured
from ui.cli.wording import clock
from ui.words.mira import DEEDS, STAGES, thinking

TONES = {"ok": "green", "bad": "red", "need": "yellow"}


@click.command(cls=Command)
@click.argument("text", required=False, callback=text_or_stdin)
@click.option("--new", is_flag=True, help="Begin an empty conversation.")
@click.option("--conversation", metavar="ID", help="This one, and not the last.")
@click.option("--list", "listing", is_flag=True, help="List the conversations.")
@click.option("--stop", is_flag=True, help="Stop the turn under way.")
@click.option("--preferences", is_flag=True, help="List what she remembers.")
@click.option("--forget", metavar="ID", help="Drop one of those.")
@click.pass_context
def mira(
    context: click.Context,
    text: str | None,
    new: bool,
    conversation: str | None,
    listing: bool,
    stop: bool,
    preferences: bool,
    forget: str | None,
) -> None:
    """Talk to the assistant that spans all projects. Without TEXT, show the conversation."""
    if sum(map(bool, [text is not None or new or conversation, listing, stop, preferences, forget])) > 1:
        raise click.UsageError("--list, --stop, --preferences and --forget each stand alone.")
    if new and conversation:
        raise click.UsageError("Give --new or --conversation, not both.")
    if text is not None:
        turn = _take_turn(requests.Tell(text, conversation, new))
        output.answer(turn, _show_answer)
        ask(requests.MarkRepliesRead())
        context.exit(turn.status not in ("answered", "without_model"))
    elif listing:
        found = ask(requests.ListConversations())
        rows = ([it.id, clock(it.active_at), it.title] for it in found)
        output.answer(found, lambda _: output.table(["Conversation", "Last used", "Title"], rows))
    elif stop:
        stopped = ask(requests.StopTurn(), "Stopping; an action that has begun is finished first") is not None
        output.answer({"stopped": stopped}, lambda _: output.say("Stopped." if stopped else "No turn is under way."))
    elif preferences:
        output.answer(ask(requests.ListPreferences()), _show_preferences)
    elif forget:
        output.answer(ask(requests.Forget(forget)), lambda it: output.say(f"Forgot: {it.text}"))
    else:
        shown = ask(requests.BeginConversation()).id if new else conversation
        output.answer(ask(requests.ReadTranscript(shown)), _show_transcript)


def _take_turn(message: requests.Tell) -> Turn:
    try:
        turn = ask(message)
        with _run_line() as show:
            for news in connection().subscribe(requests.FollowTurn(turn.id)):
                if isinstance(news, Turn):
                    turn = news
                else:
                    show(news)
    except KeyboardInterrupt:
        with connect_core() as core:  # the other connection is in the middle of its answer
            core.call(requests.StopTurn())
        raise
    return turn


@contextmanager
def _run_line() -> Iterator[Callable[[Run], None]]:
    """On a terminal: the end of the reply so far, the stage and the time. It gives way to the whole reply."""
    if output.mode.json or not (sys.stdout.isatty() and sys.stderr.isatty()):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    runs: list[Run] = []

    def draw() -> Text:
        if not runs:
            return Text()
        run = runs[-1]
        line = f"{STAGES[run.stage]} · {time.time() - run.since.timestamp():.0f} s{thinking(run)} · Ctrl-C stops"
        return Text.assemble(*(f"{each}\n" for each in output.harmless(run.reply).splitlines()[-8:]), (line, "dim"))

    with Live(console=Console(stderr=True), get_renderable=draw, transient=True, redirect_stdout=False):
        yield runs.append


def _show_answer(turn: Turn) -> None:
    if turn.seam:
        output.say(Coloured(turn.seam, DIM))
    if turn.reply and turn.status != "invalid" and sys.stdout.isatty():
        from markdown_it import MarkdownIt
        from rich.console import Console
        from rich.markdown import Markdown

        shown = Markdown("", hyperlinks=False)  # a link shows its address, and is none
        parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")  # rich would drop both
        shown.parsed = parser.parse(output.harmless(turn.reply))
        Console().print(shown)
    elif turn.reply:
        output.say(turn.reply)
    for deed in turn.actions:
        look = DEEDS[deed.status]
        said = " · ".join(filter(None, [deed.summary, deed.result, deed.task]))
        output.say(Coloured(f"{look.shape} {look.word}: ", TONES.get(look.tone, DIM)), said)
    if error := turn.error:
        output.report(error.as_error())
    elif turn.status in ("stopped", "running"):
        output.note(f"This turn is {turn.status}.")


def _show_transcript(transcript: Transcript) -> None:
    if transcript.earlier or not transcript.turns:
        output.note("Earlier turns are not shown." if transcript.earlier else "The conversation is empty.")
    for turn in transcript.turns:
        output.say(Coloured(f"\n{clock(turn.at)}  ", DIM), Coloured(turn.text, "cyan"))
        _show_answer(turn)


def _show_preferences(found: list[Preference]) -> None:
    output.table(["Preference", "Text"], ([it.id, it.text] for it in found), empty="She remembers none.")
