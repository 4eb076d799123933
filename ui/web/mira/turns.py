"""One turn of a conversation on the page."""

from collections.abc import Sequence

from protocol.mira import Deed, Turn
from protocol.needs import Need
from protocol.pages import need_address
from ui.web import prose
from ui.web.components.basics import Box, failure
from ui.web.components.prose import Prose
from ui.web.components.rows import Row, Rows
from ui.web.spans import Span
from ui.web.wording import general as wording
from ui.words.mira import DEEDS

WITHOUT_A_MODEL = "What needs you · made without a model"


def draw_turn(turn: Turn) -> None:
    if turn.seam:
        Box("seam", turn.seam, role="note")
    Box("said", turn.text, title=f"{turn.at.astimezone():%a %d %b %Y, %H:%M}")
    if turn.status == "invalid":
        Box("excerpt short", turn.reply, tag="pre", tabindex=0)
    elif turn.reply and turn.status not in ("without_model", "running"):
        Prose().show(prose.parse(turn.reply))
    if turn.actions:
        Rows("Actions", "deeds").show([_deed_row(place, deed) for place, deed in enumerate(turn.actions)])
    if turn.error:
        failure(turn.error.as_error())
    if turn.status == "without_model":
        draw_needs(turn.needs)
    elif turn.status == "stopped":
        Box("dim small", "Stopped.")
    elif turn.status == "answered" and not (turn.reply or turn.actions):
        Box("dim small", "The answer was empty.")


def draw_needs(needs: Sequence[Need]) -> None:
    def row(place: int, need: Need) -> Row:
        cells = [[*wording.need_state(need), Span(f"  {need.title}")], [Span(wording.gist(need.summary), "dim")]]
        return Row(str(place), cells, need_address(need))

    Box("caption", WITHOUT_A_MODEL)
    Rows(WITHOUT_A_MODEL, "deeds").show([row(place, need) for place, need in enumerate(needs)])
    if not needs:
        Box("dim", "Nothing needs you.")


def _deed_row(place: int, deed: Deed) -> Row:
    look = DEEDS[deed.status]
    head = [Span(look.word, f"sign {look.tone}", look.shape), Span(f" {deed.summary}", "" if deed.writes else "dim")]
    cells = [head, *([[Span(deed.result, "bad" if deed.status == "failed" else "dim")]] if deed.result else [])]
    return Row(str(place), cells, deed.address, hint=look.word, style="" if deed.writes else "lookup")
