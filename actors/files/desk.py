"""What is open in one session's editor, and what each step makes of that. Pure functions."""

from collections.abc import Collection
from typing import Literal

from attrs import Factory, evolve, frozen

from protocol.editor import ENCODINGS, UTF8, Editor, Origin, Tab
from protocol.errors import IcodeError
from protocol.files import Change

MAX_TABS = 50  # beyond that the one used longest ago is closed, unless it has an unsaved text
MAX_RECENT = MAX_UNDOS = 50
MAX_DROPPED = 10


@frozen
class Open:
    path: str
    encoding: str = UTF8
    fleeting: bool = False


@frozen
class Draft:
    """What was typed into one file. It outlasts its saving, to know the origin of what its writer types next."""

    id: str  # of its text in the database, which only an unsaved or a dropped one has
    state: Literal["unsaved", "saved", "dropped"]
    writer: str
    origin: Origin
    revision: int
    digest: str  # of the text
    problem: str | None = None

    @property
    def name(self) -> str:
        return f"{self.writer}:{self.revision}"


@frozen
class Desk:
    """Stored as JSON, so it only ever gains optional fields."""

    tabs: list[Open] = Factory(list)
    recent: list[str] = Factory(list)  # the latest first, closed ones too
    drafts: dict[str, Draft] = Factory(dict)  # by path, the oldest first
    undos: list[Change] = Factory(list)  # the latest last
    rivals: dict[str, list[Draft]] = Factory(dict)  # by path, what windows have typed without knowing of its draft

    @property
    def at_stake(self) -> list[str]:
        """The paths of which the only copy of some text is here."""
        return sorted({*self.unsaved, *self.rivals})

    @property
    def unsaved(self) -> dict[str, Draft]:
        return {path: draft for path, draft in self.drafts.items() if draft.state == "unsaved"}

    def tab(self, path: str) -> Open | None:
        return next((tab for tab in self.tabs if tab.path == path), None)


def view(desk: Desk) -> Editor:
    unsaved = desk.unsaved

    def shown(tab: Open) -> Tab:
        contested = tab.path in desk.rivals
        if draft := unsaved.get(tab.path):
            about = draft.writer, draft.revision, draft.origin.version, draft.problem
            return Tab(tab.path, draft.origin.encoding, tab.fleeting, True, *about, contested)
        return Tab(tab.path, tab.encoding, tab.fleeting, False, "", 0, "", None, contested)

    by_use = [*filter(desk.tab, desk.recent), *(tab.path for tab in desk.tabs)]
    return Editor(list(map(shown, desk.tabs)), next(iter(by_use), None))


def opened(desk: Desk, path: str, *, fleeting: bool = False, encoding: str | None = None) -> Desk:
    before = desk.tab(path)
    if before and encoding not in (None, before.encoding):
        _require_saved(desk, [path])
    tab = Open(path, encoding or (before.encoding if before else UTF8), fleeting and (not before or before.fleeting))
    require_encoding(tab.encoding)
    replaced = before or next((each for each in desk.tabs if fleeting and each.fleeting), None)
    tabs = [tab if each == replaced else each for each in desk.tabs] if replaced else [*desk.tabs, tab]
    recent = [path, *(each for each in desk.recent if each != path)]
    closable = {tab.path for tab in desk.tabs}.difference(desk.at_stake)
    idle = [each for each in reversed(recent[1:]) if each in closable]
    desk = evolve(desk, tabs=tabs, recent=[each for at, each in enumerate(recent) if at < MAX_RECENT or desk.tab(each)])
    return closed(desk, idle[: max(len(tabs) - MAX_TABS, 0)])


def closed(desk: Desk, paths: Collection[str]) -> Desk:
    _require_saved(desk, paths)
    tabs = [tab for tab in desk.tabs if tab.path not in paths]
    still_open = {tab.path for tab in tabs}
    drafts = {path: it for path, it in desk.drafts.items() if it.state != "saved" or path in still_open}
    return evolve(desk, tabs=tabs, drafts=drafts)


def typed(desk: Desk, path: str, new: Draft, follows: str) -> Desk:
    """Typing opens a tab that another window has closed, but brings none to the front."""
    require_encoding(new.origin.encoding)
    before = desk.drafts.get(path)
    if before and before.writer == new.writer and before.revision > new.revision:  # a browser's late copy
        return desk
    if before and (before.writer == new.writer or before.name == follows):
        new = evolve(new, origin=before.origin)  # it may have been saved or kept while the person typed on
    elif before and before.state == "unsaved":
        others = [rival for rival in desk.rivals.get(path, []) if rival.writer != new.writer]
        return _with_rivals(desk, path, others if new.digest in (before.digest, new.origin.digest) else [*others, new])
    tab = Open(path, new.origin.encoding)
    tabs = [tab if each.path == path else each for each in desk.tabs] if desk.tab(path) else [*desk.tabs, tab]
    return with_draft(evolve(desk, tabs=tabs), path, _clean_if_unchanged(new))


def saving(desk: Desk, path: str) -> Desk:
    """Until the save has ended, typing the old text back does not make it the disk's."""
    return kept(desk, path, desk.drafts[path].origin.version)


def after_save(desk: Desk, path: str, written: Draft, origin: Origin, problem: str | None = None) -> Desk:
    """`origin` is the one that the save has left. What was typed meanwhile follows from that."""
    if (draft := desk.drafts.get(path)) and draft.origin.version == written.origin.version:
        return with_draft(desk, path, _clean_if_unchanged(evolve(draft, origin=origin, problem=problem)))
    return desk


def swapped(desk: Desk, path: str) -> Desk:
    others, own = dismissed(desk, path).rivals.get(path, []), desk.unsaved.get(path)
    rival = desk.rivals[path][0]
    return with_draft(_with_rivals(desk, path, [*others, own] if own else others), path, evolve(rival, writer=rival.id))


def dismissed(desk: Desk, path: str) -> Desk:
    if path not in desk.rivals:
        raise IcodeError("NOTHING_TO_DO", f"There is no other text of {path}.", "It may have been dropped already.")
    return _with_rivals(desk, path, desk.rivals[path][1:])


def with_draft(desk: Desk, path: str, draft: Draft) -> Desk:
    drafts = {**{each: it for each, it in desk.drafts.items() if each != path}, path: draft}
    forgotten = [each for each, it in drafts.items() if it.state == "dropped"][:-MAX_DROPPED]
    return evolve(desk, drafts={each: it for each, it in drafts.items() if each not in forgotten})


def kept(desk: Desk, path: str, version: str) -> Desk:
    """From now on the text differs from its origin, whatever is typed."""
    draft = require_unsaved(desk, path)
    return with_draft(desk, path, evolve(draft, origin=evolve(draft.origin, version=version, digest=""), problem=None))


def dropped(desk: Desk, path: str) -> Desk:
    return with_draft(desk, path, evolve(require_unsaved(desk, path), state="dropped", problem=None))


def restored(desk: Desk, path: str) -> Desk:
    if not (draft := desk.drafts.get(path)) or draft.state != "dropped":
        message = f"No text of {path} was dropped, or it has been edited since."
        raise IcodeError("NOTHING_TO_UNDO", message, "The editor's own Undo may still reach it.")
    desk = opened(desk, path, encoding=draft.origin.encoding)
    return with_draft(desk, path, evolve(draft, state="unsaved", writer=draft.id, revision=draft.revision + 1))


def require_room_for(desk: Desk, change: Change) -> None:
    """An unsaved text whose file has gone still holds its place."""
    if change.verb == "move":
        _require_saved(desk, [path for path in desk.at_stake if _is_within(path, change.to)])


def after_change(desk: Desk, change: Change) -> Desk:
    """Tabs and texts go along with a move. After a deletion, only a tab with an unsaved text stays."""
    if change.verb == "delete":
        gone = {tab.path for tab in desk.tabs if _is_within(tab.path, change.path)}
        return closed(desk, gone.difference(desk.at_stake))
    if change.verb != "move":
        return desk

    def moved(path: str) -> str:
        return change.to + path.removeprefix(change.path) if _is_within(path, change.path) else path

    return evolve(
        desk,
        tabs=[evolve(tab, path=moved(tab.path)) for tab in desk.tabs if not _is_within(tab.path, change.to)],
        recent=[moved(path) for path in desk.recent if not _is_within(path, change.to)],
        drafts={moved(path): draft for path, draft in desk.drafts.items() if not _is_within(path, change.to)},
        rivals={moved(path): rivals for path, rivals in desk.rivals.items()},
    )


def with_undo(desk: Desk, undo: Change) -> Desk:
    return evolve(desk, undos=[*desk.undos, undo][-MAX_UNDOS:])


def without_undo(desk: Desk, undo: Change) -> Desk:
    last = max(at for at, each in enumerate(desk.undos) if each == undo)
    return evolve(desk, undos=desk.undos[:last] + desk.undos[last + 1 :])


def require_unsaved(desk: Desk, path: str) -> Draft:
    if draft := desk.unsaved.get(path):
        return draft
    raise IcodeError("NOTHING_TO_DO", f"{path} has no unsaved text.", "It may have been saved in another window.")


def require_encoding(name: str) -> None:
    if name not in ENCODINGS:
        raise IcodeError("BAD_VALUE", f"There is no encoding {name[:100]!r}.", f"Use one of {', '.join(ENCODINGS)}.")


def _require_saved(desk: Desk, paths: Collection[str]) -> None:
    if unsaved := [path for path in desk.at_stake if path in paths]:
        raise IcodeError(
            "UNSAVED_TEXT", f"{unsaved[0]} has an unsaved text.", "Save or revert it first.", files=unsaved
        )


def _with_rivals(desk: Desk, path: str, rivals: list[Draft]) -> Desk:
    return evolve(desk, rivals={each: it for each, it in (desk.rivals | {path: rivals}).items() if it})


def _clean_if_unchanged(draft: Draft) -> Draft:
    return evolve(draft, state="saved") if draft.digest == draft.origin.digest else draft


def _is_within(path: str, other: str) -> bool:
    return f"{path}/".startswith(f"{other}/")
