"""Somebody who works through faults: tries again after a refusal, and remembers what iCode has acknowledged."""

import json
import re
from collections import Counter
from http.client import HTTPException
from itertools import count
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.errors import IcodeError, Unreachable
from protocol.messages import to_json
from tests.chaos.checks import explains
from tests.support.pages import Interface
from tests.support.sandbox import eventually

PATIENCE = 60  # seconds


class Ledger:
    """What the people have been told, and what was done to them."""

    def __init__(self):
        self.promised = {}  # facts, each with the worktree whose deletion would excuse its loss, if any
        self.retries = Counter()  # by prompt
        self.deleted = set()  # worktrees
        self.faults = []  # their names, the one under way too
        self.complaints = []
        self.refusals = Counter()  # by code
        self.done = Counter()  # stories, by name
        self._numbers = count(1)

    def word(self, kind):
        return f"{kind}-{next(self._numbers)}"


class Window(Interface):
    """The interface, and as much of a page as typing takes."""

    def start(self):
        super().start()
        with urlopen(self.link) as page:
            self._root = self.origin + re.search(r"/[\w-]+(?=/_nicegui/)", page.read().decode())[0]
        return self

    def keep_text(self, session, path, origin, text):
        about = json.dumps({"writer": "window", "origin": to_json(origin), "follows": "", "revision": 1})
        address = f"{self._root}/_icode/text/{session}?{urlencode({'path': path, 'about': about})}"
        try:
            with urlopen(Request(address, text.encode(), {"Origin": self.origin}, method="PUT")) as response:
                answer = json.load(response)
        except (OSError, HTTPException) as error:
            raise Unreachable("INTERFACE_UNREACHABLE", str(error)) from None
        if "error" in answer:
            raise IcodeError.from_json(answer["error"])


class Person:
    def __init__(self, scene, window, ledger, chance, rest):
        self.scene, self.window, self.ledger, self.chance = scene, window, ledger, chance
        self._rest = rest
        self._client = None

    def call(self, request):
        self._client = self._client or Client.connect(Endpoint.core(self.scene.sandbox.profile))
        try:
            return self._client.call(request)
        except Unreachable:
            self.close()
            raise

    def close(self):
        if self._client:
            self._client.close()
        self._client = None

    def step(self, attempt):
        """Repeats it until it gives something. The world is checked between steps."""

        def judged():
            faults = len(self.ledger.faults)
            try:
                return attempt()
            except IcodeError as error:
                self.ledger.refusals[error.code] += 1
                if not explains(error, self.ledger.faults[max(faults - 1, 0) :]):
                    self.ledger.complaints.append(f"{attempt.__name__} names no cause: {error.code} {error}")
                raise AssertionError(f"{error.code} {error}") from None

        judged.__wrapped__ = attempt  # so that giving up shows its source
        result = eventually(judged, PATIENCE, pause=0.03)
        self._rest()
        return result

    def promise(self, *fact, unless_deleted=None):
        self.ledger.promised[fact] = unless_deleted

    def release(self, *fact):
        """Before a request that may end it. The start of a fact stands for all that begin so."""
        for each in [each for each in list(self.ledger.promised) if each[: len(fact)] == fact]:
            del self.ledger.promised[each]
