"""How a daemon is found: a lock, a private socket, and a card that gives the socket's path and secret."""

import hashlib
import json
import os
import stat
from pathlib import Path
from typing import NamedTuple, Self

from attrs import frozen

from protocol.errors import IcodeError
from protocol.profile import Profile

MAX_SOCKET_PATH = 103  # bytes in sun_path on macOS, less the NUL; Linux has four more


class Card(NamedTuple):
    """Clients read the socket's path here, since their XDG_RUNTIME_DIR need not be the daemon's."""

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
        try:
            card = json.loads(self.card.read_bytes())
            return Card(card["socket"], card["secret"], card["pid"])
        except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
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
            if _is_listening(path):
                raise IcodeError("SOCKET_PATH_TAKEN", f"Another program listens on {path}.", "Choose another path.")
            path.unlink()
        return path

    def _default_socket(self) -> Path:
        key = hashlib.sha256(bytes(self.folder)).hexdigest()[:12]
        name = f"{self.name}.sock"
        runtime = _path_from("XDG_RUNTIME_DIR")
        choices = [runtime / "icode" / key / name] if runtime and runtime.is_dir() else []
        choices += [self.folder / name]
        short = Path("/tmp", f"icode-{os.getuid()}-{key}", name)
        return next((path for path in choices if len(bytes(path)) <= MAX_SOCKET_PATH), short)


def make_private_folder(folder: Path, *, ours: bool = True) -> None:
    """The mode of a folder that is not `ours` alone is checked, never changed."""
    for level in reversed([folder, *folder.parents]):
        if not level.exists():
            level.mkdir(mode=0o700, exist_ok=True)
    if ours and not folder.is_symlink() and folder.stat().st_uid == os.getuid():
        folder.chmod(0o700)
    require_mode(folder, 0o700)


def write_private(path: Path, text: str, mode: int = 0o600) -> None:
    """Replaces the file in one step. The text is written only once the mode is known to hold."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.touch(mode)
        draft.chmod(mode)
        require_mode(draft, mode)
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def require_mode(path: Path, mode: int) -> None:
    """Some filesystems, such as a Windows drive in WSL, accept chmod and ignore it."""
    found = path.stat()
    if stat.S_IMODE(found.st_mode) & 0o777 != mode or found.st_uid != os.getuid():
        raise IcodeError(
            "INSECURE_PATH",
            f"{path} must belong to you with mode {mode:04o}, but has mode {stat.S_IMODE(found.st_mode):04o} "
            f"and owner {found.st_uid}.",
            "Choose a private folder on a filesystem with Unix permissions, through ICODE_HOME, ICODE_HOST_DIR or "
            "ICODE_HOST_SOCKET.",
        )


def _is_listening(path: Path) -> bool:
    import socket

    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        return probe.connect_ex(str(path)) == 0


def _path_from(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
