"""What holds the queue up: a pause, and harnesses' usage limits."""

from functools import partial

from protocol.queue import Limit, ResumeQueue
from ui.web.components.basics import Box, Button, Region
from ui.web.core_link import CoreLink
from ui.web.wording.general import gist
from ui.web.wording.tasks import harness_title
from ui.words.tasks import limit_outlook


class QueueHolds(Region):
    def __init__(self, core: CoreLink) -> None:
        super().__init__("banners", role="status")
        self._core = core

    def refresh(self, *, pause: bool = True, harness: str | None = None) -> None:
        """By default all of them."""
        queue = self._core.overview.queue
        limits = [limit for limit in queue.limits if harness in (None, limit.harness)]
        self.show((pause and queue.paused, limits), lambda holds: self._build(*holds))

    def _build(self, paused: bool, limits: list[Limit]) -> None:
        if paused:
            with Box("banner warning"):
                Box("grow", "The queue is paused. Nothing new starts, and what is under way goes on.")
                Button("Resume", partial(self._core.call, ResumeQueue())).set(aria_label="Resume the queue")
        for limit in limits:
            title = harness_title(limit.harness)
            with Box("banner warning"):
                with Box("grow", f"{title} has reached a usage limit, so its tasks wait. {limit_outlook(limit)}"):
                    Box("dim small cut", gist(limit.message), title=limit.message)
                if not limit.resuming_at:
                    resume = partial(self._core.call, ResumeQueue(limit.harness))
                    Button("Resume", resume).set(aria_label=f"Resume {title}")
