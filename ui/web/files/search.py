"""Searching a checkout's files, as the person types."""

import asyncio
from functools import partial

from protocol.errors import IcodeError
from protocol.files import MAX_HITS, Hit, Hits, Query, SearchFiles
from ui.web.components.basics import Box, Button, Region, act, failure
from ui.web.components.chore import Chore
from ui.web.components.forms import Field, Values, on_values
from ui.web.components.tree import Tree
from ui.web.files.opened import OpenFiles, Wish
from ui.web.files.outline import hit_nodes
from ui.web.files.transfer import path_of
from ui.words.basics import count

TYPING_SECONDS = 0.2
DRAWING_SECONDS = 0.15
SWITCHES = {"case": ("Aa", "Match case"), "word": ("ab", "Whole words"), "regex": (".*", "Regular expression")}


class SearchView(Box):
    def __init__(self, opened: OpenFiles) -> None:
        super().__init__("fill search-view")
        self._opened = opened
        self._hits: dict[str, list[Hit]] = {}
        self._folded: set[str] = set()
        self._state = ""  # searching, done, stopped or truncated
        last = opened.search
        with self:
            with Box("search-form", tag="form", role="search", aria_label="Search in the files") as form:
                self._field = Field("text", initial=last.get("text"), aria_label="Search for", placeholder="Search")
                for name, (sign, label) in SWITCHES.items():
                    with Box("switch", tag="label", title=label):
                        Box(tag="input", type="checkbox", name=name, aria_label=label, checked=name in last or None)
                        Box("", sign, tag="span", aria_hidden="true")
                with Box("globs"):
                    Field(
                        "include",
                        initial=last.get("include"),
                        aria_label="Files to include",
                        placeholder="Include: src, *.py",
                    )
                    Field("exclude", initial=last.get("exclude"), aria_label="Files to exclude", placeholder="Exclude")
                Button("Search", classes="hidden")
            with Box("line tally-line small"):
                self._tally = Box("dim grow", role="status")
                self._stop = Button("Stop", self._halt, "link").set(aria_label="Stop the search").set_visibility(False)
            self._failure = Region("failures")
            self._tree = Tree("Results", partial(self._open, fleeting=True), lambda *_: None)
        self._tree.on("enter", lambda event: act(partial(self._open, event.args, fleeting=False)))
        on_values(form, "input", partial(self._begin, after=TYPING_SECONDS))
        on_values(form, "submit.prevent", self._begin)
        self._drawing = Chore(self, self._draw)
        if last:
            self._begin(last)

    def focus(self, text: str = "") -> None:
        self._field.focus()
        if text:
            self._field.fill(text)
            self._begin(self._opened.search | {"text": text})

    def _begin(self, values: Values, after: float = 0) -> None:
        self._opened.search = values
        case, word, regex = (name in values for name in SWITCHES)
        query = Query(values["text"], case, word, regex, values.get("include", ""), values.get("exclude", ""))
        self.start_instead(partial(self._search, query, after))

    def _halt(self) -> None:
        self.start_instead(partial(self._enter, "stopped"))

    async def _search(self, query: Query, after: float) -> None:
        await asyncio.sleep(after)
        self._hits, self._folded = {}, set()
        self._failure.show(None, failure)
        self._enter("searching" if query.text else "")
        try:
            if query.text:
                await self._opened.live.core.subscribe(SearchFiles(self._opened.session, query), self._take)
                self._enter("done" if self._state == "searching" else self._state)
        except IcodeError as error:
            self._failure.show(error, failure)
            self._enter("")

    def _take(self, news: Hits) -> None:
        for hit in news.hits:
            self._hits.setdefault(hit.path, []).append(hit)
        self._enter("truncated" if news.truncated else self._state)

    def _enter(self, state: str) -> None:
        self._state = state
        self._drawing.ask()

    async def _draw(self) -> None:
        lines = sum(map(len, self._hits.values()))
        found = f"{count(lines, 'line')} in {count(len(self._hits), 'file')}"
        words = {
            "searching": f"Searching… {found if lines else ''}",
            "done": found if lines else "No results. Ignored and binary files are left out.",
            "stopped": f"Stopped after {found}",
            "truncated": f"Only the first {MAX_HITS:,} lines. Narrow the search.",
        }
        self._tally.set_text(words.get(self._state, ""))
        self._stop.set_visibility(self._state == "searching")
        self._tree.show(list(hit_nodes(self._hits, self._folded)))
        await asyncio.sleep(DRAWING_SECONDS if lines else 0)

    async def _open(self, key: str, *, fleeting: bool) -> None:
        quoted, _, at = key.partition(":")
        hits = self._hits.get(path := path_of(quoted), [])
        if at and int(at) < len(hits):
            hit = hits[int(at)]
            self._tree.select(key, reveal=False)
            wish = Wish(path, not fleeting, hit.line, hit.column, len("".join(hit.parts[1:2])))
            await self._opened.open(wish, fleeting=fleeting)
        elif fleeting:
            self._folded ^= {path}
            self._drawing.ask()
