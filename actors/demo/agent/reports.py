"""What the agent tells iCode: its hooks, and its calls of iCode's tools."""

import json
import subprocess
import uuid
from typing import Any


class Reports:
    def __init__(self, settings: dict[str, Any], servers: dict[str, Any], resumed: str | None) -> None:
        self._hooks = {event: groups[0]["hooks"][0]["command"] for event, groups in settings.get("hooks", {}).items()}
        self._server = servers.get("mcpServers", {}).get("icode")
        self._ids = {"session_id": resumed or str(uuid.uuid4())}
        self.resumed = bool(resumed)

    def begin_turn(self, prompt: str) -> None:
        self._ids["prompt_id"] = str(uuid.uuid4())
        self.hook("UserPromptSubmit", prompt=prompt)

    def hook(self, event: str, **fields: object) -> None:
        if event in self._hooks:
            payload = json.dumps({**self._ids, "hook_event_name": event, **fields})
            subprocess.run(self._hooks[event], shell=True, input=payload.encode(), check=False)

    def use(self, tool: str, arguments: dict[str, object]) -> str:
        """Gives the tool's answer."""
        if not self._server:
            return "This session has none of iCode's tools."
        about = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "demo", "version": "1"}}
        command = [self._server["command"], *self._server["args"]]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as server:
            assert server.stdin and server.stdout
            for method, params in (("initialize", about), ("tools/call", {"name": tool, "arguments": arguments})):
                request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
                print(json.dumps(request), file=server.stdin, flush=True)
                answer = json.loads(server.stdout.readline())
        return str(answer["result"]["content"][0]["text"] if "result" in answer else answer["error"]["message"])
