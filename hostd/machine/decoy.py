"""A model server on loopback that refuses everything. It shows what an agent would send to the real one."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

MAX_BODY = 2**20


@contextmanager
def decoy() -> Iterator[tuple[str, list[str]]]:
    """Its URL, and the bodies that have been posted to it."""
    from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

    bodies: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            size = min(int(self.headers.get("content-length", 0)), MAX_BODY)
            bodies.append(self.rfile.read(size).decode(errors="replace"))
            self.send_error(400)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", bodies
        finally:
            server.shutdown()
