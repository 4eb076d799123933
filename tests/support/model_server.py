"""A model server on loopback that says what the test tells it to.

    model.on("add a greeting", Shell("touch x", escalate=True), Write("hello.txt", "hi\\n"), Say("Done."))

An agent sends its whole conversation with each request. The newest prompt in it picks the script, and the tool results
since then say how far the script has got. So the server keeps no place, and any number of agents can share a script.
"""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from attrs import field, frozen

from tests.support.model_apis import APIS, Call, last_match

UNSCRIPTED = "Nothing more to do."
TITLE = "Scripted session"


@frozen
class Say:
    text: str


@frozen
class Shell:
    """Codex asks permission only with `escalate`. Claude Code asks unless the command only reads."""

    command: str
    escalate: bool = False

    def calls(self, request):
        if request.harness != "codex":
            name = {"claude": "Bash", "opencode": "bash"}[request.harness]
            return [Call(name, {"command": self.command, "description": "Run the scripted command"})]
        leave_sandbox = {"sandbox_permissions": "require_escalated", "justification": "The script asks for it."}
        return [Call("exec_command", {"cmd": self.command, **(leave_sandbox if self.escalate else {})})]


@frozen
class Write:
    """A new file, relative to the agent's working directory."""

    path: str
    text: str

    def calls(self, request):
        if request.harness == "codex":
            added = "".join(f"+{line}\n" for line in self.text.splitlines())
            patch = f"*** Begin Patch\n*** Add File: {self.path}\n{added}*** End Patch"
            return Shell(f"apply_patch <<'END_OF_PATCH'\n{patch}\nEND_OF_PATCH").calls(request)
        name, key = {"claude": ("Write", "file_path"), "opencode": ("write", "filePath")}[request.harness]
        return [Call(name, {key: str(request.cwd / self.path), "content": self.text})]


@frozen
class Read:
    path: str

    def calls(self, request):
        if request.harness == "codex":
            return Shell(f"cat {self.path}").calls(request)
        name, key = {"claude": ("Read", "file_path"), "opencode": ("read", "filePath")}[request.harness]
        return [Call(name, {key: str(request.cwd / self.path)})]


@frozen
class Ask:
    question: str
    options: tuple = ("Yes", "No")

    def calls(self, request):
        name, own_fields = {
            "claude": ("AskUserQuestion", {"multiSelect": False}),
            "codex": ("request_user_input", {"id": "choice"}),
            "opencode": ("question", {}),
        }[request.harness]
        options = [{"label": label, "description": f"Answer {label}"} for label in self.options]
        question = {"question": self.question, "header": "Choice", "options": options, **own_fields}
        return [Call(name, {"questions": [question]})]


@frozen
class Plan:
    """Claude Code only: enters plan mode, writes the plan and asks for its approval."""

    text: str

    def calls(self, request):
        # Plan mode names the file, so it is known by the time that the second call is made.
        file = last_match(request.body, r"(/\S+/plans/\S+\.md)") or "unknown"
        return [Call("EnterPlanMode", {}), *Write(file, self.text).calls(request), Call("ExitPlanMode", {})]


@frozen
class Use:
    """A tool of an MCP server."""

    tool: str
    arguments: dict = field(factory=dict)
    server: str = "icode"

    def calls(self, request):
        if request.harness == "codex":
            return [Call(self.tool, self.arguments, f"mcp__{self.server}")]
        name = f"mcp__{self.server}__{self.tool}" if request.harness == "claude" else f"{self.server}_{self.tool}"
        return [Call(name, self.arguments)]


@frozen
class Fail:
    """An HTTP error. All three give up within a second on 400; other statuses can make them retry for long."""

    status: int = 400
    message: str = "The scripted model refused."
    headers: dict = field(factory=dict)
    error: dict = field(factory=dict)  # more fields of the body's error


@frozen(eq=False)
class Hold:
    """Keeps the response open, and so the agent working, until `release`. After that it holds nobody."""

    reached: threading.Event = field(factory=threading.Event, init=False)
    released: threading.Event = field(factory=threading.Event, init=False)

    def wait(self, timeout=90):
        assert self.reached.wait(timeout), "No agent came to the Hold."

    def release(self):
        self.released.set()


@frozen
class ModelRequest:
    harness: str
    body: dict = field(repr=False)
    cwd: Path | None
    prompt: str | None  # the newest; None in a request on the side, such as for a title
    results: list  # what the tools gave since that prompt

    @property
    def tools(self):
        """Codex may send them in an item of its input."""
        return [tool for part in (self.body, *self.body.get("input", [])) for tool in part.get("tools") or ()]


class ModelServer:
    def __init__(self):
        self.requests = []
        self._scripts = {}
        self._holds = []
        self.without_tools = [Say(TITLE)]  # the steps for a request that offers none, or a list of them for each
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.model = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        for hold in self._holds:
            hold.release()
        self._http.shutdown()
        self._http.server_close()

    def on(self, key, *steps):
        """Plays `steps` for a prompt that contains `key`. Of several keys in one prompt, the longest wins."""
        self._scripts = self._scripts | {key: steps}
        self._holds += [step for step in steps if isinstance(step, Hold)]

    @property
    def prompts(self):
        """The prompt that began each turn, in order of arrival. A retry repeats it."""
        return [request.prompt for request in self.requests if request.prompt and not request.results]

    def reply(self, api, body):
        """Records the request and returns the steps of one response."""
        prompt, results = None, []
        for is_result, text in api.conversation(body) if body.get("tools") else []:
            if is_result:
                results.append(text)
            elif self._script(text) is not None or not api.is_preamble(text):
                prompt, results = text, []
        request = ModelRequest(api.harness, body, api.cwd(body), prompt, results)
        self.requests.append(request)
        if prompt is None:
            in_turn = self.without_tools and isinstance(self.without_tools[0], list)
            steps = self.without_tools.pop(0) if in_turn else self.without_tools
            self._holds += [step for step in steps if isinstance(step, Hold)]
            return steps
        responses = [[]]
        for step in self._script(prompt) or ():
            if isinstance(step, Say | Hold | Fail):
                responses[-1].append(step)
                continue
            for call in step.calls(request):  # a call ends a response; the next one answers its result
                responses[-1].append(call)
                responses.append([])
        steps = responses[len(results)] if len(results) < len(responses) else []
        return [*steps, Say(UNSCRIPTED)] if all(isinstance(step, Hold) for step in steps) else steps

    def _script(self, text):
        return self._scripts.get(max((key for key in self._scripts if key in text), key=len, default=None))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with suppress(ConnectionError):  # the agent was interrupted or ended
            if (api := APIS.get(self.path.partition("?")[0])) is None:
                self._refuse(Fail(404, f"{self.path} is not served."))
                return
            steps = self.server.model.reply(api, body)
            if any(isinstance(step, Fail) for step in steps):
                self._refuse(next(step for step in _past_holds(steps) if isinstance(step, Fail)))
                return
            self._begin(200, "text/event-stream")
            parts = (step.text if isinstance(step, Say) else step for step in _past_holds(steps))
            for event in api.stream(body, parts):
                self.wfile.write(event.encode())

    def _refuse(self, failure):
        self._begin(failure.status, "application/json", failure.headers)
        error = {"type": "invalid_request_error", "message": failure.message, **failure.error}
        self.wfile.write(json.dumps({"type": "error", "error": error}).encode())

    def _begin(self, status, content_type, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": content_type, **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


def _past_holds(steps):
    """The other steps, each as soon as the holds before it are released."""
    for step in steps:
        if isinstance(step, Hold):
            step.reached.set()
            step.released.wait()
        else:
            yield step
