"""The radar's mark, for any row that stands for a session."""

from collections import defaultdict

from protocol.attention import Overview
from ui.web.spans import Span
from ui.words.conflicts import base_of, other_side

SHAPE = "⇄"


def conflict_marks(overview: Overview) -> dict[str, Span]:
    """By session, for those that have a conflict."""
    titles = {session.id: session.title for session in overview.sessions}
    against = defaultdict(list)
    for entry in overview.conflicts:
        for session in entry.sessions:
            other = other_side(entry, session)
            against[session].append(titles.get(other, other) if other else base_of(entry))
    return {
        session: Span(f"Conflicts with {names[0] if len(names) == 1 else f'{len(names)} others'}", "bad cut", SHAPE)
        for session, names in against.items()
    }
