"""A project's recipe in words."""

import shlex

from protocol.projects import Project
from protocol.recipes import RECIPE_FILE, Recipe, Suggestion, Unapproved
from ui.cli import output
from ui.cli.output import DIM, Coloured, Text


def fields(recipe: Recipe) -> dict[str, Text | None]:
    return {key.capitalize(): _value(recipe, key) for key in recipe.sources}


def warn(project: Project, recipe: Recipe) -> None:
    output.warn(recipe.warnings)
    if recipe.unapproved:
        keys, approve = ", ".join(recipe.unapproved.commands), f"icode project approve {project.id}"
        output.warn([f"These commands of {RECIPE_FILE} do not run yet: {keys}. See them with `{approve}`."])


def show_suggestions(project: Project, suggestions: list[Suggestion]) -> None:
    if suggestions:
        output.say("To make new worktrees ready to run, accept any of these:")
    for each in suggestions:
        dashes = ["--"] if each.value.startswith("-") else []
        output.say(Coloured(f"  # from {each.reason}", DIM))
        output.say("  ", shlex.join(["icode", "project", "set", project.id, each.key, *dashes, each.value]))


def show_unapproved(waiting: Unapproved) -> None:
    output.say(f"{RECIPE_FILE} wants to run these commands as you:")
    output.fields({f"  {key}": command for key, command in waiting.commands.items()})
    for script in waiting.scripts:
        output.say(f"\n{script.path}, in {script.folder}:")
        for line in script.text.removesuffix("\n").split("\n"):
            output.say(Coloured("  │ ", DIM), line.removesuffix("\r"))
        if script.truncated:
            output.say(Coloured("  This is only its start. Read the rest in the file.", "yellow"))


def _value(recipe: Recipe, key: str) -> Text:
    if recipe.unapproved and key in recipe.unapproved.commands:
        return Coloured(f"{recipe.unapproved.commands[key]}  ({RECIPE_FILE}, awaits approval)", "yellow")
    match getattr(recipe, key):
        case bool(on):
            text = "on" if on else "off"
        case list(patterns):
            text = shlex.join(patterns) or "none"
        case value:
            text = value or ("HEAD" if key == "base" else "none")
    source = recipe.sources[key]
    if source == "default":
        return Coloured(text, DIM)
    return f"{text}  ({RECIPE_FILE if source == 'repository' else source})"
