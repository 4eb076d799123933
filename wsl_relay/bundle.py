"""What a guest gets: this very iCode without the core and the control room, and the libraries that it needs.

The guest downloads nothing. A library is copied from this installation if it runs there, and else pip fetches the
guest's build of the same version here.
"""

import hashlib
import importlib.util
import io
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path

from attrs import frozen
from packaging import tags
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from protocol.errors import IcodeError

# Of iCode's own dependencies, those that OWN imports.
NEEDED = (
    *("attrs", "cattrs", "click", "dulwich", "filelock", "inotify-simple", "markdown-it-py", "platformdirs"),
    *("psutil", "ptyprocess", "pyte", "rapidfuzz", "rich", "trio", "watchfiles", "wcwidth"),
)
OWN = {
    "protocol": ["**/*.py"],
    "hostd": ["**/*.py", "*.js"],
    "wsl_relay": ["__*.py", "guest.py", "hosting.py", "calls.py", "mux.py"],
    "ui": ["*.py", "cli/**/*.py", "words/*.py"],
}
DOWNLOAD_SECONDS = 600


@frozen
class System:
    """A guest, as `arrival.describe` tells it."""

    python: list[int]
    executable: str
    threaded: bool
    platform: str
    machine: str
    glibc: str
    macos: str

    def __str__(self) -> str:
        name = "macOS" if self.macos else self.platform.capitalize()
        return f"{name} {self.machine}, Python {'.'.join(map(str, self.python))}"

    @property
    def abi(self) -> str:
        return f"cp{self.python[0]}{self.python[1]}{'t' * self.threaded}"

    @property
    def platforms(self) -> list[str]:
        if self.macos:
            major, minor, *_ = map(int, f"{self.macos}.0".split("."))
            return list(tags.mac_platforms((major, minor), self.machine))
        if self.platform != "linux":
            return [f"{self.platform}_{self.machine}"]
        if not self.glibc:
            return [f"musllinux_1_{minor}_{self.machine}" for minor in (2, 1)]
        versions = [f"_2_{minor}" for minor in range(int(self.glibc.split(".")[1]), 4, -1)]
        return [f"manylinux{version}_{self.machine}" for version in (*versions, "2014", "2010", "1")]

    @property
    def markers(self) -> dict[str, str]:
        return {
            "os_name": "posix",
            "sys_platform": self.platform,
            "platform_system": self.platform.capitalize(),
            "platform_machine": self.machine,
            "python_version": ".".join(map(str, self.python[:2])),
            "python_full_version": ".".join(map(str, self.python)),
            "extra": "",
        }

    def runs(self, library: metadata.Distribution) -> bool:
        built_for = re.findall(r"^Tag: (\S+)", library.read_text("WHEEL") or "", re.MULTILINE)
        version = self.python[:2]
        fitting = {
            *tags.cpython_tags(version, [self.abi], self.platforms),
            *tags.compatible_tags(version, None, self.platforms),
        }
        return bool(library.files) and any(fitting & tags.parse_tag(tag) for tag in built_for)


class Bundle:
    """Its methods block."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._own = dict(_own_files())
        libraries = _libraries(system)
        self._copied = [library for library in libraries.values() if library and system.runs(library)]
        self.to_download = [wanted for wanted, library in libraries.items() if library not in self._copied]
        digest = hashlib.sha256(repr((system.abi, system.machine, system.executable, sorted(libraries))).encode())
        for name, content in sorted(self._own.items()):
            digest.update(name.encode() + content)
        self.key = digest.hexdigest()

    def archive(self, variables: Mapping[str, str]) -> bytes:
        """`variables` are for pip, so that the person's index and proxy apply."""
        made = io.BytesIO()
        with zipfile.ZipFile(made, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in (*self._own.items(), *self._copies(), *self._downloads(variables)):
                archive.writestr(name, content)
        return made.getvalue()

    def _copies(self) -> Iterator[tuple[str, bytes]]:
        for library in self._copied:
            for file in library.files or ():
                if file.parts[0] != ".." and file.suffix != ".pyc":
                    yield file.as_posix(), file.read_binary()

    def _downloads(self, variables: Mapping[str, str]) -> Iterator[tuple[str, bytes]]:
        if not self.to_download:
            return
        system = self._system
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-P", "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
            command += ["--no-input", "--no-deps", "--only-binary=:all:", f"--dest={folder}", f"--abi={system.abi}"]
            command += [f"--python-version={system.markers['python_version']}", "--implementation=cp"]
            command += [*(f"--platform={platform}" for platform in system.platforms), *self.to_download]
            try:
                subprocess.run(
                    command,
                    env=variables,
                    capture_output=True,
                    check=True,
                    timeout=DOWNLOAD_SECONDS,
                )
            except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as failure:
                said = (failure.stderr or b"").decode(errors="replace").strip().rpartition("\n")[2]
                message = f"pip could not fetch the libraries for {system}. {said or 'It took too long.'}"
                raise IcodeError("GUEST_INSTALL_FAILED", message, "Check this machine's network and pip.") from None
            for wheel in Path(folder).glob("*.whl"):
                with zipfile.ZipFile(wheel) as unpacked:
                    yield from ((name, unpacked.read(name)) for name in unpacked.namelist())


def _own_files() -> Iterator[tuple[str, bytes]]:
    for package, patterns in OWN.items():
        spec = importlib.util.find_spec(package)
        assert spec and spec.origin
        folder = Path(spec.origin).parent
        for path in (path for pattern in patterns for path in folder.glob(pattern)):
            yield path.relative_to(folder.parent).as_posix(), path.read_bytes()


def _libraries(system: System) -> dict[str, metadata.Distribution | None]:
    """By what pip would be asked for. One that this machine has no use for, as Windows for a PTY, is not installed."""
    found: dict[str, metadata.Distribution | None] = {}
    waiting = [each for each in map(Requirement, metadata.requires("icode") or ()) if each.name in NEEDED]
    while waiting:
        wanted = waiting.pop()
        if wanted.marker and not wanted.marker.evaluate(system.markers):
            continue
        name, library = canonicalize_name(wanted.name), next(iter(metadata.distributions(name=wanted.name)), None)
        exactly = f"{name}=={library.version}" if library else f"{name}{wanted.specifier}"
        if exactly not in found:
            found[exactly] = library
            waiting += map(Requirement, (library and library.requires) or ())
    return found
