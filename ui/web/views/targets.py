"""Settings: the targets, their links and their slots."""

from functools import partial

from protocol.errors import IcodeError
from protocol.targets import ConnectTarget, ListTargets, SetTargetSlots, TargetInfo
from ui.web.commands import Command
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Region, Toast, failure
from ui.web.components.forms import Field, Values, labelled
from ui.web.components.modal import FormDialog
from ui.web.components.rows import Row, Rows
from ui.web.dialogs.target_choice import TargetChoice
from ui.web.spans import Span, dotted, with_code
from ui.web.window import Window
from ui.web.wording.general import span_of
from ui.words.basics import count
from ui.words.targets import LOOKS

ABOUT = "A project can live in a WSL distro, or on a machine that your own ssh reaches without asking anything."
INSTALLS = "iCode installs itself in your home folder there. It needs Python 3.11 and git, and opens no port."


class TargetsSection(Box):
    def __init__(self, window: Window) -> None:
        super().__init__("section")
        self._window = window
        self._core = window.core
        self._read_at: object = None
        with self:
            with Box("line"):
                Box("dim grow", ABOUT)
                Button("Add target", self._ask_for_target)
            self._failure = Region("failures")
            self._rows = Rows("Targets", "leftovers wrapping-rows")

    def refresh(self) -> None:
        overview = self._core.overview
        moment = self._core.state, self._window.attended, overview.cut_off, len(overview.projects)
        if moment != self._read_at and self._core.state == "connected":
            self.start_instead(self._read)
        self._read_at = moment

    def commands(self) -> list[Command]:
        return [Command("Add target", self._ask_for_target)]

    async def _read(self) -> None:
        try:
            self._rows.show([self._row(target) for target in await self._core.call(ListTargets())])
            self._failure.show(None, failure)
        except IcodeError as error:
            self._failure.show(error, failure)

    def _row(self, target: TargetInfo) -> Row:
        facts = [
            count(target.projects, "project") if target.projects else "",
            count(target.slots, "slot") if target.slots else "",
        ]
        actions = [Action("Slots", f"Slots of {target.name}", partial(self._ask_for_slots, target))]
        if target.state != "connected":
            actions.insert(0, Action("Connect", f"Connect {target.name}", partial(self._connect, target.name)))
        state = dotted([span_of(LOOKS[target.state]), *(Span(fact, "dim") for fact in facts if fact)])
        state += with_code(f" · {target.detail}", "dim") if target.detail else []
        return Row(target.name, [[Span(target.name, "strong")], state], actions=actions, hint=target.folder)

    async def _connect(self, name: str) -> None:
        try:
            await self._core.subscribe(ConnectTarget(name), self._tell)
        finally:
            self.start_instead(self._read)

    def _tell(self, step: TargetInfo) -> None:
        with self.client:
            done = step.state == "connected"
            Toast(f"{step.name} is connected." if done else f"{step.name}: {step.detail}…", lasting=not done)

    def _ask_for_target(self) -> None:
        async def add(values: Values) -> None:
            await choice.connect(values["target"])
            self.start_instead(self._read)

        with FormDialog("Add target", add).body("Connect"):
            choice = TargetChoice(self._core).focused()
            Box("dim", INSTALLS, tag="p")

    def _ask_for_slots(self, target: TargetInfo) -> None:
        async def save(values: Values) -> None:
            await self._core.call(SetTargetSlots(target.name, values["slots"].strip()))
            self.start_instead(self._read)

        with FormDialog(f"Slots of {target.name}", save).body("Save"), labelled("Tasks that work there at once"):
            Field("slots", initial=str(target.slots or ""), placeholder="No limit of its own", autofocus=True)
