"""python -m actors.demo [--json] -- COMMAND…: sets the scene, runs the interface in it, and then clears it all away."""

from protocol.starting import ending_on_ctrl_c

with ending_on_ctrl_c():
    import json
    import os
    import signal
    import subprocess
    import sys
    from collections.abc import Callable
    from contextlib import suppress

    import click

    from actors.demo import lifetime, scene
    from actors.demo.home import Home
    from protocol.errors import IcodeError

ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


@click.command()
@click.option("--json", "as_json", is_flag=True)
@click.argument("interface", nargs=-1, required=True)
def main(interface: tuple[str, ...], as_json: bool) -> None:
    _on_ending(_leave)
    try:
        lifetime.clear_leftovers()
        with lifetime.new_home() as home:
            try:
                if not as_json:
                    click.echo("Setting up the demo…", err=True)
                status = _run(home, interface)
            finally:
                _on_ending(lambda *_: None)
    except (IcodeError, OSError) as cause:
        error = cause if isinstance(cause, IcodeError) else _unusable(cause)
        words = f"error: {error.message} [{error.code}]\n{error.remedy}".strip()
        with suppress(OSError):  # its terminal may be gone
            click.echo(json.dumps({"error": error.to_json()}) if as_json else words, err=not as_json)
        status = 1
    sys.exit(status)


def _run(home: Home, interface: tuple[str, ...]) -> int:
    # The interface alone keeps the person's environment, in which it finds their browser and their display.
    theirs = {name: value for name, value in os.environ.items() if not name.startswith("ICODE_")}
    home.furnish()
    home.enter()
    scene.prepare(home)
    scene.begin(home)
    process = subprocess.Popen(interface, env=theirs | {"ICODE_HOME": str(home.profile.home)})
    lifetime.note_interface(home, process.pid)
    return process.wait()


def _leave(number: int, _: object) -> None:
    _on_ending(lambda *_: None)  # a second Ctrl-C must not cut the clearing short
    sys.exit(0 if number == signal.SIGINT else 128 + number)


def _on_ending(handler: Callable[[int, object], None]) -> None:
    for number in ENDINGS:
        signal.signal(number, handler)


def _unusable(cause: OSError) -> IcodeError:
    return IcodeError("DEMO_FAILED", f"The demo could not be set up: {cause}.", "Check the temporary folder, and git.")


if __name__ == "__main__":
    main(prog_name="icode demo")
