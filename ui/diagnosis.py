"""The report of `icode diag` and of the Diagnostics page: how it is made, and what it says in words."""

import json
import subprocess
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from attrs import frozen

from protocol.errors import IcodeError
from protocol.harnesses import HarnessInfo
from protocol.messages import converter
from ui.cli.spawning import own_environment, own_module
from ui.cli.wording import clock
from ui.words.basics import Look
from ui.words.sessions import HARNESS_COLUMNS, harness_cells
from ui.words.targets import LOOKS

Json = dict[str, Any]
Finding = str | Look

_PROCESS_COLUMNS = {"Incarnation": "incarnation", "Pid": "pid", "Exit": "exit_code"}
_SESSION_COLUMNS = {
    "Session": "id",
    "State": "state",
    **_PROCESS_COLUMNS,
    "Worktree": "worktree_state",
    "Harness": "harness",
    "Branch": "branch",
}
_ORPHAN_COLUMNS = {"Orphan": "session", "Running": "running", **_PROCESS_COLUMNS}


@frozen
class Facts:
    title: str
    findings: dict[str, Finding]  # by label


@frozen
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Finding]]


def examine() -> Json:
    """It works with the core down. Clients open no database, so a module of the core makes the report."""
    made = subprocess.run(
        own_module("actors.diag"), cwd="/", env=own_environment(), capture_output=True, text=True, errors="replace"
    )
    if made.returncode:
        cause = made.stderr.strip().rpartition("\n")[2] or f"exit code {made.returncode}"
        raise IcodeError("DIAG_FAILED", f"The report could not be made: {cause}", "Check that the profile is readable.")
    report: Json = json.loads(made.stdout)
    return report


def parts(report: Json) -> list[Facts | Table]:
    """Without the findings and the tables that are empty."""
    crashes = "\n".join(f"{crash['at']}  {crash['actor']}: {crash['error']}" for crash in report["core"]["crashes"])
    warnings = "\n".join(report["warnings"])
    summary = {
        "iCode": report["version"],
        "Health": Look("✓", "Healthy", "ok") if report["healthy"] else Look("✕", "See below", "bad"),
        "Profile": report["profile"],
        "Core": _daemon(report["core"]),
        "Crashes": crashes and Look("✕", crashes, "bad"),
        "Host": _daemon(report["host"]),
        "Database": _database(report["database"]),
        "Warnings": warnings and Look("△", warnings, "need"),
    }
    found: list[Facts | Table] = [
        _facts("This machine", summary),
        _harnesses("Harnesses", report["harnesses"]),
        Table("Sessions", list(_SESSION_COLUMNS), _cells(_SESSION_COLUMNS, report["sessions"])),
        Table(
            "Terminals that the database does not know",
            list(_ORPHAN_COLUMNS),
            _cells(_ORPHAN_COLUMNS, report["orphans"]),
        ),
    ]
    for guest in report["targets"]:
        found += [_guest(guest), _harnesses(f"Harnesses on {guest['name']}", guest["harnesses"])]
    return [part for part in found if isinstance(part, Facts) or part.rows]


def as_text(report: Json) -> str:
    return "\n\n".join(f"{part.title}\n{_aligned(part)}" for part in parts(report)) + "\n"


def _aligned(part: Facts | Table) -> str:
    rows = list(part.findings.items()) if isinstance(part, Facts) else [part.columns, *part.rows]
    lines = [[cell if isinstance(cell, str) else f"{cell.shape} {cell.word}" for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _facts(title: str, findings: dict[str, Any]) -> Facts:
    return Facts(title, {label: finding for label, finding in findings.items() if finding})


def _guest(about: Json) -> Facts:
    link = LOOKS[about["state"]]
    findings = {
        "Link": link._replace(word=f"{link.word}. {about['detail']}".strip()),
        "Profile": about["folder"],
        "Host": about["host"] and _running(about["host"]),
        "Problem": about["problem"] and Look("✕", about["problem"], "bad"),
    }
    return _facts(about["name"], findings)


def _harnesses(title: str, found: list[Json]) -> Table:
    return Table(title, HARNESS_COLUMNS, list(map(harness_cells, converter.structure(found, list[HarnessInfo]))))


def _running(about: Json) -> Look:
    since, socket = clock(datetime.fromisoformat(about["started_at"])), about.get("socket") or ""
    return Look("✓", f"Process {about['pid']}, version {about['version']}, since {since}\n{socket}".strip(), "ok")


def _daemon(about: Json) -> Look:
    if about["reachable"]:
        return _running(about)
    if about["pid"]:
        return Look("✕", f"Process {about['pid']}. {about['problem']}", "bad")
    return Look("○", "Not running; it starts when it is needed", "dim")


def _database(about: Json) -> Look:
    if not about["healthy"]:
        return Look("✕", f"{about['problem']} [{about['code']}]", "bad")
    if not about["exists"]:
        return Look("○", f"Not made yet: {about['path']}", "dim")
    return Look("✓", f"Schema {about['schema']}: {about['path']}", "ok")


def _cells(columns: dict[str, str], records: list[Json]) -> list[list[Finding]]:
    def cell(value: object) -> Finding:
        if value in ("missing", "unavailable"):
            return Look("✕", str(value), "bad")
        return "–" if value is None else str(value)

    return [[cell(record[key]) for key in columns.values()] for record in records]
