"""Prints the report behind `icode diag` as JSON. It starts no daemon and changes nothing."""

import json
from contextlib import closing
from typing import Any, TypeVar

import trio

from actors.demo.home import enter_if_demo
from actors.harnesses.catalog import Harnesses
from actors.sessions import table
from actors.sessions.record import Record
from actors.settings.file import SettingsFile
from actors.store.opening import open_for_reading
from actors.targets import table as targets
from actors.targets.target import LocalTarget, Target
from actors.toolkit.pulse import Pulse
from protocol import VERSION
from protocol.checkout import FindMissing
from protocol.connection import HELLO_SECONDS, open_connection
from protocol.endpoint import Endpoint
from protocol.errors import IcodeError, unreachable
from protocol.host import ListTerminals, TerminalInfo
from protocol.machine import ProcessRuns
from protocol.messages import Request, to_json
from protocol.profile import Profile
from protocol.system import EXAMINING_SECONDS, ExamineGuests, GuestReport, ListCrashes
from protocol.targets import LOCAL, TargetInfo

T = TypeVar("T")
Json = dict[str, Any]


async def report(profile: Profile) -> Json:
    target, settings = LocalTarget(profile), SettingsFile(profile.config, Pulse())
    core, crashes = await _ask(Endpoint.core(profile), ListCrashes())
    host, terminals = await _ask(Endpoint.host(profile), ListTerminals())
    database, records, recorded, stored = await trio.to_thread.run_sync(_read_database, profile)
    records = [record for record in records if record.state != "removed"]
    guests = [GuestReport(each) for each in stored if each.name != LOCAL]
    if guests and core["reachable"]:
        guests = (await _ask(Endpoint.core(profile), ExamineGuests(), 2 * EXAMINING_SECONDS))[1] or guests
    local = [record.checkout for record in records if record.checkout.target == LOCAL]
    missing = {LOCAL: await target.call(FindMissing(local))} | {it.target.name: it.missing for it in guests}
    found = [*(terminals or []), *(terminal for guest in guests for terminal in guest.terminals or [])]
    by_session = {terminal.session: terminal for terminal in found}
    host_is_silent = host["pid"] is not None and terminals is None
    sessions = [
        await _session(None if host_is_silent or it.checkout.target != LOCAL else target, it, by_session.get(it.id))
        | {"worktree_state": _worktree_state(it, missing.get(it.checkout.target))}
        for it in records
        if not it.side
    ]
    orphans = [terminal for terminal in by_session.values() if terminal.session not in recorded]
    troubles = [
        crashes,
        any(daemon["pid"] and not daemon["reachable"] for daemon in (core, host)),
        any(session["worktree_state"] == "missing" for session in sessions),
        any(each.running for each in orphans),
        any(it.target.projects and (it.problem or it.target.state in ("unreachable", "failed")) for it in guests),
    ]
    return {
        "version": VERSION,
        "profile": str(profile.home),
        "healthy": database["healthy"] and not any(troubles),
        "core": core | {"crashes": to_json(crashes or [])},
        "host": host,
        "database": database,
        "sessions": sessions,
        "orphans": to_json(orphans),
        "harnesses": to_json(await Harnesses(settings, target).describe()),
        "targets": [_guest(guest) for guest in guests],
        "warnings": (await settings.current()).warnings,
    }


def _guest(guest: GuestReport) -> Json:
    return {**to_json(guest.target), **{key: to_json(guest)[key] for key in ("host", "harnesses", "problem")}}


def _worktree_state(record: Record, missing: list[str] | None) -> str:
    return "unknown" if missing is None else "missing" if record.checkout.path in missing else "ok"


async def _ask(endpoint: Endpoint, request: Request[T], seconds: float = HELLO_SECONDS) -> tuple[Json, T | None]:
    """Who the daemon is, and its answer. A pid without `reachable` is one that runs and does not answer."""
    card = endpoint.read_card()
    about: Json = dict.fromkeys(("pid", "version", "started_at", "socket", "problem")) | {"reachable": False}
    try:
        async with open_connection(endpoint.name, card) as connection:
            about |= to_json(connection.welcome) | {"socket": card and card.socket}
            with trio.move_on_after(seconds):
                return about | {"reachable": True}, await connection.call(request)
            raise unreachable(endpoint.name, "does not answer")
    except IcodeError as error:
        if card and endpoint.is_held_by(card.pid):
            about |= {"pid": card.pid, "socket": card.socket}
        return about | {"problem": error.message}, None


def _read_database(profile: Profile) -> tuple[Json, list[Record], set[str], list[TargetInfo]]:
    path = profile.database
    about: Json = {"path": str(path), "exists": path.exists(), "healthy": True}
    about |= dict.fromkeys(("schema", "code", "problem"))
    if not about["exists"]:
        return about, [], set(), []
    try:
        with closing(open_for_reading(path)) as db, db:
            found = (
                about | {"schema": db.pragma("user_version")},
                table.load_all(db),
                table.all_ids(db),
                list(targets.load_all(db).values()),
            )
    except IcodeError as error:
        return about | {"healthy": False, "code": error.code, "problem": str(error)}, [], set(), []
    return found


async def _session(target: Target | None, record: Record, terminal: TerminalInfo | None) -> Json:
    """The host's word counts over the database's, which is only as new as the core's last run.

    Without a `target`, that its host does not list it proves nothing.
    """
    run = record.run
    state = "preparing" if record.state == "setting_up" else record.state
    about: Json = {"state": state, "incarnation": run.incarnation, "pid": run.pid, "exit_code": run.exit_code}
    if terminal and terminal.incarnation >= run.incarnation and (record.running or terminal.running):
        about = {
            "state": "live" if terminal.running else "exited",
            "incarnation": terminal.incarnation,
            "pid": terminal.pid if terminal.running else None,
            "exit_code": terminal.exit_code,
        }
    elif record.running:
        gone = target and run.pid and not await target.call(ProcessRuns(run.pid, run.started_at))
        about |= {"state": "exited", "pid": None} if gone else {"state": "unavailable"}
    place = {"branch": record.checkout.branch, "worktree": record.checkout.path, "target": record.checkout.target}
    return {"id": record.id, "project": record.project, "harness": record.harness, **place, **about}


if __name__ == "__main__":
    enter_if_demo(profile := Profile.current())
    print(json.dumps(trio.run(report, profile)))
