import sys
from contextlib import suppress

import click

from protocol.errors import IcodeError
from protocol.messages import to_json
from protocol.projects import (
    AddBase,
    AddedBase,
    AddProject,
    ListProjects,
    Project,
    RemoveBase,
    RemoveProject,
    SetProject,
    ShowProject,
    ShowRegistry,
    UnsetProject,
)
from protocol.recipes import RECIPE_FILE, ApproveRecipe, Recipe, ShowRecipe, SuggestRecipe
from protocol.targets import LOCAL, placed
from ui.cli import output, recipes
from ui.cli.arguments import (
    absolute,
    ask_about_project,
    harness_option,
    model_option,
    project_argument,
    text_or_stdin,
)
from ui.cli.command import Group
from ui.cli.commands.mcp import mcp
from ui.cli.core import ask
from ui.cli.output import Coloured
from ui.cli.targets import connect_to, target_option
from ui.cli.wording import age, clock
from ui.words.basics import count

OPT_IN = "An unmanaged repository runs nothing. Opt it in, and trust it, with `icode project set PROJECT managed true`."
GONE = "There is no repository at its path. Bring it back, or run `icode project set PROJECT path PATH`."


@click.group(cls=Group)
def project() -> None:
    """Add, set up, list and remove repositories.

    PROJECT is an id, a name, or a path inside the repository.
    """


project.add_command(mcp)


@project.command()
@click.argument("path", type=click.Path(readable=False))
@click.option("--init", is_flag=True, help="Make the folder a repository, with a first commit of its files.")
@target_option
def add(path: str, init: bool, target: str) -> None:
    """Add the repository around PATH, and trust it for agents.

    On another target PATH is that machine's own. A path into \\\\wsl$ or \\\\wsl.localhost names its distro itself.
    """

    def describe(added: Project) -> None:
        output.say(f"Added {added.name} ({added.id}) at {added.location}. Agents trust it from now on.")
        with suppress(IcodeError):  # it is added, whatever becomes of the advice
            recipes.warn(added, ask(ShowRecipe(added.id)))
            recipes.show_suggestions(added, ask(SuggestRecipe(added.id)))

    target, path = placed(target, absolute(path) if target == LOCAL else path)
    if target != LOCAL:
        connect_to(target)
    request = AddProject(path, init, target)
    output.answer(ask(request, "Adding the project"), describe)


@project.command("add-base")
@click.argument("folder", metavar="DIR", type=click.Path(readable=False))
def add_base(folder: str) -> None:
    """Find the repositories one level below DIR, now and from now on. They stay unmanaged until you opt them in."""

    def describe(base: AddedBase) -> None:
        output.say(f"Found {count(base.repositories, 'repository', 'repositories')} in {base.path}.")
        _table(base.projects, "Only the folders directly inside it are looked at.")

    added = ask(AddBase(absolute(folder)), "Scanning")
    output.answer(added, describe)
    output.warn(added.warnings)


@project.command()
def bases() -> None:
    """Scan the base folders again, and list them."""
    found = ask(ShowRegistry(), "Scanning").bases
    rows = [
        (str(base.repositories) if base.available else "unavailable", base.path, " ".join(base.warnings))
        for base in found
    ]
    empty = "No base folders. Add one with `icode project add-base DIR`."
    output.answer(found, lambda _: output.table(["Repositories", "Folder", "Warnings"], rows, empty=empty))


@project.command("remove-base")
@click.argument("folder", metavar="DIR", type=click.Path(readable=False))
def remove_base(folder: str) -> None:
    """Forget a base folder, and those of its repositories that were never opted in. Nothing is deleted."""
    removed = ask(RemoveBase(absolute(folder)))
    forgotten = count(removed.forgotten, "unmanaged repository", "unmanaged repositories")
    output.answer(removed, lambda _: output.say(f"Forgot {removed.path} and {forgotten}."))


@project.command("list")
@click.option("--all", "everything", is_flag=True, help="Include unmanaged and removed projects.")
def list_projects(everything: bool) -> None:
    """List the managed projects."""
    empty = "No projects. Add one with `icode project add PATH`."
    empty += "" if everything else " `--all` lists the unmanaged too."
    output.answer(ask(ListProjects(everything), "Scanning"), lambda projects: _table(projects, empty))


@project.command()
@project_argument
def show(name: str) -> None:
    """Show one project and its recipe."""
    _answer(ask_about_project(name, ShowProject))


@project.command()
@project_argument
@click.option("--abandon", is_flag=True, help="Although its target cannot be reached, and agents may still run there.")
def remove(name: str, abandon: bool) -> None:
    """Take a project off the lists. Nothing is deleted."""
    removed = ask_about_project(name, lambda found: RemoveProject(found, abandon))
    output.answer(removed, lambda _: output.say(f"Removed {removed.name}. Adding it again brings back its sessions."))


@project.command()
@project_argument
@click.option("--stop", is_flag=True, help="Also those whose agent still runs, if it is not in a turn.")
@click.option("--dry-run", is_flag=True, help="Only list them.")
def clean(name: str, stop: bool, dry_run: bool) -> None:
    """Remove every session whose work is all committed and merged."""
    from protocol.undo import CleanProject, ListLanded
    from ui.cli.sessions import answer_for_several

    if dry_run:
        answer_for_several(ask_about_project(name, ListLanded, "Comparing"), [], "Nothing has landed.")
    else:
        cleaned = ask_about_project(name, lambda text: CleanProject(text, stop), "Removing")
        answer_for_several(cleaned.removed, cleaned.failed, "Nothing has landed.")


@project.command("set")
@project_argument
@click.argument("key")
@click.argument("value", callback=text_or_stdin)
def set_project(name: str, key: str, value: str) -> None:
    """Change a setting of the project.

    KEY is name, path (after moving the repository), managed, pinned, bypass_permissions, slots, or one of the recipe:
    setup, teardown, run, check, base, copy, submodules or checkpoints. A setting wins over the repository's
    .icode.toml. A VALUE of - is read from stdin.
    """
    if key == "path" and ask_about_project(name, ShowProject).target == LOCAL:
        value = absolute(value)
    _answer(ask_about_project(name, lambda found: SetProject(found, key, value)))


@project.command()
@project_argument
@click.argument("key")
def unset(name: str, key: str) -> None:
    """Drop a setting of the recipe, so that .icode.toml or the default applies."""
    _answer(ask_about_project(name, lambda found: UnsetProject(found, key)))


@project.command()
@project_argument
def suggest(name: str) -> None:
    """Suggest a recipe from the repository's lock files and ignored env files."""
    found = ask_about_project(name, ShowProject)
    suggestions = ask(SuggestRecipe(found.id))
    if not suggestions and not output.mode.json:
        output.note("Nothing to suggest.")
    output.answer(suggestions, lambda _: recipes.show_suggestions(found, suggestions))


@project.command()
@project_argument
@click.option("--worktree", metavar="PATH", help="Also approve the scripts as they are in this worktree.")
@click.option("--digest", help="Approve only if this digest, from `project show --json`, still holds.")
def approve(name: str, worktree: str | None, digest: str | None) -> None:
    """Show the commands in the repository's .icode.toml, and approve them."""
    found, worktree = ask_about_project(name, ShowProject), worktree and absolute(worktree)
    recipe = ask(ShowRecipe(found.id, worktree))
    if waiting := recipe.unapproved:
        if not output.mode.json:
            recipes.show_unapproved(waiting)
            if sys.stdin.isatty() and not digest and not click.confirm("Let these commands run?", err=True):
                raise IcodeError("NOT_APPROVED", "Nothing was approved.")
        elif sys.stdin.isatty() and not digest:
            raise IcodeError("NOT_APPROVED", "With --json the commands are not shown first.", "Pass their --digest.")
        recipe = ask(ApproveRecipe(found.id, digest or waiting.digest, worktree))
    output.warn(recipe.warnings)
    outcome = "Approved." if waiting else f"No command in {RECIPE_FILE} awaits approval."
    output.answer(_record(found, recipe) | {"approved": to_json(waiting)}, lambda _: output.say(outcome))


@project.command()
@project_argument
@harness_option
@model_option
@click.option("--prompt", metavar="TEXT", callback=text_or_stdin, help="What it is to look into.")
def supervise(name: str, harness: str | None, model: str | None, prompt: str | None) -> None:
    """Start the project's supervisor, an agent that reads its code and proposes tasks, or wake the one it has."""
    from protocol.supervisors import Supervise
    from ui.cli.sessions import show_session

    output.answer(ask_about_project(name, lambda id: Supervise(id, harness, prompt, model), "Starting"), show_session)


def _answer(found: Project) -> None:
    try:
        recipe = ask(ShowRecipe(found.id)) if found.managed else None
    except IcodeError as error:
        if error.code != "TARGET_UNREACHABLE":
            raise
        recipe = None
        output.warn([f"Its recipe is not known. {error}"])
    output.answer(_record(found, recipe), lambda _: _show(found, recipe))
    if recipe and found.available:
        recipes.warn(found, recipe)


def _table(projects: list[Project], empty: str) -> None:
    rows = [
        (
            each.id,
            " · ".join([each.name, *_marks(each)]),
            age(each.last_active) if each.last_active else "–",
            each.location,
        )
        for each in projects
    ]
    output.table(["Project", "Name", "Last active", "Path"], rows, empty=empty)
    if any("unmanaged" in _marks(each) for each in projects):
        output.note(OPT_IN)


def _record(found: Project, recipe: Recipe | None) -> dict[str, object]:
    return {**to_json(found), "recipe": to_json(recipe)}


def _marks(shown: Project) -> list[str]:
    marks = {
        "pinned": shown.pinned,
        "△ bypass": shown.bypass_permissions,
        "removed": shown.removed,
        "unmanaged": not (shown.managed or shown.removed),
        "unavailable": not shown.available,
    }
    return [mark for mark, applies in marks.items() if applies]


def _show(shown: Project, recipe: Recipe | None) -> None:
    output.fields(
        {
            "Project": f"{shown.id} (removed)" if shown.removed else shown.id,
            "Name": shown.name,
            "Path": shown.path,
            "Unavailable": None if shown.available else Coloured(GONE.replace("PROJECT", shown.id), "red"),
            "Managed": "yes" if shown.managed else f"no. {OPT_IN.replace('PROJECT', shown.id)}",
            "Target": shown.target,
            "Pinned": "yes" if shown.pinned else "no",
            "Permission prompts": Coloured("△ bypassed", "red") if shown.bypass_permissions else "on",
            "Task slots": str(shown.slots) if shown.slots else None,
            "Added": clock(shown.created_at),
            "Last active": clock(shown.last_active) if shown.last_active else None,
            **(recipes.fields(recipe) if recipe else {}),
        }
    )
