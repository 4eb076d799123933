"""What can stand in the editor's place: a picture, rendered Markdown, or what one commit did to the file."""

import asyncio
import posixpath
from contextlib import suppress
from functools import partial

from protocol.changes import IMAGES, ReadDiff, Scope, Subject
from protocol.editor import ReadText
from protocol.errors import IcodeError
from protocol.files import ReadPicture, Revision
from ui.web import prose
from ui.web.components.basics import Box, Button, Handler, Region, act, failure
from ui.web.components.chore import Chore
from ui.web.components.diff import Diff
from ui.web.components.prose import Prose
from ui.web.files.opened import OpenFiles, Wish
from ui.web.files.transfer import read_text
from ui.web.review.images import Images, fetch_image
from ui.web.review.live import Live

PICTURES = tuple(IMAGES)
MARKDOWN = ".md", ".markdown"
MAX_MARKDOWN = 512 * 1024
MAX_PICTURES = 16 * 2**20  # characters, of those in one Markdown file


def has_preview(path: str) -> bool:
    return path.lower().endswith((*MARKDOWN, ".svg"))


class Preview(Box):
    """Of an image on disk, or of Markdown as the editor has it."""

    def __init__(self, opened: OpenFiles, path: str) -> None:
        super().__init__("fill preview", tabindex=0, role="group", aria_label=f"Preview of {path}")
        self._opened, self._path = opened, path
        self._state: str | None = None
        with self:
            self._failure = Region("failures")
            self._prose = Prose().set_visibility(path.lower().endswith(MARKDOWN))
            self._picture = Region("images picture").set_visibility(not self._prose.visible)
        self._prose.on("path", lambda event: act(partial(opened.open, Wish(event.args))))
        self._reading = Chore(self, self._read)

    def follow(self, state: str | None) -> None:
        if state not in (None, self._state):
            self._state = state
            self._reading.ask()

    async def _read(self) -> None:
        try:
            await (self._render() if self._prose.visible else self._draw_picture())
            self._failure.show(None, failure)
        except IcodeError as error:
            self._failure.show(error, failure)

    async def _draw_picture(self) -> None:
        def draw(found: tuple[str, int]) -> None:
            with Box(tag="figure"):
                Box("dim small", f"{found[1]:,} bytes", tag="figcaption")
                Box(tag="img", src=found[0], alt=self._path).set_visibility(found[1] > 0)

        self._picture.show(await self._fetch(self._path), draw)

    async def _render(self) -> None:
        text = (await read_text(self._opened.live.core, ReadText(self._opened.session, self._path))).data
        if len(text) > MAX_MARKDOWN:
            raise IcodeError("TEXT_TOO_LARGE", f"Only Markdown of up to {MAX_MARKDOWN // 1024} KiB has a preview.")
        nodes = await asyncio.to_thread(prose.parse, text.decode(), posixpath.dirname(self._path))
        self._prose.show(nodes)
        pictures: dict[str, str] = {}
        for path in dict.fromkeys(prose.pictures_in(nodes)):
            with suppress(IcodeError):  # its words stand in for it
                if sum(map(len, pictures.values())) < MAX_PICTURES:
                    pictures[path], _ = await self._fetch(path)
        self._prose.set(pictures=pictures)

    async def _fetch(self, path: str) -> tuple[str, int]:
        return await fetch_image(self._opened.live.core, ReadPicture(self._opened.session, path))


class RevisionView(Box):
    def __init__(self, live: Live, revision: Revision, close: Handler) -> None:
        super().__init__("fill")
        commit = revision.commit
        with self, Box("banner"):
            Box("grow cut", f"{commit.subject} · {commit.id[:7]} · {commit.author}", title=commit.subject)
            Button("Back to the file", close)
        self.start(partial(self._read, live, Subject(revision.path, revision.old_path, Scope("commit", commit.id))))

    async def _read(self, live: Live, subject: Subject) -> None:
        try:
            found = await live.core.call(ReadDiff(live.session.id, subject, unfold=True))
        except IcodeError as error:
            with self:
                failure(error)
            return
        with self:
            if found.remarks:
                Box("banner", " ".join(found.remarks))
            if found.images:
                Images(live, subject, found.images)
            elif found.omitted and not found.patch:
                Box("empty dim", found.omitted)
            else:
                layout = live.preferences.get("source_control.diff", "auto")
                Diff("fill diff", layout=layout, whitespace=True, plain=True).show(subject.path, found)
