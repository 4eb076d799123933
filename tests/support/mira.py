"""Mira, with the stand-in agent as her harness."""

import json

import pytest

from protocol.mira import FollowTurn, ReadTranscript, Tell


def answer(reply="On it.", *actions):
    return json.dumps({"reply": reply, "actions": actions})


def act(type, **arguments):
    return {"type": type, **arguments}


class Mira:
    def __init__(self, workbench):
        self._bench, self._home = workbench, workbench.sandbox.home

    def will(self, *answers):
        """Each is a text; a list of texts, between which it waits for `go_on`; or a dict with `error` or `tools`."""
        with (self._home / "answers").open("a") as script:
            for each in answers:
                parts = [each] if isinstance(each, str) else each
                print(json.dumps(each if isinstance(each, dict) else {"parts": parts}), file=script)

    def go_on(self):
        (self._home / "go-on").touch()

    def begin(self, text, *answers, **options):
        self.will(*answers)
        return self._bench.call(Tell(text, **options))

    def end_of(self, turn):
        *_, last = self._bench.sandbox.client().subscribe(FollowTurn(turn.id))
        return last

    def tell(self, text, *answers, **options):
        return self.end_of(self.begin(text, *answers, **options))

    def does(self, *actions):
        """The status and the result of each."""
        return [(deed.status, deed.result) for deed in self.tell("Do it.", answer("On it.", *actions)).actions]

    @property
    def asked(self):
        """For each call, its `text`, its `conversation` and the one that it `resumed`."""
        log = self._home / "asked"
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []

    def data(self, about, call=-1):
        return json.loads(self.asked[call]["text"].split(f'<data about="{about}">\n')[1].partition("\n")[0])

    def turns(self):
        return self._bench.call(ReadTranscript()).turns


@pytest.fixture
def mira(workbench):
    return Mira(workbench)
