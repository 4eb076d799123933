"""Which checkouts the radar follows, the order in which to land them, and how much of its findings is told."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence

from attrs import evolve

from actors.sessions.record import Record
from protocol.radar import MAX_ENTRIES, Clash, Entry, Range, Report

MOST_FOR_A_MODEL = 40  # entries, and files of each
_ENTRY_BYTES, _FILE_BYTES, _RANGE_BYTES = 300, 80, 20  # in JSON, besides the names


def is_active(record: Record) -> bool:
    job = record.job
    if job and ((job.shelved and not job.unlanded) or job.role in ("supervisor", "pr_reviewer", "landing")):
        return False
    return record.usable and not record.side


def landing_order(sessions: Sequence[str], entries: Iterable[Entry]) -> list[str]:
    """Those with the fewest conflicts among `sessions` first, and otherwise as given.

    One that conflicts with its base cannot land as it is, so it comes after all that can.
    """
    given, blocked, rivals = set(sessions), set(), Counter[str]()
    for entry in entries:
        if entry.base:
            blocked.update(entry.sessions)
        elif given.issuperset(entry.sessions):
            rivals.update(entry.sessions)
    return sorted(sessions, key=lambda session: (session in blocked, rivals[session]))


def fitted(entries: Sequence[Entry], files: int, room: int) -> list[Entry]:
    """With at most so many files each, in about `room` bytes of JSON. Files give way before entries do."""
    kept = [_with_files(entry, files) for entry in entries[:MAX_ENTRIES]]
    while sum(map(_size, kept)) > room:
        files //= 2
        kept = [_with_files(entry, files) for entry in kept] if files else kept[: len(kept) // 2]
    return kept


def for_a_model(report: Report, own: Sequence[str] | None = None) -> dict[str, object]:
    """With `own`, only the conflicts of those sessions, and with their side first."""
    parties = {party.session: party for party in report.parties}

    def named(session: str) -> dict[str, object]:
        party = parties[session]
        return {"session": session, "task": party.task, "title": party.title, "branch": party.branch}

    def told(entry: Entry) -> dict[str, object]:
        turn = -1 if own and entry.sessions[0] not in own else 1
        sides = [*map(named, entry.sessions), *([{"base": entry.base}] if entry.base else [])][::turn]
        files = [_file(clash, turn) for clash in entry.clashes]
        return {"ours": sides[0], "theirs": sides[1], "files": files, "more_files": entry.more_files}

    entries = [entry for entry in report.entries if own is None or not set(own).isdisjoint(entry.sessions)]
    listed = fitted(entries[:MOST_FOR_A_MODEL], MOST_FOR_A_MODEL, 20_000)
    return {
        "conflicts": list(map(told, listed)),
        "more_conflicts": len(entries) - len(listed) + report.more_entries,
        "cannot_tell": [f"{spot.session}: {spot.reason}" for spot in report.blind_spots[:MOST_FOR_A_MODEL]],
        "landing_order": [parties[session].task or session for session in report.order],
    }


def _file(clash: Clash, turn: int) -> dict[str, object]:
    ours, theirs = (clash.ours, clash.theirs)[::turn]
    return {"path": clash.path, "kind": clash.kind, "our_lines": _spelled(ours), "their_lines": _spelled(theirs)}


def _spelled(ranges: list[Range]) -> str:
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in ranges)


def _with_files(entry: Entry, most: int) -> Entry:
    more = entry.more_files + len(entry.files[most:])
    return evolve(entry, files=entry.files[:most], clashes=entry.clashes[:most], more_files=more)


def _size(entry: Entry) -> int:
    ranges = sum(len(clash.ours) + len(clash.theirs) for clash in entry.clashes)
    return _ENTRY_BYTES + _FILE_BYTES * len(entry.files) + _RANGE_BYTES * ranges + 2 * len(json.dumps(entry.files))
