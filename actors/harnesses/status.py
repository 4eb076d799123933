"""Reads OSC 7501, the sequence by which a program in a terminal reports its status."""

import base64
import binascii
from typing import get_args

from actors.harnesses.signals import Status
from protocol.sessions import Activity, Question

ACTIVITIES: dict[str, Activity] = {
    "idle": "idle",
    "working": "working",
    "blocked": "waiting",
    "done": "done",
    "error": "failed",
    "clear": "unknown",
}
# Codex names these dialogs and gives no text.
UNTOLD = {"startup/hooks": "Hooks need review.", "startup/trust": "Do you trust this folder?"}


def read_status(body: str) -> Status | None:
    fields = {name: value for name, _, value in (pair.partition("=") for pair in body.split(":"))}
    if (activity := ACTIVITIES.get(fields.get("state", ""))) is None:
        return None
    try:
        text = base64.b64decode(fields.get("msg", "") + "==").decode(errors="replace")
    except (binascii.Error, ValueError):
        text = ""
    kind = next((kind for kind in get_args(Question) if kind == fields.get("kind")), None)
    part = fields.get("id", "")[:100]
    return Status(activity, text or UNTOLD.get(part, ""), kind, part)
