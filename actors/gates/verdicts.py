"""Reads a reviewer's verdict from its last message. Pure rules."""

import json
import re
from typing import Any

from actors.toolkit.text import one_line, printable, shorten
from protocol.errors import IcodeError
from protocol.evidence import Finding, Verdict

MAX_READ = 50_000  # characters, from the end
MAX_FINDINGS = 30
MAX_FINDING = 600
MAX_SUMMARY = 2000
WORDS = {"approve": True, "approved": True, "reject": False, "rejected": False}


def read_verdict(message: str, commits: dict[str, str]) -> Verdict:
    """The last one counts. Whatever is unclear is an error, and an approval with a blocking finding is a rejection."""
    said = _last_verdict(message[-MAX_READ:])
    listed = said.get("findings") or []
    if str(said.get("verdict")).strip().lower() not in WORDS or not isinstance(listed, list):
        text = shorten(printable(message).strip(), 1000)
        raise IcodeError(
            "NO_VERDICT", f"The reviewer gave no verdict that iCode can read:\n{text}", "Run the gate again."
        )
    findings = sorted(map(_finding, listed), key=lambda each: each.severity != "blocking")
    approved = WORDS[said["verdict"].strip().lower()] and all(each.severity == "minor" for each in findings)
    summary = shorten(printable(str(said.get("summary") or "")).strip(), MAX_SUMMARY)
    return Verdict(approved, summary, findings[:MAX_FINDINGS], commits)


def _last_verdict(text: str) -> dict[str, Any]:
    """One that is broken counts too, so that an example before it cannot pass for it."""
    found: dict[str, Any] = {}
    end = 0
    for start in re.finditer(r'\{\s*"(?:verdict|summary|findings)"', text):
        if start.start() >= end:
            try:
                found, end = json.JSONDecoder(strict=False).raw_decode(text, start.start())
            except (ValueError, RecursionError):
                found = {}
    return found


def _finding(said: Any) -> Finding:
    said = said if isinstance(said, dict) else {"text": said}
    line, severity = said.get("line"), str(said.get("severity") or "minor").lower()
    return Finding(
        shorten(printable(str(said.get("text") or json.dumps(said))), MAX_FINDING),
        one_line(str(said.get("path") or ""), 200),
        line if type(line) is int and 0 < line < 10**9 else None,
        "blocking" if severity in ("blocking", "blocker", "critical", "major", "high") else "minor",
    )
