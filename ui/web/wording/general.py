"""How records are put into shapes and words. Pure functions: no page, no core."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime

from protocol.attention import ProjectSummary
from protocol.changes import ChangedFile, Side
from protocol.needs import Need
from protocol.sessions import Message, Session, SideTerminal
from protocol.source_control import Status
from ui.web.spans import Span, dotted
from ui.words.basics import Look, count
from ui.words.sessions import ACTIVITIES, NEEDS, base_name, session_look, terminal_look

NOTHING = Span("–", "dim")
BYPASS = Span("Bypass", "mark", "△")
UNAVAILABLE = Span("Unavailable", "bad", "✕")
NAMED_BY_A_NOUN = ("permission", "question", "plan", "auth", "stalled")
RUNNING = ("preparing", "starting", "live", "unavailable")

FILE_STATUSES = {
    "added": Span("A", "ok"),
    "modified": Span("M", "work"),
    "deleted": Span("D", "bad"),
    "renamed": Span("R", "work"),
    "conflicted": Span("!", "bad"),
}
FILTERS: dict[str, Callable[[ProjectSummary], bool]] = {
    "All": lambda row: True,
    "Needs you": lambda row: row.needs > 0,
    "Live": lambda row: row.live > 0,
    "Idle": lambda row: not (row.live or row.needs or row.unavailable or row.tasks),
}


def is_busy(session: Session) -> bool:
    return session.state == "live" and session.activity in ("working", "waiting")


def span_of(look: Look, text: str | None = None) -> Span:
    return Span(text or look.word, look.tone, look.shape)


def span_since(look: Look, since: datetime, text: str | None = None) -> Span:
    return Span(f"{text or look.word} · ", look.tone, look.shape, since=since)


def session_state(session: Session) -> list[Span]:
    look = session_look(session)
    return [Span(look.word, f"{look.tone} cut", look.shape), Span(" · ", look.tone, since=session.since)]


def session_detail(session: Session) -> str:
    """The question, the error or the last message, for as long as it is the latest news."""
    if session.state == "setup_failed":
        return gist(session.detail)
    return session.detail if session.state == "live" and session.activity in ("waiting", "done", "failed") else ""


def runs_anything(session: Session) -> bool:
    return session.state in RUNNING or any(terminal.state in RUNNING for terminal in session.terminals)


def agent_tab(session: Session) -> list[Span]:
    model = [Span(session.model, "dim")] if session.model else []
    return [Span(session.harness_title), *model, *([BYPASS] if session.bypass_permissions else [])]


def side_tab(terminal: SideTerminal, title: str) -> list[Span]:
    look = terminal_look(terminal)
    plain = terminal.kind == "shell" and terminal.state == "live"
    shape = "!" if look.tone == "bad" else look.shape  # on a tab, a cross would pass for its close button
    return [Span(title), *([] if plain else [Span(look.word, f"{look.tone} sign", shape)])]


def side_titles(terminals: Sequence[SideTerminal]) -> dict[str, str]:
    """By id. Those of one name are numbered from the second on."""
    seen: Counter[str] = Counter()
    titles = {}
    for terminal in terminals:
        seen[terminal.title] += 1
        titles[terminal.id] = terminal.title + (f" {seen[terminal.title]}" if seen[terminal.title] > 1 else "")
    return titles


def gist(output: str) -> str:
    """The first line, which says what happened, and the last, which most often says why."""
    first, *rest = output.strip().split("\n")
    return " ".join([first, *rest[-1:]])


def message_state(message: Message) -> list[Span]:
    look = {
        "held": Look("◌", "Held", "dim"),
        "unconfirmed": Look("?", "Unconfirmed", "bad"),
    }.get(message.status, Look("●", message.status.capitalize(), "work"))
    return dotted([span_of(look), *([Span(message.reason, "dim")] if message.reason else [])])


def need_state(need: Need) -> list[Span]:
    return [span_since(NEEDS[need.kind], need.since)]


def next_need(needs: Sequence[Need], shown: str | None) -> Need | None:
    """The need after that of the task or session on show, and round again."""
    by_subject = {need.task or need.session: need for need in needs}
    subjects = list(by_subject)
    if not subjects:
        return None
    return by_subject[subjects[(subjects.index(shown) + 1) % len(subjects) if shown in subjects else 0]]


def foremost(sessions: Sequence[Session], needs: Sequence[Need]) -> Session | None:
    """The one to open first: the most urgent, or else the live one with the latest news."""
    needy = (session for need in needs for session in sessions if session.id == need.session)
    return next(needy, max(sessions, key=lambda session: (session.state == "live", session.since), default=None))


def in_flight(row: ProjectSummary) -> list[Span]:
    counts = {
        "waiting": row.waiting,
        "done": row.done,
        "failed": row.failed,
        "quiet": row.quiet,
        "unavailable": row.unavailable,
    }
    working = [span_of(ACTIVITIES["working"], f"{row.working} working")] if row.working else []
    others = [Span(f"{number} {word}", "dim") for word, number in counts.items() if number]
    tasks = [Span(count(row.tasks, "open task"), "dim")] if row.tasks else []
    return dotted(working + others + tasks) or [NOTHING]


def needs_in_brief(needs: Sequence[Need], unread: int) -> list[Span]:
    spans = []
    for kind, number in Counter(need.kind for need in needs).items():
        look = NEEDS[kind]
        word = look.word.lower()
        spans.append(span_of(look, count(number, word) if kind in NAMED_BY_A_NOUN else f"{number} {word}"))
    return dotted(spans + ([Span(f"{unread} unread", "dim")] if unread else [])) or [NOTHING]


def path_spans(path: str) -> list[Span]:
    folder, slash, name = path.rpartition("/")
    return [Span(folder + slash, "dim path-start"), Span(name, "path-end")]


def line_counts(files: Sequence[ChangedFile]) -> list[Span]:
    added, removed = sum(file.added or 0 for file in files), sum(file.removed or 0 for file in files)
    return [
        span for number, span in ((added, Span(f"+{added}", "ok")), (removed, Span(f"−{removed}", "bad"))) if number
    ]


def changes_in_brief(status: Status, session: Session) -> str:
    parts = [
        f"{status.behind_base:,} behind {base_name(session)}" if status.behind_base else f"from {base_name(session)}"
    ]
    if status.ahead_of_base:
        parts.append(count(status.ahead_of_base, "commit"))
    if status.branch != session.branch and not status.operation:
        parts.insert(0, f"now on {status.branch or 'a detached HEAD'}")
    return " · ".join(parts)


def lines_in_words(side: Side, first: int, last: int) -> str:
    lines = f"line {first}" if first == last else f"lines {first}–{last}"
    return f"Removed {lines}" if side == "before" else lines.capitalize()
