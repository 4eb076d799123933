"""The real gh on the sandbox's PATH, signed in to a stand-in GitHub. docs/testing.md lists what a test can do to it.

All that gh needs is in the sandbox's files, so a core finds it whether it started before this fixture or after.
"""

import json
import re
import threading
import traceback
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingUnixStreamServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.support import github_api
from tests.support.github_hub import HOST, VIEWER, Hub, Refused
from tests.support.requirements import pinned_gh, require_only_loopback

LISTING = "PullRequestSearch"


@pytest.fixture
def github(sandbox):
    require_only_loopback()
    (sandbox.bin / "gh").symlink_to(pinned_gh())
    socket, config = sandbox.root / "github.sock", sandbox.home / ".config/gh"
    config.mkdir(parents=True)
    (config / "config.yml").write_text(f'version: "1"\nhttp_unix_socket: {socket}\n')
    (config / "hosts.yml").write_text(f"{HOST}:\n    user: {VIEWER}\n    oauth_token: not-a-real-token\n")
    with StandIn(sandbox, socket) as server:
        serving = threading.Thread(target=server.serve_forever, args=[0.02])
        serving.start()
        yield server
        for hold in server.holds:
            hold.release()
        server.shutdown()
        serving.join()
    assert not server.faults, "\n".join(server.faults)


class Hold:
    """One call whose answer is ready but not sent, so that it grows stale."""

    def __init__(self, operation):
        self.operation = operation
        self.reached = threading.Event()
        self.released = threading.Event()

    def wait(self):
        assert self.reached.wait(60), f"gh did not call {self.operation}."

    def release(self):
        self.released.set()


class StandIn(ThreadingUnixStreamServer):
    request_queue_size = 64
    viewer = VIEWER

    def __init__(self, sandbox, socket):
        super().__init__(str(socket), _Handler)
        self.sandbox = sandbox
        self.lock = threading.RLock()
        self.hubs = {}
        self.calls = []  # GraphQL operations by name, and the others as "GET /user"
        self.failing = None  # "401", "rate limit" or "502"
        self.holds = []
        self.faults = []

    def host(self, local, name="acme/shop", remote="origin"):
        """Publishes the local repository's current branch. git reaches the remote's URL through `insteadOf`."""
        git = self.sandbox.git
        hub = self.hubs[name] = Hub(self, name)
        hub.default_branch = git(local, "branch", "--show-current")
        hub.git("symbolic-ref", "HEAD", f"refs/heads/{hub.default_branch}")
        git(local, "config", f"remote.{remote}.url", f"{hub.url}.git")
        git(local, "config", f"remote.{remote}.fetch", f"+refs/heads/*:refs/remotes/{remote}/*")
        git(local, "config", f"url.{hub.bare}.insteadOf", f"{hub.url}.git")
        git(local, "push", *(["--set-upstream"] if remote == "origin" else []), remote, hub.default_branch)
        git(local, "remote", "set-head", remote, hub.default_branch)
        return hub

    def hold(self, operation=LISTING):
        """Holds the next such call: by default, a list of the user's pull requests or of those that await them."""
        self.holds.append(Hold(operation))
        return self.holds[-1]

    def handle_error(self, request, client_address):
        self.faults.append(traceback.format_exc())


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        given = json.loads(self._content() or "{}")
        named = url.path == "/graphql" and re.search(r"(?:query|mutation) (\w+)", given["query"])
        operation = named[1] if named else f"{self.command} {url.path}"
        with server.lock:
            server.calls.append(operation)
            status, answer = self._graphql(operation, given) if named else self._rest(url.path, given)
            waiting = (hold for hold in server.holds if hold.operation == operation and not hold.reached.is_set())
            if hold := next(waiting, None):
                hold.reached.set()
        if hold:
            hold.released.wait()
        with suppress(ConnectionError):  # gh was ended meanwhile
            self._send(status, answer, url)

    do_POST = do_GET

    def _content(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        content = b""
        while size := int(self.rfile.readline(), 16):
            content += self.rfile.read(size + 2)[:size]
        self.rfile.readline()
        return content

    def _graphql(self, operation, given):
        if self.server.failing == "rate limit":
            return 200, {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded for user ID 1."}]}
        if self.server.failing:
            return self._failure()
        try:
            data = github_api.graphql(self.server.hubs, operation, given["query"], given.get("variables") or {})
        except Refused as refusal:
            return 200, {"errors": [{"message": str(refusal)}]}
        return 200, {"data": data}

    def _rest(self, path, given):
        if self.server.failing:
            return self._failure()
        try:
            return 200, github_api.rest(self.server.hubs, self.command, path, given)
        except Refused as refusal:
            if refusal.status == 422:
                return 422, {"message": "Unprocessable Entity", "errors": [str(refusal)]}
            return refusal.status, {"message": str(refusal)}

    def _failure(self):
        status, message = {
            "401": (401, "Bad credentials"),
            "rate limit": (403, "API rate limit exceeded for user ID 1."),
            "502": (502, "Bad Gateway"),
        }[self.server.failing]
        return status, {"message": message}

    def _send(self, status, answer, url):
        if isinstance(answer, bytes) and not url.query:  # a download lies behind a redirect
            self.send_response(302)
            self.send_header("Location", f"http://storage.localhost{url.path}?signed")
            self.end_headers()
            return
        self.send_response(status)
        if isinstance(answer, list):
            query = dict(parse_qsl(url.query))
            page, size = int(query.get("page", 1)), min(int(query.get("per_page", 30)), github_api.PAGE)
            if page * size < len(answer):
                following = f"http://{self.headers['Host']}{url.path}?per_page={size}&page={page + 1}"
                self.send_header("Link", f'<{following}>; rel="next"')
            answer = answer[(page - 1) * size : page * size]
        download = isinstance(answer, bytes)
        content = answer if download else json.dumps(answer).encode()
        self.send_header("Content-Type", "text/plain" if download else "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
