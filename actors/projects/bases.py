"""Base folders, and the repositories that are found in them."""

import trio

from actors.projects import table
from actors.projects.rules import new_project
from actors.store import events
from actors.store.events import NewEvent
from actors.store.store import Db, Store
from actors.targets.target import Target
from protocol.checkout import Scan, ScanFolder
from protocol.errors import IcodeError
from protocol.projects import AddBase, AddedBase, BaseFolder, RemoveBase, RemovedBase
from protocol.targets import LOCAL

MAX_BASES = 20
MAX_UNMANAGED = 2000
SCAN_SECONDS = 10


class Bases:
    """They are all on the local target."""

    def __init__(self, store: Store, target: Target) -> None:
        self._store = store
        self._target = target

    async def add(self, request: AddBase) -> AddedBase:
        return await self._store.write(_add, await self._scan(request.path))

    async def remove(self, request: RemoveBase) -> RemovedBase:
        path = request.path
        if path not in await self._store.read(_paths):
            try:
                path = (await self._scan(path)).path  # it may be a link, or begin with ~
            except IcodeError:
                raise _unknown(path) from None
        return await self._store.write(_remove, path)

    async def scan_all(self) -> list[BaseFolder]:
        """Lists what is new in them as unmanaged."""
        found: dict[str, BaseFolder | None] = {}

        async def look(path: str) -> None:
            try:
                found[path] = await self._store.write(_take_if_base, path, await self._scan(path))
            except IcodeError as error:
                found[path] = BaseFolder(path, available=False, repositories=0, warnings=[error.message])

        paths = await self._store.read(_paths)
        async with trio.open_nursery() as nursery:
            for path in paths:
                nursery.start_soon(look, path)
        return [base for path in paths if (base := found[path])]

    async def _scan(self, path: str) -> Scan:
        with trio.move_on_after(SCAN_SECONDS):
            return await self._target.call(ScanFolder(path))
        raise IcodeError("FILE_SYSTEM_ERROR", f"{path} did not answer in {SCAN_SECONDS} seconds.", "Check its disk.")


def _paths(db: Db) -> list[str]:
    return [str(path) for (path,) in db.execute("SELECT path FROM bases ORDER BY path")]


def _add(db: Db, scan: Scan) -> AddedBase:
    if scan.path not in (known := _paths(db)):
        if len(known) >= MAX_BASES:
            remedy = "Drop one with `icode project remove-base DIR`."
            raise IcodeError("BAD_VALUE", f"There can be at most {MAX_BASES} base folders.", remedy)
        db.execute("INSERT INTO bases VALUES (?)", (scan.path,))
        events.append(db, NewEvent("base.added", details={"path": scan.path}))
    base, paths = _take(db, scan.path, scan), {each.path for each in scan.repositories}
    projects = sorted(
        (each for each in table.load_all(db) if each.target == LOCAL and each.path in paths), key=lambda each: each.path
    )
    return AddedBase(base.path, base.available, base.repositories, base.warnings, projects)


def _take_if_base(db: Db, path: str, scan: Scan) -> BaseFolder | None:
    """It may have been removed during its scan."""
    return _take(db, path, scan) if path in _paths(db) else None


def _take(db: Db, path: str, scan: Scan) -> BaseFolder:
    known = {path for (path,) in db.execute("SELECT path FROM projects WHERE target = ?", (LOCAL,))}
    new = [each for each in scan.repositories if each.path not in known]
    room = max(MAX_UNMANAGED - db.execute("SELECT count(*) FROM projects WHERE offered").get, 0)
    for repository in new[:room]:
        table.offer(db, new_project(repository, LOCAL), path)
    full = [f"Only {MAX_UNMANAGED:,} unmanaged repositories are listed."] if new[room:] else []
    return BaseFolder(path, available=True, repositories=len(scan.repositories), warnings=scan.warnings + full)


def _remove(db: Db, path: str) -> RemovedBase:
    if path not in _paths(db):
        raise _unknown(path)
    db.execute("DELETE FROM projects WHERE found_in = ?", (path,))
    dropped = db.changes()
    db.execute("DELETE FROM bases WHERE path = ?", (path,))
    events.append(db, NewEvent("base.removed", details={"path": path}))
    return RemovedBase(path, dropped)


def _unknown(path: str) -> IcodeError:
    return IcodeError("BASE_FOLDER_NOT_FOUND", f"{path[:500]} is not a base folder.", "See `icode project bases`.")
