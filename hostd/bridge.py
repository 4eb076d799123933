"""An agent's MCP server: `python -I -S bridge.py ADDRESS`. It passes each request to the core, by way of the host.

Each goes on a connection of its own, so a new core carries on where the last left off.
"""

import json
import os
import socket
import sys
import time
from typing import Any

PATIENCE_SECONDS = 15  # for a core that is restarting
ANSWER_SECONDS = 50  # agents give up on a tool after a minute
MAX_BYTES = 1 << 20
PARSE_ERROR, INTERNAL_ERROR = -32700, -32603

Json = dict[str, Any]


def main() -> None:
    for line in sys.stdin.buffer:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            _say({"id": None, "error": {"code": PARSE_ERROR, "message": "That is not JSON."}})
            continue
        if not (isinstance(message, dict) and "id" in message and "method" in message):
            continue  # no notification changes anything
        _say(_answer(message) if len(line) <= MAX_BYTES else _failure(message, "It is over 1 MiB."))


def _answer(message: Json) -> Json:
    request = _line({"id": 1, "type": "UseTools", "body": {"message": message}})
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            reply = _forward(request)
        except (OSError, ValueError):
            return _failure(message, "iCode did not answer. Check whether the call took effect, then try again.")
        if "result" in reply:
            return dict(reply["result"]["message"])
        error = reply["error"]
        repeatable = error.get("undelivered") or message["method"] != "tools/call"
        if not (error.get("retryable") and repeatable and time.monotonic() < deadline):
            return _failure(message, f"{error['message']} {error['remedy']}")
        time.sleep(0.25)


def _forward(request: bytes) -> Json:
    """The core's answer, or the host's refusal."""
    hello = _line({"type": "Hello", "body": {"secret": os.environ.get("ICODE_TOKEN", "")}})
    name, _, port = sys.argv[1].partition(":")
    address: str | tuple[str, int]
    if sys.platform == "win32" or name == "127.0.0.1":
        family, address = socket.AF_INET, (name, int(port))
    else:
        family, address = socket.AF_UNIX, sys.argv[1]
    with socket.socket(family) as host:
        host.settimeout(ANSWER_SECONDS)
        host.connect(address)
        host.sendall(hello + _line({"id": 1, "type": "Forward", "body": {}, "size": len(request)}) + request)
        with host.makefile("rb") as answers:
            reply = json.loads(answers.readline())
    return dict(reply["result"]["frame"] if "result" in reply else reply)


def _failure(message: Json, why: str) -> Json:
    """A model reads a tool's result, but may never see an error of the protocol."""
    if message["method"] == "tools/call":
        result = {"content": [{"type": "text", "text": why}], "isError": True, "resultType": "complete"}
        return {"id": message["id"], "result": result}
    return {"id": message["id"], "error": {"code": INTERNAL_ERROR, "message": why}}


def _say(answer: Json) -> None:
    sys.stdout.buffer.write(_line({"jsonrpc": "2.0", **answer}))
    sys.stdout.buffer.flush()


def _line(value: Json) -> bytes:
    return json.dumps(value).encode() + b"\n"


if __name__ == "__main__":
    main()
