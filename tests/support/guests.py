"""Other machines: one behind a real OpenSSH server on loopback, and one behind a stand-in wsl.exe.

A guest's processes run in a mount namespace in which `guest.disk` is a folder that the core cannot see. So whatever the
core does to a guest's path on the wrong machine fails. A guest shares the sandbox's home, tools and agents.
"""

import json
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.profile import Profile
from tests.support.requirements import CACHE, program, require
from tests.support.sandbox import each_with, eventually
from wsl_relay.launchers import launcher_for

SSHD = CACHE / "sshd"
USER = 1000  # in the guest's user namespace. As root, sshd would want a user and a folder of the system's
REUSING = """for profile; do :; done
case $profile in *[!0-9a-f]*) ;; ????????????)
    home=$XDG_DATA_HOME/icode-guest/$profile
    [ -d {kept} ] && [ ! -e "$home" ] && mkdir -p -m 700 "$home" &&
        cp -a {kept} "$home/copy" && mv "$home/copy" "$home/program"
esac
exec {python} "$@"
"""


class Here:
    """The local machine, for a test that runs on guests too."""

    name = "local"

    def __init__(self, sandbox):
        self.repo, self.git, self.outside = sandbox.repo, sandbox.git, Path
        self.host = lambda: Client.connect(Endpoint.host(sandbox.profile))


class Guest:
    name: str

    def __init__(self, sandbox, folder, variables):
        self.sandbox = sandbox
        self.folder = sandbox.root / folder  # the test's own files about it
        self.disk, self.bin, self._real = self.folder / "disk", self.folder / "bin", self.folder / "behind"
        for each in (self.disk, self.bin, self._real, self.folder / "run"):
            each.mkdir(parents=True)
        self.variables = {name: value for name, value in sandbox.env.items() if name != "ICODE_HOME"} | {
            "XDG_DATA_HOME": str(self.disk),
            "XDG_RUNTIME_DIR": str(self.folder / "run"),
            "PATH": f"{self.bin}:{sandbox.env['PATH']}",
            **variables,
        }
        passwd = self.folder / "passwd"
        passwd.write_text(f"guest:x:{USER}:{USER}::{sandbox.home}:{sandbox.env['SHELL']}\n")
        unshare, mount = (program(name, install="util-linux") for name in ("unshare", "mount"))
        inside = f'{mount} --bind "$0" "$1" && {mount} --bind "$2" /etc/passwd && shift 2 && exec "$@"'
        self.enter = [
            *(unshare, "--map-root-user", "--mount", "/bin/sh", "-c", inside, self._real, self.disk, passwd),
            *(unshare, f"--map-user={USER}", f"--map-group={USER}"),
        ]
        self.enter = list(map(str, self.enter))
        require(sandbox.run(*self.enter, "/bin/true").returncode == 0, "user and mount namespaces")

    def launcher(self):
        """For a test that has no core."""
        return launcher_for(self.name, self.sandbox.env)

    def outside(self, path):
        """Where the test finds one of its paths."""
        return self._real / Path(path).relative_to(self.disk)

    def repo(self, name="repo", files=None):
        """Gives the guest's own path."""
        self.sandbox.repo(self.outside(self.disk / name), files)
        return self.disk / name

    def git(self, cwd, *arguments):
        ran = self.sandbox.run(*self.enter, "git", "-C", cwd, *arguments)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout.removesuffix("\n")

    def script(self, name, text):
        """On its PATH alone."""
        (self.bin / name).write_text(f"#!/bin/sh\n{text}\n")
        (self.bin / name).chmod(0o755)

    def reuse_install(self, kept):
        """Its Python first copies the install that an earlier guest has left in `kept`, with all that was compiled."""
        python = shutil.which("python3", path=self.sandbox.env["PATH"])
        self.script("python3", REUSING.format(kept=kept, python=python))

    def keep_install(self, kept):
        for key in self._real.glob("icode-guest/*/program/key"):
            if not kept.exists():
                subprocess.run(["cp", "-a", key.parent, kept])  # its host may be compiling still, so a file may vanish

    @property
    def profile(self):
        """As the test finds it."""
        [home] = self._real.glob("icode-guest/*")
        return Profile(home)

    def host(self):
        card = Endpoint.host(self.profile).read_card()
        return Client("host", str(self.outside(card.socket)), card.secret)

    def relays(self):
        relays = self.sandbox.processes(argument="wsl_relay")
        return [relay for relay in relays if _has(relay, "XDG_RUNTIME_DIR", self.folder / "run")]

    def faults(self):
        logs = self._real.glob("icode-guest/*/logs/*.log")
        return [text for log in logs if "Traceback (most recent call last)" in (text := log.read_text())]

    def close(self):
        self.cut()
        eventually(lambda: not self.relays(), 60)


class WslGuest(Guest):
    name = "wsl:ubuntu-24.04"

    def __init__(self, sandbox, **variables):
        super().__init__(sandbox, "wsl", variables)
        self.offer("Ubuntu-24.04", "docker-desktop")
        stand_in = [sys.executable, "-I", "-S", Path(__file__).with_name("fake_wsl.py"), self.folder / "wsl.json"]
        sandbox.script("wsl.exe", f'exec {shlex.join(map(str, stand_in))} "$@"')

    def offer(self, *distros):
        settings = {"distros": distros, "enter": self.enter, "variables": self.variables, "down": str(self._down)}
        (self.folder / "wsl.json").write_text(json.dumps(settings))

    def carriers(self):
        """The processes that the link goes through."""
        return self.sandbox.processes(argument=str(self.folder / "wsl.json"))

    def cut(self):
        self._down.touch()
        _kill(self.carriers())

    def mend(self):
        self._down.unlink()

    @property
    def _down(self):
        return self.folder / "down"


class SshGuest(Guest):
    name = "ssh:buildbox"

    def __init__(self, sandbox, **variables):
        super().__init__(sandbox, "ssh", variables)
        require((SSHD / "unpacked").exists(), "OpenSSH's server, which tools/test unpacks with apt")
        ssh, keygen = (program(name, install="OpenSSH's client") for name in ("ssh", "ssh-keygen"))
        for key in ("host_key", "user_key"):
            made = sandbox.run(*self.enter, keygen, "-q", "-t", "ed25519", "-N", "", "-f", self.folder / key)
            assert made.returncode == 0, made.stderr
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.known_hosts, self.config = self.folder / "known_hosts", sandbox.home / ".ssh/config"
        self.known_hosts.write_text(f"[127.0.0.1]:{self.port} {(self.folder / 'host_key.pub').read_text()}")
        self.config.parent.mkdir(mode=0o700)
        self.config.write_text(
            f"Host buildbox\n HostName 127.0.0.1\n Port {self.port}\n User guest\n IdentitiesOnly yes\n"
            f" IdentityFile {self.folder}/user_key\n UserKnownHostsFile {self.known_hosts}\n"
            " GlobalKnownHostsFile none\n"
        )
        # ssh would take the home folder from /etc/passwd, and so the config and keys of whoever runs the tests.
        sandbox.script("ssh", f'exec {ssh} -F {self.config} "$@"')
        self._server = None
        self.mend()

    def carriers(self):
        return psutil.Process(self._server.pid).children()

    def cut(self):
        if self._server:
            carriers = self.carriers()
            self._server.kill()
            self._server.wait()
            children = [child for carrier in carriers for child in _children(carrier)]
            _kill([*carriers, *(child for child, name in each_with("name", children) if "sshd" in name)])
            self._server = None

    def mend(self):
        options = {
            "ListenAddress": f"127.0.0.1:{self.port}",
            "HostKey": self.folder / "host_key",
            "AuthorizedKeysFile": self.folder / "user_key.pub",
            "PidFile": "none",
            "StrictModes": "no",  # the sandbox is under /tmp
            "PasswordAuthentication": "no",
            "SetEnv": " ".join(f'"{name}={value}"' for name, value in self.variables.items()),
        }
        (self.folder / "sshd_config").write_text("".join(f"{name} {value}\n" for name, value in options.items()))
        libraries = ":".join(str(path.parent) for path in SSHD.rglob("lib*.so.*"))
        with (self.folder / "sshd.log").open("a") as log:
            self._server = subprocess.Popen(
                [*self.enter, SSHD / "usr/sbin/sshd", "-D", "-e", "-f", self.folder / "sshd_config"],
                env={"LD_LIBRARY_PATH": libraries},
                stderr=log,
            )
        eventually(self._listens)

    def _listens(self):
        assert self._server.poll() is None, (self.folder / "sshd.log").read_text()
        return any(it.status == psutil.CONN_LISTEN for it in psutil.Process(self._server.pid).net_connections())


KINDS = {"ssh": SshGuest, "wsl": WslGuest}


@pytest.fixture
def guests(request, sandbox, tmp_path_factory):
    """Makes one of a kind. It has the variables that the sandbox has at that moment."""
    made, kept = [], tmp_path_factory.getbasetemp() / "guest-install"
    reusing = not (request.node.get_closest_marker("fresh_guests") or request.config.option.cold)

    def make(kind, **variables):
        made.append(KINDS[kind](sandbox, **variables))
        if reusing:
            made[-1].reuse_install(kept)
        return made[-1]

    yield make
    for each in made:
        each.close()
        if reusing:
            each.keep_install(kept)
    assert not [fault for each in made for fault in each.faults()]


@pytest.fixture(params=KINDS)
def guest(request, guests):
    return guests(request.param)


def _has(process, variable, value):
    with suppress(psutil.Error):
        return process.environ().get(variable) == str(value)


def _children(process):
    with suppress(psutil.Error):
        return process.children()
    return []


def _kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
