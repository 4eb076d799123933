"""Frames on a byte stream, without I/O: a JSON line, then as many raw bytes as its `size` says."""

import json
from typing import Any, NamedTuple

from protocol.errors import IcodeError

MAX_FRAME = 4 * 1024 * 1024


class Frame(NamedTuple):
    header: dict[str, Any]
    payload: bytes | None = None

    def encode(self, limit: int = MAX_FRAME) -> bytes:
        header = self.header if self.payload is None else {**self.header, "size": len(self.payload)}
        # Escapes would make other scripts than Latin up to three times as long. json.loads lets surrogates pass too.
        line = json.dumps(header, separators=(",", ":"), ensure_ascii=False).encode(errors="surrogatepass")
        if len(line) > limit or header.get("size", 0) > limit:
            raise _too_large(limit)
        return b"".join((line, b"\n", self.payload or b""))


class FrameReader:
    """Takes bytes in any pieces and gives whole frames. After an error the stream cannot be trusted again."""

    def __init__(self, limit: int = MAX_FRAME) -> None:
        self._limit = limit
        self._buffer = bytearray()
        self._searched = 0
        self._header: dict[str, Any] | None = None

    def feed(self, data: bytes | bytearray) -> None:
        self._buffer += data

    def next(self) -> Frame | None:
        """The next frame, or None until more bytes arrive."""
        if self._header is None:
            end = self._buffer.find(b"\n", self._searched)
            if (len(self._buffer) if end < 0 else end) > self._limit:
                raise _too_large(self._limit)
            if end < 0:
                self._searched = len(self._buffer)
                return None
            self._searched = 0
            self._header = _parse_header(self._take(end + 1), self._limit)
        size = self._header.get("size")
        if size is not None and len(self._buffer) < size:
            return None
        header, self._header = self._header, None
        return Frame(header, None if size is None else self._take(header.pop("size")))

    def _take(self, count: int) -> bytes:
        taken = bytes(self._buffer[:count])
        del self._buffer[:count]
        return taken


def decode(data: bytes) -> Frame:
    """The frame in a message that holds exactly one."""
    reader = FrameReader()
    reader.feed(data)
    if frame := reader.next():
        return frame
    raise IcodeError("BAD_FRAME", "The message ends in the middle of a frame.")


def _parse_header(line: bytes, limit: int) -> dict[str, Any]:
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict):
        raise IcodeError("BAD_FRAME", "A frame must begin with a JSON object on one line.")
    size = header.get("size", 0)
    if type(size) is not int or size < 0:
        raise IcodeError("BAD_FRAME", "A frame's size must be a whole number of bytes.")
    if size > limit:
        raise _too_large(limit)
    return header


def _too_large(limit: int) -> IcodeError:
    return IcodeError("FRAME_TOO_LARGE", f"The message is larger than {limit // 2**20} MiB.", "Send less at a time.")
