"""Adding, finding and changing projects."""

from contextlib import suppress
from datetime import UTC, datetime

import trio
from attrs import evolve

from actors.projects import recipe, table
from actors.projects.rules import MAX_NAME, require_unsettable, with_value
from actors.projects.suggestions import suggest
from actors.store.store import Db, Store
from actors.targets.target import Target, require_local
from actors.toolkit.ids import matching, new_id
from actors.toolkit.pulse import Pulse
from actors.toolkit.text import one_line
from protocol.checkout import (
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
from protocol.errors import IcodeError
from protocol.machine import ListFolders
from protocol.projects import (
    AddProject,
    Branches,
    CompleteFolder,
    Folder,
    ListBranches,
    ListProjects,
    Project,
    SetProject,
    ShowProject,
    UnsetProject,
)
from protocol.recipes import RECIPE_FILE, ApproveRecipe, Recipe, ShowRecipe, Suggestion, SuggestRecipe

MAX_BASE = 1000


class Projects:
    def __init__(self, store: Store, target: Target, changed: Pulse) -> None:
        self._store = store
        self._target = target
        self._changed = changed

    async def add(self, request: AddProject) -> Project:
        require_local(request.target)
        locate = InitRepository if request.init else FindRepository
        repository = await self._target.call(locate(request.path))
        project = await self._store.write(_register, repository, request.target)
        self._changed.notify()
        return project

    async def all(self, request: ListProjects) -> list[Project]:
        projects = await self._store.read(table.load_all)
        return [project for project in projects if request.removed_too or not project.removed]

    async def show(self, request: ShowProject) -> Project:
        return await self.find(request.project)

    async def set(self, request: SetProject) -> Project:
        if rule := recipe.KEYS.get(request.key):
            return await self._set_in_recipe(request.project, request.key, rule.typed(request.key, request.value))
        id, value = (await self.find(request.project)).id, request.value
        if request.key == "path":
            value = (await self._target.call(FindRepository(value))).path

        def change(db: Db) -> Project:
            project = with_value(table.load(db, id), request.key, value)
            if any(each.path == project.path and each.id != id for each in table.load_all(db)):
                raise IcodeError("BAD_VALUE", f"Another project, perhaps a removed one, is at {project.path}.")
            return table.save(db, project, "project.changed", **{request.key: getattr(project, request.key)})

        project = await self._store.write(change)
        self._changed.notify()
        return project

    async def unset(self, request: UnsetProject) -> Project:
        if request.key == "slots":
            return await self.set(SetProject(request.project, "slots", ""))
        require_unsettable(request.key)
        return await self._set_in_recipe(request.project, request.key, None)

    async def recipe(self, project: Project, worktree: str | None = None) -> Recipe:
        """Read afresh. Before running setup or teardown, ask with the path of the checkout that it is to run in."""
        settings, approved = await self._store.read(table.load_recipe, project.id)
        try:
            text = await self._target.call(ReadRecipeFile(project.path))
            repository, warnings = await trio.to_thread.run_sync(recipe.parse, text)
        except IcodeError as fault:
            repository, warnings = {}, (str(fault),)
        scripts = {
            key: await self._target.call(ReadScripts(project.path, [command], worktree))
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
        survey = await self._target.call(SurveyRepository(project.path))
        return [suggestion for suggestion in suggest(survey) if sources[suggestion.key] == "default"]

    async def branches(self, request: ListBranches) -> Branches:
        return await self._target.call(ReadBranches((await self.find(request.project)).path))

    async def require_base(self, project: str, base: str | None) -> None:
        """For work that starts later. A remote branch is fetched only if it is not known yet."""
        if not base:
            return
        if len(base) > MAX_BASE or not base.isprintable():
            raise IcodeError("BAD_VALUE", f"A base is one line of at most {MAX_BASE} characters.")
        path = (await self.find(project)).path
        plan = PlanCheckout(path, f"icode/{new_id('ses')}", base)
        try:
            await self._target.call(plan)
        except IcodeError as error:
            if error.code == "BASE_NOT_FOUND":  # anything else may have passed by then
                await self._target.call(FetchBase(path, base))
                await self._target.call(plan)

    async def complete_folder(self, request: CompleteFolder) -> list[Folder]:
        return await self._target.call(ListFolders(request.text))

    async def find(self, text: str) -> Project:
        """By name, id or path."""
        projects = await self.all(ListProjects())
        ids = matching(text, (project.id for project in projects))
        found = [project for project in projects if text in (project.name, project.path)]
        found = found or [project for project in projects if project.id in ids]
        if not found and text.startswith(("/", "~")):
            with suppress(IcodeError):
                repository = await self._target.call(FindRepository(text))
                found = [project for project in projects if project.path == repository.path]
        if not found:
            raise IcodeError("PROJECT_NOT_FOUND", f"There is no project {text[:200]!r}.", "See `icode project list`.")
        if len(found) > 1:
            choices = ", ".join(f"{project.id} ({project.path})" for project in found)
            raise IcodeError("AMBIGUOUS", f"{text!r} fits several projects: {choices}.", "Use an id or a path.")
        return found[0]

    async def _set_in_recipe(self, name: str, key: str, value: object) -> Project:
        project = await self.find(name)
        await self._store.write(table.set_in_recipe, project.id, key, value)
        self._changed.notify()
        return project


def _register(db: Db, repository: Repository, target: str) -> Project:
    known = next((each for each in table.load_all(db) if (each.target, each.path) == (target, repository.path)), None)
    if known and not known.removed:
        return known
    project = known or Project(
        id=new_id("prj"),
        name=one_line(repository.name, MAX_NAME),
        path=repository.path,
        target=target,
        pinned=False,
        bypass_permissions=False,
        removed=False,
        created_at=datetime.now(UTC),
        last_active=None,
    )
    return table.save(db, evolve(project, removed=False), "project.added", path=project.path)
