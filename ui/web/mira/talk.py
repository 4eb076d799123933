"""A conversation with Mira: her header, the transcript, the run line and the field."""

from collections.abc import Callable
from functools import partial

from protocol import mira
from protocol.mira import Readiness, Transcript
from protocol.needs import Need
from protocol.removal import Refusal
from ui.web import prose
from ui.web.commands import Command
from ui.web.components.basics import Box, Button, Region, empty, failure
from ui.web.components.forms import Field, Form, Values
from ui.web.components.prose import Prose
from ui.web.components.stopwatch import Stopwatch
from ui.web.feed import Feed
from ui.web.mira.turns import draw_needs, draw_turn
from ui.web.window import Window
from ui.words.mira import STAGES, status, thinking

DRAFT = "message.mira"
ABOUT = "She sees every project, and can queue, retry and cancel tasks. Approving, accepting and merging stay with you."
STARTERS = "What needs me?", "What are the agents working on?", "Which work is ready to review, and is it good?"
MOST_NEEDS = 20


class Talk(Box):
    def __init__(self, window: Window, turn_to: Callable[[str | None], object]) -> None:
        """`turn_to` asks for another conversation, or with None for the one that was last used."""
        super().__init__("fill talk")
        self._window, self._core, self._turn_to = window, window.core, turn_to
        self._wanted: str | None = None
        self._before: list[str] = []  # the turn before which each page of earlier ones ends
        self._transcript: Transcript | None = None
        self._readiness = Readiness(None, None)
        self._turns: dict[str, Region] = {}
        self._streamed = ""
        with self:
            with Box("bar") as self.bar:
                self._avatar = Box("face", tag="span", aria_hidden="true")
                self._name = Box("cut", tag="h1")
                self._about = Box("dim cut grow small")
                self._older = Button("Older conversation", partial(self._page, "older"), icon="back")
                self._newer = Button("Newer conversation", partial(self._page, "newer"), icon="next")
                Button("New conversation", self._begin, icon="plus")
            self._feed, self._check = Feed(self._core), Feed(self._core)
            with Box("transcript", tabindex=0, role="log", aria_label="Conversation"), Box("lines"):
                self._earlier = Button("Earlier turns", self._show_earlier, "link")
                self._list = Box("section")
                self._later = Button("Later turns", self._show_later, "link")
                self._writing = Prose().set(aria_hidden="true")
                self._aside = Region("exchange")
            with Box("foot"):
                with Box("line run-line small") as self._run_line:
                    self._stage = Box("work", role="status")
                    self._stopwatch, self._thinking = Stopwatch("dim"), Box("dim grow cut")
                    Button("Stop", partial(self._core.call, mira.StopTurn()))
                with Form(self._send, "composer") as form:
                    form.failures()
                    self._field = Field("text", lines=1, draft=DRAFT, enter_submits=True, required=True, autofocus=True)
                    self._button = form.button("Send", "")
        window.on_mira = self._draw_run
        self.focus()

    def focus(self) -> None:
        self._field.focus()

    def commands(self) -> list[Command]:
        pages = [Command(f"{side.capitalize()} conversation", partial(self._page, side)) for side in ("older", "newer")]
        stop = [Command("Stop her turn", partial(self._core.call, mira.StopTurn()))] if self._window.mira.run else []
        return [Command("New conversation", self._begin), *pages, *stop]

    def refresh(self, conversation: str | None) -> None:
        if conversation != self._wanted:
            self._wanted, self._before = conversation, []
        core, presence = self._core, self._window.mira
        watch = mira.WatchTranscript(conversation, self._before[-1] if self._before else None)
        self._feed.follow(watch, partial(core.subscribe, watch, self._take))
        self._check.follow((self._window.attended, presence.trouble), self._check_readiness)
        self._draw()

    def _take(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._draw()

    async def _check_readiness(self) -> None:
        self._readiness = await self._core.call(mira.CheckReadiness())
        self._draw()

    def _draw(self) -> None:
        shown, name = self._transcript or Transcript(None, [], False, None, None), self._window.mira.name
        self._avatar.set_text(name[:1].upper())
        self._name.set_text(name)
        self._field.set(aria_label=f"Message to {name}", placeholder=f"Ask {name}, or tell her what to do")
        self._older.block(None if shown.older else "This is the oldest conversation.")
        self._newer.block(None if shown.newer else "This is the latest conversation.")
        self._earlier.set_visibility(shown.earlier)
        self._later.set_visibility(bool(self._before))
        ids = [turn.id for turn in shown.turns]
        for id in self._turns.keys() - set(ids):
            self._turns.pop(id).delete()
        with self._list:
            for turn in shown.turns:
                self._turns[turn.id] = self._turns.get(turn.id) or Region("exchange")
                self._turns[turn.id].show(turn, draw_turn)
        problem = self._readiness.problem
        told = bool(shown.turns) and shown.turns[-1].status in ("without_model", "running")
        needs = self._core.overview.needs[:MOST_NEEDS] if problem and not told else None
        self._aside.show((needs, problem, self._transcript is not None and not ids), lambda it: self._greet(*it))
        self._draw_run()
        latest = self._transcript and not (shown.newer or self._before)
        if self._window.mira.unread and latest and self._window.attended and self._core.state == "connected":
            self.start(partial(self._core.call, mira.MarkRepliesRead()))

    def _greet(self, needs: list[Need] | None, problem: Refusal | None, blank: bool) -> None:
        if problem and needs is not None:
            failure(problem.as_error())
            draw_needs(needs)
        elif blank:
            with empty("One conversation for all of it", ABOUT):
                for text in STARTERS:
                    Button(text, partial(self._send, {"text": text}))

    def _draw_run(self) -> None:
        if self.is_deleted:
            return
        presence, conversation = self._window.mira, self._transcript.conversation if self._transcript else None
        run, past = presence.run, self._transcript and self._transcript.newer
        about = [conversation.title] if conversation and past else [status(presence), self._readiness.harness]
        self._about.set_text(" · ".join(filter(None, about)))
        self._run_line.set_visibility(run is not None)
        self._button.block(f"{presence.name} is still at your last message." if run else None)
        if run:
            self._stage.set_text(STAGES[run.stage])
            self._stopwatch.set(since=run.since.isoformat())
            self._thinking.set_text(thinking(run).strip())
        last = self._transcript.turns[-1] if self._transcript and self._transcript.turns else None
        streamed = (run.reply or last.reply) if run and last and (last.id, last.status) == (run.turn, "running") else ""
        if streamed != self._streamed:
            self._streamed = streamed
            self._writing.show(prose.parse(streamed))

    async def _send(self, values: Values) -> None:
        shown = self._transcript.conversation if self._transcript else None
        await self._core.call(mira.Tell(values["text"], shown.id if shown else None))
        self._window.browser.spend_draft(DRAFT, values["text"])
        self._go(None)

    async def _begin(self) -> None:
        await self._core.call(mira.BeginConversation())
        self._go(None)

    def _page(self, side: str) -> None:
        if other := getattr(self._transcript, side, None):
            self._turn_to(other)

    def _go(self, conversation: str | None) -> None:
        self._before = []
        self._turn_to(conversation)
        self.focus()

    def _show_earlier(self) -> None:
        if self._transcript and self._transcript.turns:
            self._before.append(self._transcript.turns[0].id)
            self.refresh(self._wanted)

    def _show_later(self) -> None:
        self._before = self._before[:-1]
        self.refresh(self._wanted)
