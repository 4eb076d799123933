"""What `icode ui` runs: serves the control room in the foreground, or opens the one that is running."""

from protocol.starting import ending_on_ctrl_c

with ending_on_ctrl_c():
    import json
    import os
    import signal
    import sys
    from concurrent.futures import ThreadPoolExecutor
    from contextlib import suppress
    from functools import partial

    import click

    from protocol.client import connect_core, inside_agent
    from protocol.errors import IcodeError
    from protocol.heap import keep_heap_small
    from protocol.importing import as_if_absent
    from protocol.profile import Profile
    from protocol.settings import GetSetting
    from ui.web.instance import Instance, browser_key, claim, listen
    from ui.web.opening import Opener, Way


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="By default the ui.port setting.")
@click.option("--no-open", is_flag=True, help="Only print the sign-in link.")
@click.option("--native", is_flag=True, help="In a window of its own.")
@click.option("--page", help="The address to open, such as /tasks, in the window or the browser as last time.")
@click.option("--json", "as_json", is_flag=True)
def main(port: int | None, no_open: bool, native: bool, page: str | None, as_json: bool) -> None:
    way: Way = "nowhere" if no_open else "window" if native else "as last time" if page else "browser"
    try:
        with suppress(KeyboardInterrupt):
            run(port, page, way, as_json=as_json)
    except IcodeError as error:
        if as_json:
            click.echo(json.dumps({"error": error.to_json()}))
        else:
            click.echo(f"error: {error.message} [{error.code}]\n{error.remedy}".strip(), err=True)
        sys.exit(1)


def run(port: int | None, page: str | None, way: Way, *, as_json: bool) -> None:
    if inside_agent():
        raise IcodeError("FORBIDDEN", "The control room is not for agents.", "Run `icode ui` in your own shell.")

    def announce(instance: Instance) -> None:
        new_link = partial(instance.sign_in_link, page or "/")
        url, ours, home = new_link(), instance.pid == os.getpid(), str(profile.home)
        if as_json:
            click.echo(json.dumps({"url": url, "port": instance.port, "pid": instance.pid, "profile": home}))
        elif way == "window" and not sys.stdout.isatty():  # a desktop keeps a launcher's output in its log
            click.echo("Opening the window. For a link that signs in, run `icode ui --no-open`.")
        elif ours:
            click.echo(f"Sign in to iCode with this one-time link:\n\n  {url}\n")
            if profile.is_demo:
                click.echo(f"To try the command line on this demo, set ICODE_HOME={home}")
                click.echo("Ctrl-C ends the demo, and deletes all that it made.")
            else:
                click.echo("Ctrl-C closes the control room. Agents keep running.")
        else:
            click.echo(f"iCode is already running. Sign in with this one-time link:\n\n  {url}")
        opener.open(url, new_link, page, serving=ours)

    profile = Profile.current()
    opener = Opener(profile, way)
    with claim(profile) as running:
        if running:
            _start_core()
            announce(running)
            return
        keep_heap_small()
        # NiceGUI reads this as it is imported. By default it would use the working directory.
        os.environ["NICEGUI_STORAGE_PATH"] = str(profile.run / "nicegui")
        with ThreadPoolExecutor(1) as meanwhile:  # the core's start and this import take a second each
            core = meanwhile.submit(_start_core)
            # The absent ones are for NiceGUI's remote access, window and reloading.
            with ending_on_ctrl_c(), as_if_absent("aiohttp", "webview", "watchfiles"):
                from ui.web.server import serve
        usual_port = core.result()
        listeners = listen(usual_port if port is None else port)
        instance = Instance(listeners[0].getsockname()[1])

        def ready() -> None:
            instance.publish(profile)
            announce(instance)

        # The server raises the signal again once it has stopped. By default that would leave the window open.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        try:
            serve(profile, instance, browser_key(profile), listeners, ready)
        finally:
            opener.close()


def _start_core() -> int:
    """Gives the port that its settings name."""
    with connect_core() as core:
        return int(core.call(GetSetting("ui.port")).value)


if __name__ == "__main__":
    main(prog_name="icode ui")
