"""The scripted answers of a run without a terminal: Mira's, a gate's verdict, and a commit message."""

import json
import re
import time
import uuid
from typing import Any

LABEL = "**Scripted answer.** "
OFFER = (
    "In the demo I know three requests: “What needs me?”, “Retry the failed ones” and “Propose a task in billing: …”."
)
VERDICT = {"verdict": "approve", "summary": "A scripted verdict: the demo's reviewer approves all.", "findings": []}
PIECE, PIECE_SECONDS = 24, 0.03


def answer(asked: str, *, is_errand: bool) -> None:
    _event(type="system", subtype="init", session_id=str(uuid.uuid4()), tools=[], mcp_servers=[])
    text = json.dumps(VERDICT) if is_errand else reply_to(asked)
    for start in range(0, len(text), PIECE):
        _event(type="stream_event", event={"delta": {"type": "text_delta", "text": text[start : start + PIECE]}})
        time.sleep(PIECE_SECONDS)
    _event(type="result", is_error=False, result=text)


def reply_to(asked: str) -> str:
    if asked.startswith("Write the commit message"):
        files = asked.partition("\nFiles:\n")[2].partition("\n\n")[0].splitlines()
        more = f" and {len(files) - 1} more" if files[1:] else ""
        return f"Change {files[0].partition(' ')[2]}{more}\n\nA scripted draft, made from the names of the files."
    snapshot = json.loads(asked.partition('<data about="snapshot">\n')[2].partition("\n</data>")[0])
    reply, actions = _as_mira(asked.partition("<message>\n")[2].removesuffix("\n</message>"), snapshot)
    return json.dumps({"reply": LABEL + reply, "actions": actions})


def _as_mira(message: str, snapshot: dict[str, Any]) -> tuple[str, list[dict[str, str]]]:
    if wish := re.search(r"task in (\w+)\W+(\w.*)", message, re.IGNORECASE | re.DOTALL):
        task = {"type": "create_task", "project": wish[1], "instruction": wish[2][0].upper() + wish[2][1:]}
        return f"I am proposing that in {wish[1]}. It waits for your approval.\n\n{OFFER}", [task]
    if "retry" in message.lower():
        retries = [{"type": "retry_task", "task": task["id"]} for task in snapshot["tasks_failed"]]
        return "I am asking for a retry of what has failed." if retries else "No task has failed.", retries
    needs = "\n".join(
        f"- **{need['title']}** in {need['project']}: {need.get('why', '')}" for need in snapshot["needs"]
    )
    found = f"This needs you, the most urgent first:\n\n{needs}" if needs else "Nothing needs you."
    return found if "need" in message.lower() else f"{OFFER}\n\n{found}", []


def _event(**fields: object) -> None:
    print(json.dumps(fields), flush=True)
