"""The scrollback and the screen as plain text."""

from hostd.screen.grid import Grid
from hostd.screen.packing import LINE_END, plain_text
from hostd.screen.row import EMPTY
from hostd.screen.screen import Screen

MAX_BYTES = 1024 * 1024


def transcribe(screen: Screen) -> tuple[str, bool]:
    """The newest text, and whether older text is left out."""
    grids = [screen.primary] if screen.grid.primary else [screen.primary, screen.alternate]
    data = "\n".join(filter(None, map(_text, grids))).encode()
    return data[-MAX_BYTES:].decode(errors="ignore"), len(data) > MAX_BYTES or screen.primary.scrollback.truncated


def _text(grid: Grid) -> str:
    parts = [plain_text(b"".join(grid.scrollback.pieces(grid.rows[0])).decode())]
    for row, following in zip(grid.rows, [*grid.rows[1:], None], strict=True):
        parts.append("".join(row.cells[: row.length(following)]).replace(EMPTY, " "))
        if not (following and following.wrapped):
            parts.append(LINE_END)
    return "\n".join(line.rstrip(" ") for line in "".join(parts).split(LINE_END)).rstrip("\n")
