"""A landing in words, the same in the control room and on the command line."""

from collections.abc import Mapping

from protocol.landing import Car, Landing, State
from ui.words.basics import Look, count
from ui.words.sessions import NEEDS

STATES: dict[State, Look] = {
    "building": Look("●", "Building", "work"),
    "moving": Look("●", "Landing", "work"),
    "waiting": NEEDS["landing"],
    "landed": Look("✓", "Landed", "ok"),
    "failed": Look("✕", "Nothing landed", "bad"),
    "cancelled": Look("■", "Cancelled", "dim"),
    "undoing": Look("●", "Undoing", "work"),
    "undone": Look("■", "Undone", "dim"),
}


def car_look(landing: Landing, car: Car) -> Look:
    if car.returned:
        return Look("✕", "Returned", "bad")
    if landing.state in ("building", "moving", "waiting"):
        return Look("◌", "On board", "dim")
    undone = landing.state in ("undoing", "undone") and car.id in landing.landed
    return STATES[landing.state] if undone or landing.move_with(car) else Look("■", "Not landed", "dim")


def route(car: Car) -> str:
    first = f", after a commit of its {count(car.uncommitted, 'uncommitted file')}" if car.uncommitted else ""
    return f"{car.branch} → {car.onto}{first}"


def outcome(landing: Landing, names: Mapping[str, str] | None = None) -> str:
    """`names` are those of the projects, by id."""
    moves = [
        (f"{names[move.project]}: " if names and move.project in names else "")
        + f"{move.branch} {move.before[:7]} → {move.after[:7]}{'' if move.checked else ', with no check to run'}."
        for move in landing.moves
        if landing.state == "landed"
    ]
    return " ".join(filter(None, [*moves, landing.detail]))
