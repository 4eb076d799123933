"""A table that fits the terminal. Rich is slow to import, so a pipe never loads this."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

GAP = 2
NARROWEST = 12


def print_table(headings: Sequence[str], rows: Sequence[Sequence[tuple[str, str | None]]]) -> None:
    console = Console()
    widths = [max(map(cell_len, [heading, *(row[index][0] for row in rows)])) for index, heading in enumerate(headings)]
    table = Table(box=None, padding=(0, GAP, 0, 0), pad_edge=False, header_style="bold")
    for heading, width in zip(headings, fit(widths, console.width), strict=False):
        table.add_column(heading, width=width, no_wrap=True, overflow="ellipsis")
    for row in rows:
        table.add_row(*(Text(text, colour or "") for text, colour in row[: len(table.columns)]))
    console.print(table)


def fit(widths: Sequence[int], available: int) -> list[int]:
    """Narrows columns from the right, then drops them. The first holds what people copy, and stays whole."""
    fitted = list(widths)
    for index in reversed(range(1, len(fitted))):
        excess = sum(fitted) + GAP * (len(fitted) - 1) - available
        fitted[index] -= max(0, min(excess, fitted[index] - NARROWEST))
    if len(fitted) > 1 and sum(fitted) + GAP * (len(fitted) - 1) > available:
        return fit(widths[:-1], available)
    return fitted
