"""What must not grow with the number of sessions. The core runs in this process, so that its work can be counted."""

from collections import Counter
from contextlib import asynccontextmanager

import trio
from attrs import evolve

from actors.core.parts import Parts
from actors.core.routes import routes_of
from actors.sessions import table
from actors.sessions.commands import Conclude, Sync
from actors.store.store import open_store
from actors.targets.host_link import HostLink
from actors.toolkit.supervisor import Supervisor
from protocol.endpoint import make_private_folder
from protocol.errors import disk_full
from protocol.needs import ListNeeds
from protocol.projects import AddProject
from protocol.sessions import NewSession, ShowSession
from protocol.terminal import ReadScreen, WriteInput
from protocol.undo import ListCheckpoints, RemoveSession, RestoreSession

AGENT = r"""printf 'Hello\033]7501;state=idle\033\\'; read -r _; printf '\033]7501;state=blocked\033\\'; exec cat"""


class Core:
    def __init__(self, parts, nursery):
        self.parts, self.nursery, self._routes = parts, nursery, routes_of(parts)

    async def call(self, request):
        return await self._routes[type(request)].handler(request)

    async def idle_session(self, project):
        session = await self.call(NewSession(project.id, "plain"))
        await self.parts.roster.find(session.id).until(lambda record: record.agent.activity == "idle")
        return session

    def sessions_with_tasks(self):
        return [task.name.split()[1] for task in self.nursery.child_tasks if task.name.startswith("session ")]


@asynccontextmanager
async def running_core(sandbox):
    make_private_folder(sandbox.profile.home)
    sandbox.config(f'[harness.plain]\ncommand = ["{sandbox.script("plain", AGENT)}"]')
    with trio.fail_after(120):
        async with open_store(sandbox.profile.database) as store, trio.open_nursery() as nursery:
            parts = Parts(sandbox.profile, store, Supervisor(nursery))
            await parts.start(None)
            core = Core(parts, nursery)
            yield core, await core.call(AddProject(str(sandbox.repo())))
            nursery.cancel_scope.cancel()


async def test_sessions_with_no_news_cost_neither_a_request_nor_a_new_view(sandbox, monkeypatch):
    async with running_core(sandbox) as (core, project):
        asking, *_ = [await core.idle_session(project) for _ in range(3)]
        await core.call(WriteInput(asking.id, 1, b"\r"))
        await core.parts.roster.find(asking.id).until(lambda record: record.agent.activity == "waiting")
        before = core.parts.roster.views()
        await core.call(ReadScreen(asking.id))  # by now its actor is back to waiting
        asked, call = Counter(), HostLink.call
        monkeypatch.setattr(HostLink, "call", lambda *all: asked.update([type(all[1]).__name__]) or call(*all))

        assert [need.session for need in await core.call(ListNeeds())] == [asking.id]
        assert asked == {"ListTerminals": 1}
        assert list(map(id, core.parts.roster.views())) == list(map(id, before))


async def test_a_removed_session_keeps_no_task_and_no_terminal_but_comes_back_with_its_screen(sandbox):
    async with running_core(sandbox) as (core, project):
        staying, leaving = [await core.idle_session(project) for _ in range(2)]
        await core.call(RemoveSession(leaving.id, stop=True))

        assert [each.session for each in await core.parts.targets.local.host.terminals()] == [staying.id]
        await trio.testing.wait_all_tasks_blocked()
        assert core.sessions_with_tasks() == [staying.id]

        await core.call(RestoreSession(leaving.id))
        assert (await core.call(ShowSession(leaving.id))).state == "asleep"
        assert "Hello" in (await core.call(ReadScreen(leaving.id))).text


async def test_a_database_without_room_does_not_have_a_checkpoint_taken_again_and_again(sandbox, monkeypatch):
    def full(*_):
        raise disk_full("No room.")

    async with running_core(sandbox) as (core, project):
        actor = core.parts.roster.find((await core.idle_session(project)).id)
        before = await core.call(ListCheckpoints(actor.record.id))
        monkeypatch.setattr(table, "save", full)
        await actor.mailbox.ask(Conclude(lambda record: evolve(record, turn=evolve(record.turn, due="turn"))))
        for _ in range(2):
            await actor.mailbox.ask(Sync())
        assert len(await core.call(ListCheckpoints(actor.record.id))) == len(before) + 1
