"""Reads the small files that people write by hand. Each fault is a BAD_CONFIG that names the file."""

from pathlib import Path

from protocol.errors import IcodeError

MAX_BYTES = 64 * 1024


def read_config(path: Path) -> str:
    """Empty if there is no such file."""
    try:
        if not path.exists():
            return ""
        if not path.is_file():  # reading a pipe would never end
            raise IcodeError("BAD_CONFIG", f"{path.name} is not a file.", "Move it away.")
        with path.open("rb") as file:
            return config_text(path.name, file.read(MAX_BYTES + 1))
    except OSError as error:
        raise IcodeError("BAD_CONFIG", f"{path.name} cannot be read: {error.strerror}.", "Check its mode.") from None


def config_text(name: str, content: bytes) -> str:
    if len(content) > MAX_BYTES:
        raise IcodeError("BAD_CONFIG", f"{name} is larger than 64 KiB.", "Shorten it.")
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise IcodeError("BAD_CONFIG", f"{name} is not UTF-8 text.", "Save it as UTF-8.") from None
