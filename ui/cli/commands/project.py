import click

from protocol.projects import AddProject, ListProjects, Project, RemoveProject, SetProject, ShowProject
from ui.cli import output
from ui.cli.arguments import absolute, ask_about_project, completer
from ui.cli.command import Group
from ui.cli.core import ask
from ui.cli.output import Coloured
from ui.cli.wording import age, clock

complete_project = completer(ListProjects(), lambda projects: [(each.name, each.path) for each in projects])
_project = click.argument("name", metavar="PROJECT", shell_complete=complete_project)


@click.group(cls=Group)
def project() -> None:
    """Add, list and remove repositories.

    PROJECT is an id, a name, or a path inside the repository.
    """


@project.command()
@click.argument("path", type=click.Path(readable=False))
@click.option("--init", is_flag=True, help="Make the folder a repository, with a first commit of its files.")
@click.option("--target", default="local", metavar="T", help="The machine that holds it.")
def add(path: str, init: bool, target: str) -> None:
    """Add the repository around PATH, and trust it for agents."""

    def describe(added: Project) -> None:
        output.say(f"Added {added.name} ({added.id}) at {added.path}. Agents trust it from now on.")

    request = AddProject(absolute(path) if target == "local" else path, init, target)
    output.answer(ask(request, "Adding the project"), describe)


@project.command("list")
@click.option("--all", "removed_too", is_flag=True, help="Include removed projects.")
def list_projects(removed_too: bool) -> None:
    """List the projects."""
    projects = ask(ListProjects(removed_too))
    rows = [
        (each.id, " · ".join([each.name, *_marks(each)]), age(each.last_active) if each.last_active else "–", each.path)
        for each in projects
    ]
    empty = "No projects. Add one with `icode project add PATH`."
    output.answer(projects, lambda _: output.table(["Project", "Name", "Last active", "Path"], rows, empty=empty))


@project.command()
@_project
def show(name: str) -> None:
    """Show one project."""
    output.answer(ask_about_project(name, ShowProject), _show)


@project.command()
@_project
def remove(name: str) -> None:
    """Take a project off the lists. Nothing is deleted."""
    removed = ask_about_project(name, RemoveProject)
    output.answer(removed, lambda _: output.say(f"Removed {removed.name}. Adding it again brings back its sessions."))


@project.command("set")
@_project
@click.argument("key")
@click.argument("value")
def set_project(name: str, key: str, value: str) -> None:
    """Change name, pinned or bypass_permissions."""
    output.answer(ask_about_project(name, lambda found: SetProject(found, key, value)), _show)


def _marks(shown: Project) -> list[str]:
    marks = {"pinned": shown.pinned, "△ bypass": shown.bypass_permissions, "removed": shown.removed}
    return [mark for mark, applies in marks.items() if applies]


def _show(shown: Project) -> None:
    output.fields(
        {
            "Project": f"{shown.id} (removed)" if shown.removed else shown.id,
            "Name": shown.name,
            "Path": shown.path,
            "Target": shown.target,
            "Pinned": "yes" if shown.pinned else "no",
            "Permission prompts": Coloured("△ bypassed", "red") if shown.bypass_permissions else "on",
            "Added": clock(shown.created_at),
            "Last active": clock(shown.last_active) if shown.last_active else None,
        }
    )
