"""How a daemon is found: a lock, a socket, and a private card that gives the socket's address and secret."""

import hashlib
import json
import os
import stat
from pathlib import Path
from typing import NamedTuple, Self

from attrs import frozen

from protocol.address import listens, port_of
from protocol.errors import IcodeError
from protocol.privacy import require_private, restrict
from protocol.profile import Profile
from protocol.sharing import patiently

MAX_SOCKET_PATH = 103  # bytes in sun_path on macOS, less the NUL; Linux has four more


class Card(NamedTuple):
    """Clients read the socket's address here, since their XDG_RUNTIME_DIR need not be the daemon's."""

    socket: str
    secret: str
    pid: int


@frozen
class Endpoint:
    name: str
    module: str
    profile: Profile
    folder: Path
    chosen_socket: Path | None = None

    @classmethod
    def core(cls, profile: Profile) -> Self:
        return cls("core", "actors", profile, profile.run)

    @classmethod
    def host(cls, profile: Profile) -> Self:
        folder = _path_from("ICODE_HOST_DIR") or profile.run
        return cls("host", "hostd.terminal", profile, folder, _path_from("ICODE_HOST_SOCKET"))

    @property
    def lock(self) -> Path:
        return self.folder / f"{self.name}.lock"

    @property
    def log(self) -> Path:
        return self.profile.logs / f"{self.name}.log"

    @property
    def card(self) -> Path:
        return self.folder / f"{self.name}.json"

    def read_card(self) -> Card | None:
        """The port of a daemon that was killed is anybody's to take, so its card counts as none."""
        try:
            fields = json.loads(patiently(self.card.read_bytes))
            card = Card(fields["socket"], fields["secret"], fields["pid"])
            return card if port_of(card.socket) is None or self.is_held_by(card.pid) else None
        except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError, AttributeError):
            return None

    def is_held_by(self, pid: int) -> bool:
        """A card outlives a killed daemon, and its pid may be another program's by now."""
        import psutil

        try:
            return psutil.Process(pid).cmdline()[-2:] == ["-m", self.module]
        except psutil.Error:
            return False

    def write_card(self, card: Card) -> None:
        write_private(self.card, json.dumps(card._asdict()))

    def prepare_socket(self) -> Path:
        """A free path in a private folder. Only the holder of the lock may call this."""
        path = self.chosen_socket or self._default_socket()
        if len(bytes(path)) > MAX_SOCKET_PATH:
            raise IcodeError(
                "SOCKET_PATH_TOO_LONG",
                f"The socket path {path} is longer than {MAX_SOCKET_PATH} bytes.",
                "Set ICODE_HOST_SOCKET to a shorter one.",
            )
        make_private_folder(path.parent, ours=not self.chosen_socket)
        if os.path.lexists(path):
            if not stat.S_ISSOCK(path.lstat().st_mode):
                raise IcodeError(
                    "SOCKET_PATH_TAKEN", f"{path} exists and is not a socket, so it was left alone.", "Move it away."
                )
            if listens(str(path)):
                raise IcodeError("SOCKET_PATH_TAKEN", f"Another program listens on {path}.", "Choose another path.")
            path.unlink()
        return path

    def _default_socket(self) -> Path:
        key = hashlib.sha256(bytes(self.folder)).hexdigest()[:12]
        name = f"{self.name}.sock"
        runtime = _path_from("XDG_RUNTIME_DIR")
        choices = [runtime / "icode" / key / name] if runtime and runtime.is_dir() else []
        choices += [self.folder / name]
        short = Path("/tmp", f"icode-{key}", name)  # not TMPDIR, which takes half of the bytes on macOS
        return next((path for path in choices if len(bytes(path)) <= MAX_SOCKET_PATH), short)


def make_private_folder(folder: Path, *, ours: bool = True) -> None:
    """The mode of a folder that is not `ours` alone is checked, never changed."""
    for level in reversed([folder, *folder.parents]):
        if not level.exists():
            level.mkdir(mode=0o700, exist_ok=True)
            restrict(level, 0o700)
    if ours:
        restrict(folder, 0o700)
    require_private(folder, 0o700)


def write_private(path: Path, text: str | bytes, mode: int = 0o600) -> None:
    """Replaces the file in one step. The text is written only once the mode is known to hold."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.touch(mode)
        restrict(draft, mode)
        require_private(draft, mode)
        draft.write_bytes(text.encode() if isinstance(text, str) else text)
        patiently(draft.replace, path)
    finally:
        draft.unlink(missing_ok=True)


def _path_from(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
