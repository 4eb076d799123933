"""Adding, finding and changing projects."""

import os
from contextlib import suppress
from datetime import UTC, datetime

import trio
from attrs import evolve

from actors.projects import recipe, table
from actors.projects.availability import Availability
from actors.projects.bases import Bases
from actors.projects.rules import new_project, not_found, require_managed, require_unsettable, with_value
from actors.projects.suggestions import suggest
from actors.store.store import Db, Store
from actors.targets.service import Targets
from actors.targets.target import Target
from actors.toolkit.ids import matching, new_id
from actors.toolkit.pulse import Pulse
from protocol.checkout import (
    Checkout,
    FetchBase,
    FindRepository,
    InitRepository,
    PlanCheckout,
    ReadBranches,
    ReadRecipeFile,
    ReadScripts,
    Repository,
    SurveyRepository,
)
from protocol.errors import IcodeError, Unreachable
from protocol.machine import ListFolders
from protocol.projects import (
    AddProject,
    Branches,
    CompleteFolder,
    Folder,
    ListBranches,
    ListProjects,
    Project,
    Registry,
    SetProject,
    ShowProject,
    ShowRegistry,
    UnsetProject,
)
from protocol.recipes import RECIPE_FILE, ApproveRecipe, Recipe, ShowRecipe, Suggestion, SuggestRecipe
from protocol.targets import LOCAL, is_wsl_path, placed, spelled_like

MAX_BASE = 1000
MAX_CHOICES = 10


class Projects:
    def __init__(self, store: Store, targets: Targets, changed: Pulse) -> None:
        self._store = store
        self._targets = targets
        self._changed = changed
        self._availability = Availability(targets, changed)
        self.bases = Bases(store, targets.local)

    async def add(self, request: AddProject) -> Project:
        name, path = placed(request.target, request.path)
        target = await self._targets.reach(name)
        locate = InitRepository if request.init else FindRepository
        repository = await target.call(locate(path))
        project = await self._store.write(_register, repository, target.name)
        self._changed.notify()
        return await self._looked_at(project)

    async def opt_in(self, text: str) -> Project:
        id = (await self.find_listed(text, prefer_managed=False)).id
        project = await self._store.write(lambda db: _opt_in(db, table.load(db, id)))
        self._changed.notify()
        return await self._looked_at(project)

    async def managed(self) -> list[Project]:
        """For the core's own frequent use: whether they are available may be a few seconds old."""
        return await self._availability.recent(await self._store.read(table.load_managed))

    async def listed(self, request: ListProjects) -> list[Project]:
        if request.everything:
            await self.bases.scan_all()
        projects = await self._store.read(table.load_all if request.everything else table.load_managed)
        return await self._availability.afresh(projects)

    async def registry(self, _: ShowRegistry) -> Registry:
        bases = await self.bases.scan_all()
        projects = [project for project in await self._store.read(table.load_all) if not project.removed]
        return Registry(bases, await self._availability.afresh(projects))

    async def show(self, request: ShowProject) -> Project:
        return await self._looked_at(await self.find_listed(request.project))

    async def set(self, request: SetProject) -> Project:
        if rule := recipe.KEYS.get(request.key):
            return await self._set_in_recipe(request.project, request.key, rule.typed(request.key, request.value))
        found, value = await self.find(request.project), request.value
        if request.key == "path":
            target, value = placed(found.target, value)
            if target != found.target:
                raise IcodeError("BAD_VALUE", "A project cannot move to another target.", "Add it there.")
            value = (await self._targets.of(found).call(FindRepository(value))).path

        def change(db: Db) -> Project:
            project = with_value(table.load(db, found.id), request.key, value)
            table.forget_offer(db, project.target, project.path)  # a scan may have found it at its new place
            if (other := table.at_path(db, project.target, project.path)) and other.id != found.id:
                raise IcodeError("BAD_VALUE", f"Another project, perhaps a removed one, is at {project.path}.")
            return table.save(db, project, "project.changed", **{request.key: getattr(project, request.key)})

        project = await self._store.write(change)
        self._changed.notify()
        return await self._looked_at(project)

    async def unset(self, request: UnsetProject) -> Project:
        if request.key == "slots":
            return await self.set(SetProject(request.project, "slots", ""))
        require_unsettable(request.key)
        return await self._set_in_recipe(request.project, request.key, None)

    async def recipe(self, project: Project, worktree: str | None = None) -> Recipe:
        """Read afresh. Before running setup or teardown, ask with the path of the checkout that it is to run in."""
        settings, approved = await self._store.read(table.load_recipe, project.id)
        target = self._targets.of(project)
        try:
            text = await target.call(ReadRecipeFile(project.path))
            repository, warnings = await trio.to_thread.run_sync(recipe.parse, text)
        except Unreachable:
            raise
        except IcodeError as fault:
            repository, warnings = {}, (str(fault),)
        scripts = {
            key: await target.call(ReadScripts(project.path, [command], worktree))
            for key, command in recipe.proposed_commands(settings, repository).items()
            if key in recipe.UNATTENDED
        }
        return recipe.resolve(settings, repository, scripts, approved, list(warnings))

    async def show_recipe(self, request: ShowRecipe) -> Recipe:
        return await self.recipe(await self.find(request.project), request.worktree)

    async def approve(self, request: ApproveRecipe) -> Recipe:
        project = await self.find(request.project)
        if waiting := (await self.recipe(project, request.worktree)).unapproved:
            if waiting.digest != request.digest:
                raise IcodeError(
                    "RECIPE_CHANGED",
                    f"The commands in {RECIPE_FILE}, or their scripts, have changed since they were shown.",
                    "Nothing was approved. Look at them again.",
                )
            await self._store.write(table.approve, project.id, waiting)
            self._changed.notify()
        return await self.recipe(project, request.worktree)

    async def suggest(self, request: SuggestRecipe) -> list[Suggestion]:
        project = await self.find(request.project)
        sources = (await self.recipe(project)).sources
        survey = await self._targets.of(project).call(SurveyRepository(project.path))
        return [suggestion for suggestion in suggest(survey) if sources[suggestion.key] == "default"]

    async def branches(self, request: ListBranches) -> Branches:
        target, path = await self.repository(request.project)
        return await target.call(ReadBranches(path))

    async def require_base(self, project: str, base: str | None) -> None:
        """For work that starts later. A remote branch is fetched only if it is not known yet."""
        if not base:
            return
        if len(base) > MAX_BASE or not base.isprintable():
            raise IcodeError("BAD_VALUE", f"A base is one line of at most {MAX_BASE} characters.")
        target, path = await self.repository(project)
        plan = PlanCheckout(path, f"icode/{new_id('ses')}", base)
        try:
            await target.call(plan)
        except IcodeError as error:
            if error.code == "BASE_NOT_FOUND":  # anything else may have passed by then
                await target.call(FetchBase(path, base))
                await target.call(plan)

    async def complete_folder(self, request: CompleteFolder) -> list[Folder]:
        target, text = placed(request.target, request.text)
        folders = await (await self._targets.reach(target, insist=False)).call(ListFolders(text))
        return [evolve(each, path=spelled_like(request.text, each.path)) for each in folders]

    async def repository(self, text: str) -> tuple[Target, str]:
        """Where that of a managed project is."""
        project = await self.find(text)
        return self._targets.of(project), project.path

    async def of(self, checkout: Checkout) -> Project:
        if not (project := await self._store.read(table.at_path, checkout.target, checkout.repository)):
            raise not_found(checkout.repository)
        return require_managed(project)

    async def find(self, text: str) -> Project:
        """A managed one, by name, id or path."""
        return require_managed(await self.find_listed(text))

    async def find_listed(self, text: str, *, prefer_managed: bool = True) -> Project:
        """Managed or not. With `prefer_managed`, a namesake that a scan has found makes no name ambiguous."""
        found = _named(text, await self._store.read(table.load_managed)) if prefer_managed else []
        found = found or await self._fitting(text)
        if not found and await self.bases.scan_all():  # it may have been cloned since the last scan
            found = await self._fitting(text)
        if not found:
            raise not_found(text)
        if prefer_managed:
            found = [project for project in found if project.managed] or found
        if len(found) > 1:
            choices = ", ".join(f"{project.id} ({project.location})" for project in found[:MAX_CHOICES])
            raise IcodeError("AMBIGUOUS", f"{text!r} fits several projects: {choices}.", "Use an id or a path.")
        return self._availability.last_known(found)[0]

    async def _fitting(self, text: str) -> list[Project]:
        projects = [project for project in await self._store.read(table.load_all) if not project.removed]
        ids = matching(text, (project.id for project in projects))
        found = _named(text, projects) or [project for project in projects if project.id in ids]
        if not found and (is_wsl_path(text) or os.path.isabs(text) or text.startswith("~")):
            with suppress(IcodeError):
                target, path = placed(LOCAL, text)
                if there := [project for project in projects if project.target == target]:
                    repository = await self._targets.named(target).call(FindRepository(path))
                    found = [project for project in there if project.path == repository.path]
        return found

    async def _looked_at(self, project: Project) -> Project:
        return (await self._availability.afresh([project]))[0]

    async def _set_in_recipe(self, name: str, key: str, value: object) -> Project:
        project = await self.find(name)
        await self._store.write(table.set_in_recipe, project.id, key, value)
        self._changed.notify()
        return project


def _named(text: str, projects: list[Project]) -> list[Project]:
    return [project for project in projects if text in (project.name, project.path, project.id)]


def _register(db: Db, repository: Repository, target: str) -> Project:
    return _opt_in(db, table.at_path(db, target, repository.path) or new_project(repository, target))


def _opt_in(db: Db, project: Project) -> Project:
    if project.managed:
        return project
    added = project.created_at if project.last_active else datetime.now(UTC)  # the home page goes by it
    project = evolve(project, managed=True, removed=False, created_at=added)
    return table.save(db, project, "project.added", path=project.path)
