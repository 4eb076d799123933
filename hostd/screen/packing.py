"""The form in which scrollback is kept: what a program would print to show it, at any width.

That is text, SGR and OSC 8 sequences, and an erase to the end of the row for a background. Only the end of a line
is marked, so a terminal wraps it anew. Every piece starts and ends with the plain pen.
"""

import re

from hostd.screen.pen import PLAIN, Pen, eraser, pen_after, restyle, switch
from hostd.screen.row import EMPTY, Row, fit, to_cells, wrap
from hostd.screen.tokenizer import tokenize

LINE_END = "\r\n"
ENCODED_LINE_END = LINE_END.encode()
ERASE_TO_END = "\x1b[K"
_LINK = "\x1b]8;"
_SEQUENCE = re.compile(r"\x1b(?:\[[0-9;:]*+[mK]|\][^\x1b]*+\x1b\\)")


def pack(row: Row, following: Row | None) -> str:
    continues = following is not None and following.wrapped
    end = max(row.length(following), int(row.wrapped))  # only a character can make a terminal wrap
    fill = eraser(row.pens[-1].background)
    if following is not None and continues:
        if row.pens[-1].background != following.pens[0].background:
            end = len(row.cells)  # a column that a wide character skips would take that character's background
    elif row.pens[end:].count(fill) != len(row.pens) - end:
        end = max([end, *(x + 1 for x, pen in enumerate(row.pens) if pen != fill)])

    parts: list[str] = []
    current, coloured = PLAIN, bool(fill.background)
    for pen, text in row.runs(end):
        parts += switch(current, pen), text.replace(EMPTY, " ")
        current = pen
        coloured = coloured or bool(pen.background)
    if not continues and (coloured or row.wrapped):  # wrapping fills the new row with the pen's background
        parts += switch(current, fill), ERASE_TO_END
        current = fill
    parts += switch(current, PLAIN), "" if continues else LINE_END
    return "".join(parts)


def pack_lines(lines: bytes, pen: Pen) -> tuple[bytes, Pen]:
    """One piece for lines of text and SGR that begin with this pen and lack their last end, and the pen after them."""
    after = pen_after(pen, lines)
    return b"".join((switch(PLAIN, pen).encode(), lines, (switch(after, PLAIN) + LINE_END).encode())), after


def separate(piece: bytes, count: int) -> list[bytes]:
    """A piece of many lines as one for the start, and one for each of the last `count` lines."""
    pieces, pen = [], PLAIN
    for lines in piece.removesuffix(ENCODED_LINE_END).rsplit(ENCODED_LINE_END, count):
        packed, pen = pack_lines(lines, pen)
        pieces.append(packed)
    return pieces


def unpack(packed_line: str, columns: int) -> list[Row]:
    start, tokens = tokenize(packed_line)
    cells, pen, fill = list(to_cells(start)), PLAIN, PLAIN
    pens = [pen] * len(cells)
    for control, text in tokens:
        if control == ERASE_TO_END:
            fill = eraser(pen.background)
        else:
            pen = _apply(pen, control)
        cells += to_cells(text)
        pens += [pen] * (len(cells) - len(pens))
    rows = wrap(Row(cells, pens), columns)
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        row.erase(row.length(following), columns, eraser(following.pens[0].background) if following else fill)
    return rows


def _apply(pen: Pen, control: str) -> Pen:
    if control.startswith(_LINK):
        link = control.removeprefix(_LINK)
        return pen._replace(link="" if link == ";" else link)
    return restyle(pen, control[2:-1]) if control.startswith("\x1b[") else pen


def plain_text(packed: str) -> str:
    return _SEQUENCE.sub("", packed)


def count_rows(packed_line: str, columns: int) -> int:
    if packed_line.isascii() and len(packed_line) <= columns:
        return 1
    cells = to_cells(plain_text(packed_line))
    rows, end = 1, fit(cells, 0, columns)
    while end < len(cells):
        rows, end = rows + 1, fit(cells, end, columns)
    return rows
