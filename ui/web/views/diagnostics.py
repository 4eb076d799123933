"""What `icode diag` reports, as a page."""

import asyncio
from datetime import UTC, datetime

from protocol.errors import IcodeError
from ui import diagnosis
from ui.diagnosis import Facts, Finding, Table
from ui.web.components.basics import Box, Button, Region, Sentence, Toast, failure
from ui.web.components.phrase import Phrase
from ui.web.components.rows import Row, Rows
from ui.web.spans import Span, with_code
from ui.web.window import View, Window
from ui.web.wording.general import span_of


class DiagnosticsView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.subject = "Diagnostics"
        self._as_text = ""
        self._core_state: object = None
        with self:
            with Box("bar wraps"):
                Box("button quiet square", tag="a", href="/settings", data_icon="back", aria_label="Back to Settings")
                Box("", "Diagnostics", tag="h1")
                self._age = Phrase("dim grow cut", role="status", aria_live="off")
                with Box("line tools"):
                    Button("Look again", self._examine)
                    self._copy = Button("Copy the report", self._copy_report, "primary")
            with Box("page", tabindex=0, role="region", aria_label="Report"):
                self._report = Region("report")
        self._copy.block("The report is not ready.")

    def refresh(self) -> None:
        if self.core.state != self._core_state:
            self._core_state = self.core.state
            self.start_instead(self._examine)

    async def _examine(self) -> None:
        self._age.show([Span("Looking…")])
        try:
            report = await asyncio.to_thread(diagnosis.examine)
        except IcodeError as error:
            self._report.show(error, failure)
            self._as_text = str(error)
        else:
            self._report.show(diagnosis.parts(report), _draw)
            self._as_text = diagnosis.as_text(report)
        self._age.show([Span("Made ", since=datetime.now(UTC), ago=True)])
        self._copy.block(None)

    def _copy_report(self) -> None:
        self.window.browser.copy(self._as_text)
        Toast("Copied the report. It names your folders, branches and targets.")


def _draw(parts: list[Facts | Table]) -> None:
    for part in parts:
        Box("", part.title, tag="h2")
        if isinstance(part, Facts):
            with Box("verdicts", tag="dl"):
                for label, finding in part.findings.items():
                    Box("dim", label, tag="dt")
                    with Box(tag="dd"):
                        span = _span(finding)
                        Sentence(span.style, span.text, tag="span", data_shape=span.shape or None)
        else:
            rows = [Row(str(place), list(map(_cell, row))) for place, row in enumerate(part.rows)]
            Rows(part.title, "findings", part.columns).set(tabindex=0).show(rows)


def _cell(finding: Finding) -> list[Span]:
    return with_code(finding) if isinstance(finding, str) else [span_of(finding)]


def _span(finding: Finding) -> Span:
    return Span(finding) if isinstance(finding, str) else span_of(finding)
