"""The bell in the rail, and the drawer that it opens."""

from functools import partial

from protocol.notifications import HoldFocus, MarkRead, Notification, Notifications, WatchNotifications
from ui.web.components.basics import Badge, Box, Button, Sentence, empty
from ui.web.components.modal import Modal
from ui.web.components.rows import Row, Rows
from ui.web.feed import Feed
from ui.web.spans import Span
from ui.web.window import Window
from ui.words.sessions import NEWS

ADVICE = "New needs, finished tasks and finished turns are listed here."


class Bell(Box):
    """It also tells the core while this window has the focus, which keeps the desktop quiet."""

    def __init__(self, window: Window) -> None:
        super().__init__("bell", "Notifications", tag="button", data_icon="bell", aria_haspopup="dialog")
        self._window = window
        self._core = window.core
        self._known = Notifications([])
        self._drawer: Drawer | None = None
        with self:
            self._badge = Badge("unread notification")
            with Box().set_visibility(False):
                self._feed, self._focus = Feed(self._core), Feed(self._core)
        self._badge.show(0)
        self.on("click", self.open, [])

    def refresh(self) -> None:
        core, attended = self._core, self._window.attended
        self._feed.follow("notifications", partial(core.subscribe, WatchNotifications(), self._take))
        self._focus.follow(attended, partial(core.subscribe, HoldFocus(), lambda _: None) if attended else None)

    def open(self) -> None:
        self._drawer = Drawer(self._window)
        self._drawer.show(self._known)
        self._drawer.rows.focus()

    def _take(self, found: Notifications) -> None:
        self._known = found
        self._badge.show(sum(not entry.read for entry in found.entries))
        if self._drawer and not self._drawer.is_deleted:
            self._drawer.show(found)


class Drawer(Modal):
    def __init__(self, window: Window) -> None:
        super().__init__("Notifications", "drawer", casual=True)
        self._window = window
        self._unread: list[int] = []
        with self, Box("fill"):
            with Box("bar"):
                Box("grow", "Notifications", tag="h2")
                self._all = Button("Mark all as read", lambda: window.core.call(MarkRead(self._unread)), "quiet")
                Button("Close", self.close, icon="close")
            self.rows = Rows("Notifications", "work-list news")
            self._none = empty("Nothing new", ADVICE)
            self._problem = Sentence("note dim small foot")

    def show(self, found: Notifications) -> None:
        self._unread = [entry.id for entry in found.entries if not entry.read]
        self._all.block(None if self._unread else "Nothing is unread.")
        self.rows.show([self._row(entry) for entry in found.entries])
        self._none.set_visibility(not found.entries)
        self._problem.set_visibility(bool(found.problem)).set_text(found.problem or "")

    def _row(self, entry: Notification) -> Row:
        look, project = NEWS[entry.kind], self._window.core.project(entry.project)
        state = Span(f"{look.word} · ", "dim" if entry.read else look.tone, look.shape, since=entry.at)
        sender = [Span(entry.sender, "sender")] if entry.sender else []
        cells = [
            [*sender, Span(entry.title, "cut"), *([] if entry.read else [Span("unread", "unread")])],
            [state, Span(project.name if project else "", "dim harness-name")],
            *([[Span(entry.text, "dim question")]] if entry.text else []),
        ]
        return Row(str(entry.id), cells, partial(self._open, entry), style="" if entry.read else "fresh")

    async def _open(self, entry: Notification) -> None:
        self.close()
        self._window.go(entry.address)
        await self._window.core.call(MarkRead([entry.id]))
