"""Assembles the services and actors of the core, and starts them."""

from collections.abc import Awaitable, Callable
from typing import Any

from actors.agent_tools.means import ToolMeans
from actors.agent_tools.service import AgentTools, load_tools
from actors.agent_tools.supervisors import Supervisors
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
from actors.files.browsing import Browsing
from actors.files.desks import Desks
from actors.files.editing import Editing
from actors.gates import passage, poller
from actors.gates.forges import Forges
from actors.gates.merging import Merging
from actors.gates.poller import Poller
from actors.gates.pulls import Pulls
from actors.gates.returns import Returns
from actors.gates.reviews import Reviews
from actors.gates.service import Gates
from actors.gates.starting import Starting
from actors.github.gh import GitHub
from actors.harnesses.catalog import Catalogs
from actors.landing import train
from actors.landing.boarding import Boarding
from actors.landing.comparing import Comparing
from actors.landing.scratch import Scratches
from actors.landing.service import Station
from actors.metrics.service import Dashboard
from actors.mira.dispatch import Dispatching
from actors.mira.service import Mira
from actors.notifications.notifier import Notifier
from actors.projects.mcp_servers import McpServers
from actors.projects.service import Projects
from actors.radar.service import Radar
from actors.review.drafting import Drafting
from actors.review.notes import Notes
from actors.review.reading import Reading
from actors.review.steps import Steps
from actors.schedules.scheduler import Scheduler
from actors.schedules.service import Schedules
from actors.sessions.actor import Services, SessionActor
from actors.sessions.between_turns import Checkpointer
from actors.sessions.launcher import Launcher
from actors.sessions.roster import Roster
from actors.sessions.service import Sessions
from actors.sessions.terminals import Terminals
from actors.sessions.websocket import TerminalSockets
from actors.settings.file import SettingsFile
from actors.store.events import Events
from actors.store.store import Store
from actors.targets.service import Targets
from actors.tasks.board import Board
from actors.tasks.book import Book
from actors.tasks.checks import Checks
from actors.tasks.dispatcher import Dispatcher
from actors.tasks.duties import Duties, Duty
from actors.tasks.links import Kind
from actors.tasks.review import Review
from actors.tasks.runner import Means, Runners
from actors.tasks.service import Tasks
from actors.tasks.staging import Staging
from actors.tasks.tidying import Tidying
from actors.tasks.work import Works
from actors.toolkit.marks import Marks
from actors.toolkit.pulse import Pulse
from actors.toolkit.supervisor import Supervisor
from protocol.host import AgentCall
from protocol.machine import ReadEnvironment
from protocol.profile import Profile


class Parts:
    def __init__(self, profile: Profile, store: Store, supervisor: Supervisor) -> None:
        changed, marks = Pulse(), Marks()
        self.store = store
        self.changed = changed
        self.supervisor = supervisor
        self.targets = targets = Targets(profile, store, changed, supervisor)
        self.settings = SettingsFile(profile.config, changed)
        self.events = Events(store)
        self.dashboard = Dashboard(store)
        self.harnesses = Catalogs(self.settings, targets)
        self.projects = Projects(store, targets, changed)
        self.mcp_servers = McpServers(store, self.projects)
        launcher = Launcher(targets, self.harnesses, self.projects, self.mcp_servers, load_tools)
        checkpointer = Checkpointer(targets, self.projects)
        self.roster = roster = Roster(Services(store, targets, launcher, checkpointer, changed, marks), supervisor)
        ports = Ports(store)
        self.sides = SideTerminals(store, targets, self.projects, roster, self.settings)
        self.setups = Setups(targets, roster, self.sides, supervisor)
        self.creator = Creator(store, targets, self.harnesses, self.projects, roster, self.setups, ports, supervisor)
        self.lifetime = Lifetime(targets, roster, self.sides, self.setups)
        self.sleeper = Sleeper(roster, self.settings, changed)
        self.checkpoints = Checkpoints(targets, roster)
        self.removals = Removals(store, targets, roster, self.sides, self.lifetime)
        self.recovery = Recovery(targets, roster, self.sides, ports)
        self.cleanup = Cleanup(store, targets, self.projects, roster, self.removals)
        self.sessions = Sessions(store, targets, self.projects, self.roster, changed)
        self.sessions.on_return = self._settle
        self.terminals = Terminals(roster)
        self.sockets = TerminalSockets(self.terminals)
        self.radar = radar = Radar(targets, self.projects, roster, changed, supervisor)
        self.book = book = Book(store, changed, marks)
        self.staging = staging = Staging(self.projects, roster, self.creator)
        self.tasks = Tasks(book, self.projects, self.harnesses, self.settings, roster, staging, changed)
        self.review = Review(book, targets, roster)
        self.tidying = Tidying(book, self.projects, roster, self.removals, self.review)
        self.reading = reading = Reading(targets, roster)
        desks = Desks(store, roster)
        self.browsing = Browsing(desks, reading)
        self.editing = Editing(desks, reading, self.settings)
        self.steps = Steps(targets, self.projects, roster, self.settings, reading)
        self.notes = Notes(store, roster, reading, self.lifetime, self.tasks)
        self.drafting = Drafting(roster, self.harnesses, self.settings, reading)
        self.board = Board(book, self.projects, self.settings)
        self.dispatcher = Dispatcher(book, self.settings, targets, changed)
        self.runners = Runners(Means(book, roster, staging, self.sides, self.setups, self.lifetime), supervisor)
        self._assemble_landing()
        self._assemble_gates()
        self.attention = Attention(self.projects, roster, self.board, radar, self.settings, targets, changed)
        self.scheduler = Scheduler(book, self.tasks)
        self.schedules = Schedules(book, self.projects, self.harnesses, self.tasks, self.scheduler)
        self.notifier = Notifier(store, self.projects, roster, self.attention, self.settings, changed, supervisor)
        self.supervisors = Supervisors(targets, self.harnesses, self.projects, roster, self.creator)
        self.tools = AgentTools(ToolMeans(store, targets, self.projects, self.tasks, self.supervisors, radar))
        self.mira = Mira(store, self.settings, self.harnesses, self.projects, targets, supervisor, changed)
        self.dispatching = Dispatching(book, self.tasks, reading, self.settings)

    def _assemble_landing(self) -> None:
        book, targets, roster, projects = self.book, self.targets, self.roster, self.projects
        self.works = works = Works(targets, roster)
        self.checks = Checks(book, targets, roster, self.sides, self.settings)
        self.comparing = Comparing(book, roster, works, self.sides, self.settings, self.review)
        self.boarding = Boarding(book, targets, projects, roster, self.settings, self.review, works, self.radar)
        scratches = Scratches(
            self.store, targets, roster, self.creator, self.setups, self.sides, self.checks, self.supervisor
        )
        self.station = Station(train.Means(book, projects, works, scratches), self.boarding, self.supervisor)

    def _assemble_gates(self) -> None:
        book, targets, roster, projects, settings = self.book, self.targets, self.roster, self.projects, self.settings
        github = GitHub(lambda: targets.local.call(ReadEnvironment()))
        forges = Forges(projects, github)
        self.pulls = pulls = Pulls(book, targets, roster, self.works, forges, github)
        self.returns = returns = Returns(book, github, settings)
        self.starting = Starting(book, projects, settings, self.tasks, forges, github, pulls)
        self.merging = Merging(book, self.works, pulls, returns, github, self.boarding, self.station)
        self.reviews = Reviews(book, settings, self.tasks, github)
        self.poller = Poller(
            poller.Means(book, projects, roster, settings, forges, github, pulls, returns, self.reviews)
        )
        basics = book, targets, projects, roster, self.harnesses, settings
        self.gates = Gates(passage.Means(*basics, self.staging, self.works, self.checks, self.review, pulls, returns))

    async def start(self, serve_agent: Callable[[AgentCall], Awaitable[dict[str, Any]]]) -> None:
        """Each session reconciles itself with the host, and shows as unavailable until it has."""
        self.supervisor.start("owed writes", self.store.catch_up)
        await self.targets.load(serve_agent)
        await self.roster.load()
        self.targets.at_each_connection("catching up", self.roster.catch_up)
        self.targets.at_each_connection("cut rewinds", self.checkpoints.settle_interrupted)
        self.targets.start()
        self.supervisor.start("terminal sockets", self.sockets.run)
        await self._settle(self.roster.owners)
        await self.mira.settle_interrupted()
        await self.station.settle_interrupted()
        duties: dict[Kind, Duty] = {
            "check": Duty(self.checks.gather, self.checks.call_off),
            "watch": Duty(self.review.watch),
            "gate": Duty(self.gates.keep),
            "restore": Duty(self.gates.restore),
        }
        self.supervisor.start("duties", Duties(self.book, self.supervisor, duties).run)
        self.supervisor.start("GitHub poller", self.poller.run)
        self.supervisor.start("task runners", self.runners.run)
        self.supervisor.start("dispatcher", self.dispatcher.run)
        self.supervisor.start("scheduler", self.scheduler.run)
        self.supervisor.start("notifier", self.notifier.run)
        self.supervisor.start("radar", self.radar.run)
        self.supervisor.start("auto-sleep", self.sleeper.run)
        self.supervisor.start("protected paths", self.dispatching.flag_diffs)
        self.supervisor.start("auto-save", self.editing.save_when_due)
        self.supervisor.start("expiry", self.cleanup.run)

    async def _settle(self, actors: list[SessionActor]) -> None:
        """For sessions that nobody has looked after for a while."""
        await self.creator.undo_interrupted(actors)
        await self.removals.settle_interrupted(actors)
        self.recovery.settle_interrupted(actors)
        self.setups.follow_unfinished(actors)
