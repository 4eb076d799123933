"""The chaos run: people work, a fault strikes, each of them gets one step further, and the world is checked."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import Future
from contextlib import suppress

from protocol.errors import IcodeError
from protocol.projects import SetProject
from protocol.schedules import Cadence, NewSchedule
from protocol.sessions import NewSession, SendMessage, ShowSession
from protocol.system import StopCore
from tests.chaos.checks import wrongs
from tests.chaos.faults import KINDS, Faults
from tests.chaos.person import PATIENCE, Ledger, Person, Window
from tests.chaos.stories import HOURLY, Direct, Errand, Scheduled, attend
from tests.chaos.world import look
from tests.support.sandbox import eventually


class Crew:
    """A thread for each person, who tells one story again and again."""

    def __init__(self, scene, window, ledger, seed, stories):
        self._resting, self._ending = False, False
        self._meeting = threading.Barrier(len(stories) + 1)
        self._outcomes = [Future() for _ in stories]
        for number, (story, project) in enumerate(stories):
            person = Person(scene, window, ledger, random.Random(f"{seed} {number}"), self._rest)
            arguments = person, story, project, self._outcomes[number]
            threading.Thread(target=self._work, args=arguments, daemon=True).start()

    def while_resting(self, check):
        """Once each has finished a step."""
        self._resting = True
        try:
            self._meeting.wait(2 * PATIENCE)
        except threading.BrokenBarrierError:
            failures = [each.exception() for each in self._outcomes if each.done()]
            raise failures[0] if failures else AssertionError("A request was never answered.") from None
        check()
        self._resting = False
        self._meeting.wait()

    def finish(self):
        self._ending = True
        for outcome in self._outcomes:
            outcome.result(2 * PATIENCE)

    def _rest(self):
        if self._resting:
            self._meeting.wait()
            self._meeting.wait()

    def _work(self, person, story, project, outcome):
        with suppress(threading.BrokenBarrierError):
            try:
                while not self._ending:
                    story(person, project).tell()
                    person.ledger.done[story.__name__] += 1
                outcome.set_result(None)
            except threading.BrokenBarrierError:
                raise
            except Exception as error:
                outcome.set_exception(error)
                self._meeting.abort()


class Witness:
    """An agent at a permission prompt, with a message behind it. Only its host's death may disturb it."""

    def __init__(self, person, project):
        self._person = person
        self.session = person.call(NewSession(project.id, "claude"))
        self.ask()

    def ask(self):
        person, id = self._person, self.session.id
        person.step(lambda: (now := attend(person, id)).activity == "idle" and not now.messages)
        person.call(SendMessage(id, f"permit {person.ledger.word('true')}"))
        person.step(lambda: person.call(ShowSession(id)).activity == "waiting")
        person.call(SendMessage(id, person.ledger.word("held")))
        self.session = person.call(ShowSession(id))

    def check(self):
        now, before = self._person.step(lambda: self._person.call(ShowSession(self.session.id))), self.session
        assert (now.pid, now.activity, now.messages) == (before.pid, "waiting", before.messages), now


def order_of(count, chance):
    """Every kind once, and then again."""
    return [kind for _ in range(0, count, len(KINDS)) for kind in chance.sample(KINDS, len(KINDS))][:count]


def chaos(scene, seed, count, kinds=None):
    chance, ledger, began = random.Random(seed), Ledger(), time.monotonic()
    projects = plain, checked = scene.project("plain"), scene.project("checked")
    with Window(scene.sandbox) as window:
        me = Person(scene, window, ledger, chance, rest=lambda: None)
        for command in ("setup", "check"):
            me.call(SetProject(checked.id, command, "sleep 0.1"))
        me.call(NewSchedule(plain.id, HOURLY, Cadence("every", hours=1), "UTC", "skip", harness="claude"))
        witness = Witness(me, plain)
        faults = Faults(scene, window, ledger, chance, projects, spared=witness.session.worktree)

        def all_is_well():
            try:
                found = wrongs(look(me, projects))
            except IcodeError as error:
                found = [str(error)]
            assert not found, "\n".join(found)
            return True

        def check():
            eventually(all_is_well, PATIENCE, pause=0.1)
            assert not ledger.complaints, "\n".join(ledger.complaints)
            (witness.ask if ledger.faults[-1] == "kill_host" else witness.check)()

        crew = Crew(scene, window, ledger, seed, [(Direct, plain), (Errand, checked), (Scheduled, plain)])
        for number, kind in enumerate(chance.choices(kinds, k=count) if kinds else order_of(count, chance), start=1):
            time.sleep(chance.random())
            print(f"{time.monotonic() - began:6.1f} s  {number}. {kind}")
            ledger.faults.append(kind)
            getattr(faults, kind)()
            crew.while_resting(check)
        crew.finish()
        eventually(all_is_well, PATIENCE, pause=0.1)
        assert not ledger.complaints, "\n".join(ledger.complaints)
    me.call(StopCore(everything=True))
    eventually(lambda: not scene.sandbox.processes())
    print(f"Seed {seed}: {count} faults in {time.monotonic() - began:.0f} s.")
    for title, counts in {
        "Faults": Counter(ledger.faults),
        "Stories": ledger.done,
        "Refusals": ledger.refusals,
    }.items():
        print(f"{title}: {', '.join(f'{name} {times}' for name, times in sorted(counts.items()))}")
