"""All that the command line prints: JSON, or text that is coloured on a terminal and plain in a pipe."""

import json
import os
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from types import SimpleNamespace
from typing import NamedTuple, TypeVar

import click

from protocol.errors import IcodeError

T = TypeVar("T")

PROGRESS_AFTER_SECONDS = 0.5
DIM = "bright_black"

mode = SimpleNamespace(json=False)

# What could steer a terminal or reorder a line. Tabs and line ends, CRLF too, do no harm.
_STEERING = re.compile(r"\r(?!\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Coloured(NamedTuple):
    text: str
    colour: str | None = None  # a name that both click and rich know


Text = str | Coloured


class Unwritable(Exception):
    """Standard output has failed, so there is no use in reporting there."""


def harmless(text: str) -> str:
    """Shows each control character as its picture, such as ␛."""
    return _STEERING.sub(lambda found: chr(0x2400 + ord(found[0])) if found[0] < " " else "�", text)


def answer(value: T, describe: Callable[[T], None]) -> None:
    """A command's result: as it is with --json, else in words."""
    if not mode.json:
        describe(value)
    elif isinstance(value, dict):
        write(json.dumps(value) + "\n")
    else:
        from protocol.messages import to_json

        write(json.dumps(to_json(value)) + "\n")


def write(data: str | bytes) -> None:
    """Exactly this, with nothing made harmless."""
    try:
        click.echo(data, nl=False)
    except OSError as error:
        raise Unwritable from error


def say(*parts: Text, end: str = "\n") -> None:
    write("".join(map(_painted, parts)) + end)


def note(text: Text) -> None:
    """For the person and not for a script: on stderr."""
    click.echo(_painted(text), err=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        note(Coloured(f"warning: {warning}", "yellow"))


def report(error: IcodeError) -> None:
    if mode.json:
        write(json.dumps({"error": error.to_json()}) + "\n")
        return
    cause, *quoted = error.message.split("\n")
    note(Coloured(f"error: {cause} [{error.code}]", "red"))
    if rest := "\n".join([*quoted, error.remedy]).strip():
        note(rest)


def fields(pairs: dict[str, Text | None]) -> None:
    """Labels and their values, without those that are empty."""
    present = {label: _coloured(value) for label, value in pairs.items() if value}
    width = max(map(len, present)) + 2
    for label, value in present.items():
        say(Coloured(label.ljust(width), DIM), value._replace(text=value.text.replace("\n", "\n" + " " * width)))


def table(headings: Sequence[str], rows: Iterable[Sequence[Text]], *, empty: str = "None.") -> None:
    """One line for each row. On a terminal the last columns give way first; in a pipe nothing is cut."""
    cells = [[_one_line(cell) for cell in row] for row in rows]
    if not cells:
        note(empty)
    elif sys.stdout.isatty():
        from ui.cli.terminal_table import print_table

        print_table(headings, cells)
    else:
        lines = [list(headings), *([cell.text for cell in row] for row in cells)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        say("\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines))


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """A spinner on a terminal, if the work turns out to be long."""
    if mode.json or not (sys.stdout.isatty() and sys.stderr.isatty()):
        yield
        return
    done = threading.Event()

    def spin() -> None:
        if not done.wait(PROGRESS_AFTER_SECONDS):
            from rich.console import Console

            with Console(stderr=True).status(f"{doing}…"):
                done.wait()

    spinner = threading.Thread(target=spin)
    spinner.start()
    try:
        yield
    finally:
        done.set()
        spinner.join()


def _coloured(text: Text) -> Coloured:
    return Coloured(text) if isinstance(text, str) else text


def _one_line(cell: Text) -> Coloured:
    text, colour = _coloured(cell)
    return Coloured(re.sub(r"(?<!\s)\s*[\t\n]\s*", " ", harmless(text)), colour)


def _painted(part: Text) -> str:
    """click.echo takes the colour off again where it writes to no terminal."""
    text, colour = _coloured(part)
    return click.style(harmless(text), fg=colour) if colour and not os.environ.get("NO_COLOR") else harmless(text)
