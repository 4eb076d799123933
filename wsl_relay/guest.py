"""The guest's end. It lives as long as its pipe, while the host that it starts is detached."""

import json
import logging
import logging.handlers
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
import psutil
import trio

from protocol.connection import open_stream
from protocol.endpoint import MAX_SOCKET_PATH, Endpoint, make_private_folder
from protocol.errors import IcodeError
from protocol.profile import Profile
from wsl_relay.calls import CALL, HOST, answer_call
from wsl_relay.hosting import target_handlers
from wsl_relay.mux import Channel, Mux, splice

assert sys.platform != "win32"  # a guest is POSIX

GRACE_SECONDS = 30  # for the requests that are under way when the link is lost


def main() -> None:
    if sys.platform == "win32":
        raise SystemExit("A guest runs Linux or macOS.")
    profile = Profile.current()
    signal.signal(signal.SIGHUP, lambda *_: None)  # the pipe's end says the same. Ignoring it would be inherited
    try:
        for folder in (profile.run, profile.logs):
            make_private_folder(folder)
        with _sole_relay(profile):
            _outlast_the_login(profile)
            print(json.dumps({"home": str(profile.home)}), flush=True)
            trio.run(_relay, profile, *_take_pipe(profile))
    except filelock.Timeout:
        print(json.dumps({"busy": True}), flush=True)
    except (IcodeError, OSError) as error:
        print(json.dumps({"error": str(error)}), flush=True)


@contextmanager
def _sole_relay(profile: Profile) -> Iterator[None]:
    """An earlier one may not have noticed that its link is gone. What it is writing is finished before we read."""
    note = profile.run / "relay.pid"
    with suppress(OSError, ValueError, psutil.Error):
        earlier = psutil.Process(int(note.read_text()))
        if earlier.pid != os.getpid() and earlier.cmdline() == psutil.Process().cmdline():
            earlier.terminate()
    with filelock.FileLock(profile.run / "relay.lock", timeout=2 * GRACE_SECONDS):
        note.write_text(str(os.getpid()))
        try:
            yield
        finally:
            note.unlink(missing_ok=True)


def _outlast_the_login(profile: Profile) -> None:
    """XDG_RUNTIME_DIR and a forwarded ssh-agent's socket go with the link, and agents must not depend on them."""
    socket = profile.run / "host.sock"
    if len(bytes(socket)) > MAX_SOCKET_PATH:
        socket = Path("/tmp", f"icode-guest-{profile.home.name}", socket.name)
    os.environ |= {"ICODE_HOST_DIR": str(profile.run), "ICODE_HOST_SOCKET": str(socket)}
    if agent := os.environ.get("SSH_AUTH_SOCK"):
        link = profile.run / "agent.sock"
        link.unlink(missing_ok=True)
        link.symlink_to(agent)
        os.environ["SSH_AUTH_SOCK"] = str(link)


def _take_pipe(profile: Profile) -> tuple[int, int]:
    """Out of the reach of a stray print, and of children."""
    pipe, log = (os.dup(0), os.dup(1)), profile.logs / "relay.log"
    with open(os.devnull) as nothing, log.open("a") as stray:
        for number, file in enumerate((nothing, stray, stray)):
            os.dup2(file.fileno(), number)
    handler = logging.handlers.RotatingFileHandler(log, maxBytes=2_000_000, backupCount=1, encoding="utf-8")
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s %(message)s")
    return pipe


async def _relay(profile: Profile, reading: int, writing: int) -> None:
    assert sys.platform != "win32"
    host = Endpoint.host(profile)
    handlers = target_handlers(host)

    def accept(purpose: str, channel: Channel) -> None:
        if purpose == CALL:
            work.start_soon(answer_call, channel, handlers)
        else:
            work.start_soon(_join, channel, purpose, host)

    with trio.open_signal_receiver(signal.SIGTERM) as signals:
        async with trio.open_nursery() as work:
            pipe = trio.StapledStream(trio.lowlevel.FdStream(writing), trio.lowlevel.FdStream(reading))
            async with pipe, trio.open_nursery() as link:

                async def make_way() -> None:
                    await anext(signals)
                    link.cancel_scope.cancel()

                link.start_soon(make_way)
                await Mux(pipe, accept).run()
                link.cancel_scope.cancel()
            work.cancel_scope.relative_deadline = GRACE_SECONDS


async def _join(channel: Channel, purpose: str, host: Endpoint) -> None:
    """To the host, or to the port of a server that a session has started."""
    async with channel:
        with suppress(IcodeError, OSError):  # the core sees the channel close
            if purpose == HOST:
                await splice(channel, await open_stream("host", host.read_card()))
            else:
                await splice(channel, await trio.open_tcp_stream("localhost", int(purpose)))
