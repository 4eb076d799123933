"""Assembles the core, and holds its one table from request to handler and roles."""

from contextlib import suppress
from typing import Any

from actors.attention.overview import Attention
from actors.checkouts.checkpoints import Checkpoints
from actors.checkouts.cleanup import Cleanup
from actors.checkouts.creation import Creator
from actors.checkouts.lifetime import Lifetime
from actors.checkouts.ports import Ports
from actors.checkouts.recovery import Recovery
from actors.checkouts.removal import Removals
from actors.checkouts.setup import Setups
from actors.checkouts.sides import SideTerminals
from actors.checkouts.sleeper import Sleeper
from actors.core.access import OWN_SESSION, Route, Routes, handlers_for
from actors.harnesses.catalog import Harnesses
from actors.projects.service import Projects
from actors.sessions.actor import Services
from actors.sessions.changes import SessionChanges
from actors.sessions.launcher import Launcher
from actors.sessions.roster import Roster
from actors.sessions.service import Sessions
from actors.sessions.terminals import Terminals
from actors.sessions.turns import Checkpointer
from actors.sessions.websocket import TerminalSockets
from actors.settings.file import SettingsFile
from actors.store.events import Events
from actors.store.store import Store
from actors.targets.target import LocalTarget
from actors.tasks.board import Board
from actors.tasks.book import Book
from actors.tasks.dispatcher import Dispatcher
from actors.tasks.review import Review
from actors.tasks.runner import Means, Runners
from actors.tasks.service import Tasks
from actors.toolkit.marks import Marks
from actors.toolkit.pulse import Pulse
from actors.toolkit.supervisor import Supervisor
from protocol import (
    attention,
    changes,
    harnesses,
    projects,
    queue,
    recipes,
    sessions,
    settings,
    system,
    tasks,
    terminal,
    undo,
    workspace,
)
from protocol.daemon import Daemon
from protocol.errors import IcodeError
from protocol.framing import decode
from protocol.host import AgentCall
from protocol.server import Handlers, answer


class Core:
    def __init__(self, daemon: Daemon, store: Store, supervisor: Supervisor) -> None:
        profile, changed, marks = daemon.endpoint.profile, Pulse(), Marks()
        self._daemon = daemon
        self._supervisor = supervisor
        self._target = target = LocalTarget(profile)
        self._settings = SettingsFile(profile.config, changed)
        self._events = Events(store)
        self._harnesses = Harnesses(self._settings, target)
        self._projects = Projects(store, target, changed)
        launcher, checkpointer = Launcher(target, self._harnesses, self._projects), Checkpointer(target, self._projects)
        self._roster = roster = Roster(Services(store, target, launcher, checkpointer, changed, marks), supervisor)
        ports = Ports(store, target)
        self._sides = SideTerminals(store, target, self._projects, roster, self._settings)
        self._setups = Setups(target, roster, self._sides, supervisor)
        self._creator = Creator(store, target, self._harnesses, self._projects, roster, self._setups, ports, supervisor)
        self._lifetime = Lifetime(target, roster, self._sides, self._setups)
        self._sleeper = Sleeper(target, roster, self._settings, changed)
        self._checkpoints = Checkpoints(target, roster)
        self._removals = Removals(store, target, roster, self._sides, self._lifetime)
        self._recovery = Recovery(target, roster, self._sides, ports)
        self._cleanup = Cleanup(store, target, self._projects, roster, self._removals)
        self._sessions = Sessions(store, target, self._projects, self._roster, changed)
        self._changes = SessionChanges(target, self._roster)
        self._terminals = Terminals(target, self._roster)
        self._sockets = TerminalSockets(self._terminals)
        book = Book(store, changed, marks)
        self._tasks = Tasks(book, self._projects, self._harnesses, self._settings, roster, changed)
        self._review = Review(book, target, self._projects, roster, self._removals)
        self._board = Board(book, self._projects, self._settings)
        self._dispatcher = Dispatcher(book, self._settings, changed)
        self._runners = Runners(Means(book, roster, self._creator, self._setups, self._lifetime), supervisor)
        self._attention = Attention(self._projects, roster, self._board, self._settings, target, changed)
        self._routes = self._make_routes()
        self._persons = handlers_for(self._routes, "person")

    def _make_routes(self) -> Routes:
        return {
            attention.GetOverview: Route(self._attention.overview),
            attention.WatchOverview: Route(self._attention.watch),
            attention.ListNeeds: Route(self._attention.needs),
            attention.ListEvents: Route(self._events.newest),
            attention.FollowEvents: Route(self._events.follow),
            attention.ReadTaskLog: Route(self._tasks.log),
            changes.ListChanges: Route(self._changes.list, OWN_SESSION),
            changes.WatchChanges: Route(self._changes.watch),
            changes.ReadDiff: Route(self._changes.diff, OWN_SESSION),
            changes.ReadPatch: Route(self._changes.patch, OWN_SESSION),
            changes.CommitSession: Route(self._changes.commit),
            harnesses.ListHarnesses: Route(self._harnesses.describe),
            projects.AddProject: Route(self._sessions.add_project),
            projects.RemoveProject: Route(self._sessions.remove_project),
            projects.ListProjects: Route(self._projects.all),
            projects.ShowProject: Route(self._projects.show),
            projects.SetProject: Route(self._sessions.set_project),
            projects.UnsetProject: Route(self._projects.unset),
            queue.ShowQueue: Route(self._board.show),
            queue.PauseQueue: Route(self._board.pause),
            queue.ResumeQueue: Route(self._board.resume),
            queue.MoveTask: Route(self._board.move),
            recipes.ShowRecipe: Route(self._projects.show_recipe),
            recipes.ApproveRecipe: Route(self._projects.approve),
            recipes.SuggestRecipe: Route(self._projects.suggest),
            projects.ListBranches: Route(self._projects.branches),
            projects.CompleteFolder: Route(self._projects.complete_folder),
            sessions.NewSession: Route(self._creator.create),
            sessions.ListSessions: Route(self._sessions.all),
            sessions.ShowSession: Route(self._sessions.show, OWN_SESSION),
            sessions.RenameSession: Route(self._sessions.rename, OWN_SESSION),
            sessions.StopSession: Route(self._lifetime.stop),
            sessions.RestartSession: Route(self._lifetime.restart),
            sessions.SleepSession: Route(self._lifetime.sleep),
            sessions.WakeSession: Route(self._lifetime.wake),
            sessions.WakeAll: Route(self._lifetime.wake_all),
            sessions.MarkSeen: Route(self._sessions.mark_seen),
            # Not even to itself: an agent could type a command that its own permission prompts never see.
            sessions.SendMessage: Route(self._lifetime.send),
            sessions.ReleaseMessage: Route(self._sessions.release),
            sessions.CancelMessage: Route(self._sessions.cancel),
            settings.ListSettings: Route(self._settings.list),
            settings.GetSetting: Route(self._settings.get),
            settings.SetSetting: Route(self._settings.set),
            system.ListCrashes: Route(self._crashes),
            system.RestartHost: Route(self._lifetime.restart_host),
            system.StopCore: Route(self._stop),
            tasks.NewTask: Route(self._tasks.new),
            tasks.ListTasks: Route(self._tasks.page),
            tasks.WatchTasks: Route(self._tasks.watch_page),
            tasks.ShowTask: Route(self._tasks.show),
            tasks.WatchTask: Route(self._tasks.watch),
            tasks.EditTask: Route(self._tasks.edit),
            tasks.StartTask: Route(self._tasks.start),
            tasks.ApproveTask: Route(self._tasks.approve),
            tasks.DeclineTask: Route(self._tasks.decline),
            tasks.CancelTask: Route(self._tasks.cancel),
            tasks.RetryTask: Route(self._tasks.retry),
            tasks.SendToTask: Route(self._tasks.send),
            tasks.ReadTaskTree: Route(self._review.tree),
            tasks.AcceptTask: Route(self._review.accept),
            tasks.RejectTask: Route(self._review.reject),
            tasks.ArchiveTask: Route(self._review.archive),
            tasks.RestoreTask: Route(self._review.restore),
            tasks.ArchiveFinished: Route(self._review.archive_finished),
            tasks.RestoreTasks: Route(self._review.restore_many),
            tasks.CleanTask: Route(self._review.clean),
            tasks.CheckLanded: Route(self._review.check_landed),
            terminal.Attach: Route(self._terminals.attach),
            terminal.WriteInput: Route(self._terminals.steer),
            terminal.Resize: Route(self._terminals.steer),
            terminal.ReadScreen: Route(self._terminals.read, OWN_SESSION),
            terminal.OpenViewer: Route(self._sockets.open),
            undo.ListCheckpoints: Route(self._checkpoints.all, OWN_SESSION),
            undo.SaveCheckpoint: Route(self._checkpoints.save),
            undo.ListTurnChanges: Route(self._checkpoints.changes, OWN_SESSION),
            undo.ReadTurnPatch: Route(self._checkpoints.patch, OWN_SESSION),
            undo.ReadTurnDiff: Route(self._checkpoints.diff, OWN_SESSION),
            undo.RewindSession: Route(self._checkpoints.rewind),
            undo.InspectSession: Route(self._removals.inspect),
            undo.RemoveSession: Route(self._removals.remove),
            undo.RestoreSession: Route(self._recovery.restore),
            undo.RepairSession: Route(self._recovery.repair),
            undo.ForgetSession: Route(self._removals.forget),
            undo.ListLanded: Route(self._cleanup.landed),
            undo.CleanProject: Route(self._cleanup.clean),
            undo.ListKeptBranches: Route(self._cleanup.branches),
            undo.DeleteBranch: Route(self._cleanup.delete_branch),
            workspace.OpenTerminal: Route(self._sides.open),
            workspace.CloseTerminal: Route(self._sides.close),
            workspace.RunSetup: Route(self._setups.run),
            workspace.SkipSetup: Route(self._setups.skip),
            workspace.ListPorts: Route(self._sides.ports),
            workspace.WatchPorts: Route(self._sides.watch_ports),
            workspace.OpenInEditor: Route(self._sides.open_editor),
        }

    async def start(self) -> None:
        """Each session reconciles itself with the host, and shows as unavailable until it has."""
        await self._roster.load()
        self._supervisor.start("host link", lambda: self._target.host.run(self._serve_agent))
        self._supervisor.start("terminal sockets", self._sockets.run)
        self._supervisor.start("catching up", self._roster.catch_up)
        await self._creator.undo_interrupted()
        await self._removals.settle_interrupted()
        self._setups.follow_unfinished()
        self._supervisor.start("task runners", self._runners.run)
        self._supervisor.start("dispatcher", self._dispatcher.run)
        self._supervisor.start("cut rewinds", self._checkpoints.settle_interrupted)
        self._supervisor.start("auto-sleep", self._sleeper.run)
        self._supervisor.start("expiry", self._cleanup.run)

    def admit(self, secret: str) -> Handlers | None:
        return self._persons if self._daemon.is_secret(secret) else None

    async def _serve_agent(self, call: AgentCall) -> dict[str, Any]:
        own = self._roster.holder_of(call.token)

        def is_own(session: str) -> bool:
            with suppress(IcodeError):
                return self._roster.find(session).record.id == own
            return False

        try:
            return await answer(decode(call.data), handlers_for(self._routes, "agent", is_own))
        except IcodeError as error:
            return {"error": error.to_json()}

    async def _crashes(self, _: system.ListCrashes) -> list[system.Crash]:
        return list(self._supervisor.crashes)

    async def _stop(self, request: system.StopCore) -> None:
        if request.everything:
            await self._lifetime.stop_host()
        self._daemon.stop()
