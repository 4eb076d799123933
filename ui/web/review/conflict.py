"""A conflict: the merge editor, or a plain choice where there are no two texts to merge."""

import zlib
from functools import partial

from protocol.source_control import Conflict
from protocol.steps import Resolve
from ui.web.components.basics import Box, Button, Region, empty
from ui.web.components.merge import Merge
from ui.web.review.live import Live
from ui.web.review.runner import Runner


class ConflictView(Region):
    def __init__(self, live: Live, runner: Runner) -> None:
        super().__init__("fill")
        self._live = live
        self._runner = runner
        self._merge: Merge | None = None

    def present(self, conflict: Conflict) -> None:
        operation = self._live.status and self._live.status.operation
        names = (operation.ours, operation.theirs) if operation else ("HEAD", "what came in")
        if not conflict.mergeable:
            self.show((conflict, names), lambda _: self._choice(conflict, *names))
            return
        # An unfinished result belongs to these sides, not to a later conflict in the same file.
        sides = zlib.crc32(ascii((conflict.path, conflict.ours, conflict.theirs)).encode())
        self.show(f"merge.{self._live.session.id}.{sides:x}", partial(self._editor, conflict.path))
        if self._merge:
            self._merge.show(conflict, *names)

    def _editor(self, path: str, draft: str) -> None:
        async def resolve(text: str, version: str) -> None:
            if await self._runner.take(Resolve(path, "text", text, version)):
                self._live.window.browser.remember(draft, None)

        self._merge = Merge(draft, resolve)

    def _choice(self, conflict: Conflict, ours: str, theirs: str) -> None:
        resolve = partial(Resolve, conflict.path, version=conflict.version)
        with empty(conflict.cause, f"Ours is {ours}. Theirs is {theirs}."), Box("buttons"):
            Button(
                "Keep ours" if conflict.has_ours else "Delete it, as ours did",
                partial(self._runner.take, resolve("ours")),
            )
            Button(
                "Keep theirs" if conflict.has_theirs else "Delete it, as theirs did",
                partial(self._runner.take, resolve("theirs")),
            )
            Button("Take it as it is on disk", partial(self._runner.take, resolve("disk")), "quiet")
