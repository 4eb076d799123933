"""What concerns the whole workbench, above every view: the core, the terminal host, and interrupted sessions."""

from contextlib import suppress
from functools import partial

from protocol.attention import HungHost
from protocol.errors import IcodeError
from protocol.pages import session_address
from protocol.sessions import Failure, WakeAll
from protocol.system import RestartHost
from protocol.targets import ConnectTarget, TargetInfo
from ui.web.commands import Command
from ui.web.components.basics import Box, Button, Region, Sentence, Toast
from ui.web.components.modal import confirm
from ui.web.core_link import CoreLink, State
from ui.words.basics import count
from ui.words.targets import cut_off

DEMO = "Demo: scripted agents, made-up history. Nothing is kept."


class Banners(Box):
    def __init__(self, core: CoreLink) -> None:
        super().__init__("banners", role="status")
        self._core = core
        self._dismissed: set[tuple[str, int]] = set()
        self._not_resumed: list[Failure] = []
        with self:
            if core.is_demo:
                Box("banner demo", DEMO)
            self._of_core = Region()
            self._of_host = Region()
            self._of_targets = Region()
            with Box("banner") as self._of_interrupted:  # not a Region: its button stays busy as the count falls
                self._how_many = Box("grow")
                Button("Resume all", self._resume, "primary")
                Button("Dismiss interrupted sessions", self._dismiss, icon="close")
            self._of_failures = Region()

    @property
    def _interrupted(self) -> set[tuple[str, int]]:
        return {(each.id, each.incarnation) for each in self._core.overview.sessions if each.interrupted}

    def refresh(self) -> None:
        core, interrupted = self._core, self._interrupted
        connected, hung = core.state == "connected", core.overview.hung_host
        self._of_core.show((core.state, core.failure, core.overview.warnings), lambda shown: self._core_banner(*shown))
        self._of_host.show(hung if connected else None, self._host_banner)
        self._of_targets.show(core.overview.cut_off if connected else [], self._target_banners)
        self._of_interrupted.set_visibility(connected and not hung and not interrupted <= self._dismissed)
        verb = "was" if len(interrupted) == 1 else "were"
        self._how_many.set_text(
            f"{count(len(interrupted), 'session')} {verb} interrupted when the terminal host or the machine "
            "stopped. Worktrees and last screens are kept."
        )
        at_rest = {session.id for session in core.overview.sessions if session.state != "live"}
        self._not_resumed = [failure for failure in self._not_resumed if failure.session in at_rest]
        self._of_failures.show(self._not_resumed, self._failure_banners)

    def commands(self) -> list[Command]:
        if self._core.state != "connected":
            return [Command("Start the core", self._core.start_core)]
        found = [Command("Resume all interrupted sessions", self._resume)] if self._interrupted else []
        if self._core.overview.hung_host:
            found.append(Command("Restart the terminal host", self._restart_host))
        cut = self._core.overview.cut_off
        return found + [Command(f"Connect {each.name}", partial(self._connect, each.name)) for each in cut]

    def _core_banner(self, state: State, failure: IcodeError | None, warnings: list[str]) -> None:
        if state == "connected":
            for warning in warnings:
                with Box("banner warning"):
                    Sentence("grow", warning)
            return
        with Box("banner"):
            if state == "reconnecting":
                Box("grow", "Reconnecting to iCode's core. Agents keep running; their states may be out of date.")
            elif state == "stopped":
                Box("grow", "iCode's core is stopped, so the states below may be out of date.")
                Button("Start", self._core.start_core)
            else:
                Sentence("grow", f"iCode's core could not start. {failure}")
                Button("Try again", self._core.start_core)

    def _host_banner(self, hung: HungHost | None) -> None:
        if hung:
            with Box("banner warning"):
                Sentence("grow", f"{hung.problem} Its sessions may still be running, and iCode keeps trying.")
                Button("Restart the host", self._restart_host)

    def _target_banners(self, targets: list[TargetInfo]) -> None:
        for target in targets:
            with Box("banner" if target.state == "connecting" else "banner warning"):
                if target.state == "unreachable":  # it mends itself, and its cause changes with each try
                    with Box("grow"):
                        Box("", f"{target.name} does not answer. Its agents may still be running. ", tag="span")
                        Box("button link", "Why", tag="a", href="/settings/targets", title=cut_off(target))
                else:
                    Sentence("grow", cut_off(target))
                if target.state != "connecting":
                    Button("Connect now", partial(self._connect, target.name)).set(
                        aria_label=f"Connect now: {target.name}"
                    )

    async def _connect(self, target: str) -> None:
        with suppress(IcodeError):  # its banner says how it goes
            await self._core.subscribe(ConnectTarget(target), lambda _: None)

    def _failure_banners(self, failures: list[Failure]) -> None:
        for failure in failures:
            title = session.title if (session := self._core.session(failure.session)) else failure.session
            with Box("banner bad"):
                Sentence("grow", f"“{title}” was not resumed. {failure.message}")
                Box("button", "Open", tag="a", href=session_address(failure.session), aria_label=f"Open {title}")
                Button(f"Dismiss: {title} was not resumed", partial(self._dismiss_failure, failure), icon="close")

    def _restart_host(self) -> None:
        if hung := self._core.overview.hung_host:
            restart = partial(self._core.call, RestartHost(confirmed=True, target=hung.target))
            confirm("Restart the terminal host?", hung.cost, "Restart the host", restart)

    async def _resume(self) -> None:
        result = await self._core.call(WakeAll(only_interrupted=True))
        self._not_resumed = result.failed
        self.refresh()
        if result.woken:
            Toast(f"Resumed {count(len(result.woken), 'session')}.")

    def _dismiss(self) -> None:
        self._dismissed = self._interrupted
        self.refresh()

    def _dismiss_failure(self, failure: Failure) -> None:
        self._not_resumed = [each for each in self._not_resumed if each != failure]
        self.refresh()
