"""The report that works with the core down. Clients open no database, so a module of the core makes it."""

import json
import subprocess
from datetime import datetime
from typing import Any

import click

from protocol.errors import IcodeError
from protocol.harnesses import HarnessInfo
from protocol.messages import converter
from ui.cli import output
from ui.cli.command import Command
from ui.cli.core import require_person
from ui.cli.output import DIM, Coloured
from ui.cli.spawning import own_environment, own_module
from ui.cli.tables import harness_table
from ui.cli.wording import clock, looked
from ui.target_states import LOOKS

Json = dict[str, Any]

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


@click.command(cls=Command)
def diag() -> None:
    """Report on the core, host, database, sessions and targets.

    It starts no core and changes nothing.
    """
    require_person("diag")
    with output.progress("Looking"):
        made = subprocess.run(
            own_module("actors.diag"), cwd="/", env=own_environment(), capture_output=True, text=True, errors="replace"
        )
    if made.returncode:
        cause = made.stderr.strip().rpartition("\n")[2] or f"exit code {made.returncode}"
        raise IcodeError("DIAG_FAILED", f"The report could not be made: {cause}", "Check that the profile is readable.")
    output.answer(json.loads(made.stdout), _show)


def _show(report: Json) -> None:
    crashes = [f"{crash['at']}  {crash['actor']}: {crash['error']}" for crash in report["core"]["crashes"]]
    output.fields(
        {
            "iCode": report["version"],
            "Health": Coloured("✓ Healthy", "green") if report["healthy"] else Coloured("✕ See below", "red"),
            "Profile": report["profile"],
            "Core": _daemon(report["core"]),
            "Crashes": Coloured("\n".join(crashes), "red") if crashes else None,
            "Host": _daemon(report["host"]),
            "Database": _database(report["database"]),
            "Warnings": Coloured("\n".join(report["warnings"]), "yellow") if report["warnings"] else None,
        }
    )
    if report["sessions"]:
        output.say()
        _records(_SESSION_COLUMNS, report["sessions"])
    if report["orphans"]:
        output.say("\nThe host has these terminals, but the database has no record of them:")
        _records(_ORPHAN_COLUMNS, report["orphans"])
    output.say()
    harness_table(converter.structure(report["harnesses"], list[HarnessInfo]))
    for guest in report["targets"]:
        output.say()
        _show_guest(guest)


def _show_guest(about: Json) -> None:
    host = about["host"] and _daemon({**about["host"], "reachable": True, "socket": ""})
    state = looked(LOOKS[about["state"]])
    output.fields(
        {
            "Target": about["name"],
            "Link": state._replace(text=f"{state.text}. {about['detail']}".strip()),
            "Profile": about["folder"],
            "Host": host and host._replace(text=host.text.strip()),
            "Problem": about["problem"] and Coloured(about["problem"], "red"),
        }
    )
    if about["harnesses"]:
        harness_table(converter.structure(about["harnesses"], list[HarnessInfo]))


def _daemon(about: Json) -> Coloured:
    if about["reachable"]:
        since = clock(datetime.fromisoformat(about["started_at"]))
        return Coloured(f"✓ Process {about['pid']}, version {about['version']}, since {since}\n{about['socket']}")
    if about["pid"]:
        return Coloured(f"✕ Process {about['pid']}. {about['problem']}", "red")
    return Coloured("○ Not running; it starts when it is needed", DIM)


def _database(about: Json) -> Coloured:
    if not about["healthy"]:
        return Coloured(f"✕ {about['problem']} [{about['code']}]", "red")
    if not about["exists"]:
        return Coloured(f"○ Not made yet: {about['path']}", DIM)
    return Coloured(f"✓ Schema {about['schema']}: {about['path']}")


def _records(columns: dict[str, str], records: list[Json]) -> None:
    rows = [["–" if record[key] is None else str(record[key]) for key in columns.values()] for record in records]
    output.table(list(columns), rows)
