"""A subscription that lasts as long as its place on the page."""

from collections.abc import Awaitable, Callable
from functools import partial

from protocol.errors import IcodeError, Unreachable
from ui.web.components.basics import Region, failure
from ui.web.core_link import CoreLink


class Feed(Region):
    """A refusal appears in its place."""

    def __init__(self, core: CoreLink) -> None:
        super().__init__("failures")
        self._core = core
        self._following: object = None

    def follow(self, subject: object, watch: Callable[[], Awaitable[object]] | None) -> None:
        """Call it at every refresh. It begins anew when the subject changes, and when the core is back."""
        if self._core.state != "connected":
            self._following = None
        elif subject != self._following:
            self._following = subject
            self.start_instead(partial(self._run, watch))

    async def _run(self, watch: Callable[[], Awaitable[object]] | None) -> None:
        self.show(None, failure)
        try:
            if watch:
                await watch()
        except Unreachable:
            self._following = None  # the banner says so
        except IcodeError as error:
            self.show(error, failure)
