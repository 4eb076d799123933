"""The launcher in the system's list of applications."""

import os

import click

from protocol.errors import IcodeError
from protocol.profile import Profile
from ui.cli import output
from ui.cli.command import Group
from ui.cli.core import require_person
from ui.native import launchers
from ui.native.extra import require_extra


@click.group(cls=Group)
def desktop() -> None:
    """Add iCode to your applications, or take it off."""


@desktop.command()
def install() -> None:
    """Add a launcher that opens the control room in its own window."""
    require_person("desktop install")
    launcher = launchers.for_this_system()
    home = ["--home", str(Profile.current().home)] if os.environ.get("ICODE_HOME") else []
    launcher.install(["ui", "--native", *home])
    try:
        require_extra()
    except IcodeError as error:
        output.warn([f"{error.message} Until it is, the launcher opens the browser.\n{error.remedy}"])
    output.answer(
        {"path": str(launcher.path)}, lambda _: output.say(f"Added iCode to your applications: {launcher.path}")
    )


@desktop.command()
def uninstall() -> None:
    """Remove that launcher and its icon."""
    require_person("desktop uninstall")
    launcher = launchers.for_this_system()
    removed = launcher.path.exists()
    launcher.uninstall()
    words = f"Removed {launcher.path}" if removed else "There was no launcher."
    output.answer({"path": str(launcher.path), "removed": removed}, lambda _: output.say(words))
