"""What each control means: a control is parsed into a call on the screen."""

import re
from collections.abc import Callable
from functools import partial

from hostd.screen import colours, modes, queries
from hostd.screen.charsets import ASCII, SLOTS, TRANSLATIONS
from hostd.screen.effects import Reply, Status
from hostd.screen.screen import Screen
from hostd.screen.tokenizer import EMBEDDED_CONTROL, MAX_SEQUENCE, parameter_groups

Command = Callable[[], object]

_MAX_LABEL = 4096  # of a title or a link

_CSI = re.compile(r"\x1b\[([<-?]?)([0-9;:]*)([ -/]*[@-~])")
_OSC = re.compile(r"\x1b\](?>0*([0-9]+))(?:;([^\x18\x1a]*))?")
_SETTING_QUERY = re.compile(r"\x1bP[0-9;:]*\$q([^\x18\x1a]*)")
_DESIGNATION = re.compile(r"\x1b([()*+\-.])([0-~])")
_SLOT_OF = {symbol: slot for slot, symbol in enumerate(SLOTS)} | {"-": 1, ".": 2}
_IGNORED_IN_OSC = re.compile(r"[\x00-\x17\x19\x1c-\x1f]")

_SIMPLE: dict[str, Callable[[Screen], object]] = {
    "\b": Screen.backspace,
    "\t": Screen.tab,
    "\n": Screen.linefeed,
    "\v": Screen.linefeed,
    "\f": Screen.linefeed,
    "\r": Screen.carriage_return,
    "\r\n": Screen.new_line,
    "\x0e": lambda screen: screen.charsets.shift(1),
    "\x0f": lambda screen: screen.charsets.shift(0),
    "\x1b7": Screen.save_cursor,
    "\x1b8": Screen.restore_cursor,
    "\x1b=": lambda screen: screen.switch_private_modes(modes.KEYPAD, on=True),
    "\x1b>": lambda screen: screen.switch_private_modes(modes.KEYPAD, on=False),
    "\x1bD": Screen.index,
    "\x1bE": Screen.next_line,
    "\x1bH": Screen.set_tab_stop,
    "\x1bM": Screen.reverse_index,
    "\x1bc": Screen.reset,
    "\x1bn": lambda screen: screen.charsets.shift(2),
    "\x1bo": lambda screen: screen.charsets.shift(3),
    "\x1b|": lambda screen: screen.charsets.shift(3),
    "\x1b}": lambda screen: screen.charsets.shift(2),
    "\x1b~": lambda screen: screen.charsets.shift(1),
    "\x1b#8": Screen.alignment_display,
    "\x1b%@": lambda screen: screen.charsets.select_ascii(),
    "\x1b%G": lambda screen: screen.charsets.select_ascii(),
}

# By prefix, intermediates and final character: the method, and how many parameters it takes (None for all).
_CSI_COMMANDS: dict[str, tuple[Callable[..., object], int | None]] = {
    "@": (Screen.insert_characters, 1),
    "A": (Screen.cursor_up, 1),
    "B": (Screen.cursor_down, 1),
    "C": (Screen.cursor_forward, 1),
    "D": (Screen.cursor_back, 1),
    "E": (Screen.cursor_down1, 1),
    "F": (Screen.cursor_up1, 1),
    "G": (Screen.cursor_to_column, 1),
    "H": (Screen.cursor_position, 2),
    "I": (Screen.tab, 1),
    "J": (Screen.erase_in_display, 1),
    "K": (Screen.erase_in_line, 1),
    "L": (Screen.insert_lines, 1),
    "M": (Screen.delete_lines, 1),
    "P": (Screen.delete_characters, 1),
    "S": (Screen.scroll_up, 1),
    "T": (Screen.scroll_down, 1),
    "X": (Screen.erase_characters, 1),
    "Z": (Screen.tab_back, 1),
    "`": (Screen.cursor_to_column, 1),
    "a": (Screen.cursor_forward, 1),
    "b": (Screen.repeat, 1),
    "d": (Screen.cursor_to_line, 1),
    "e": (Screen.cursor_down_past_margin, 1),
    "f": (Screen.cursor_position, 2),
    "g": (Screen.clear_tab_stop, 1),
    "h": (partial(Screen.switch_ansi_modes, on=True), None),
    "l": (partial(Screen.switch_ansi_modes, on=False), None),
    "r": (Screen.set_margins, 2),
    "s": (Screen.save_cursor, 0),
    "u": (Screen.restore_cursor, 0),
    "?J": (Screen.erase_in_display, 1),
    "?K": (Screen.erase_in_line, 1),
    "?h": (partial(Screen.switch_private_modes, on=True), None),
    "?l": (partial(Screen.switch_private_modes, on=False), None),
    " @": (partial(Screen.shift_columns, right=False, at_cursor=False), 1),
    " A": (partial(Screen.shift_columns, right=True, at_cursor=False), 1),
    " q": (Screen.set_cursor_style, 1),
    "!p": (Screen.soft_reset, 0),
    "'}": (partial(Screen.shift_columns, right=True, at_cursor=True), 1),
    "'~": (partial(Screen.shift_columns, right=False, at_cursor=True), 1),
}

_CSI_QUERIES = {
    "c": queries.primary_attributes,
    ">c": queries.secondary_attributes,
    "n": queries.device_status,
    "?n": queries.private_device_status,
    "$p": queries.ansi_mode,
    "?$p": queries.private_mode,
}


def link_of(arguments: str) -> str:
    """What a pen keeps of OSC 8's "parameters;address"."""
    return arguments if arguments.partition(";")[2] and len(arguments) <= _MAX_LABEL else ""


def _ignore() -> None:
    pass


class Controls:
    def __init__(self, screen: Screen, run: Callable[[str], object]) -> None:
        self._screen = screen
        self._run = run
        self._effects: list[Reply | Status] = []

    def take_effects(self) -> list[Reply | Status]:
        effects, self._effects = self._effects, []
        return effects

    def compile(self, control: str) -> Command:
        if control in _SIMPLE:
            return partial(_SIMPLE[control], self._screen)
        if not 1 < len(control) <= MAX_SEQUENCE:
            return _ignore
        if csi := _CSI.fullmatch(control):
            return self._compile_csi(csi[1] + csi[3], csi[2])
        if control.startswith("\x1b]"):
            osc = _OSC.fullmatch("\x1b" + _IGNORED_IN_OSC.sub("", control[1:]))
            return partial(self._run_osc, osc[1], osc[2] or "") if osc else _ignore
        if query := _SETTING_QUERY.fullmatch(control):
            return lambda: self._reply(queries.setting(self._screen, query[1]))
        if designation := _DESIGNATION.fullmatch(control):
            slot, charset = _SLOT_OF[designation[1]], designation[2] if designation[2] in TRANSLATIONS else ASCII
            return lambda: self._screen.charsets.designate(slot, charset)
        if control[1] not in "PX^_" and (embedded := EMBEDDED_CONTROL.findall(control)):
            return partial(self._run, "".join(embedded) + EMBEDDED_CONTROL.sub("", control))
        return _ignore

    def _compile_csi(self, name: str, parameters: str) -> Command:
        if name == "m" and len(parameters) <= _MAX_LABEL:
            return partial(self._screen.restyle, parameters)
        numbers = [group[0] for group in parameter_groups(parameters)]
        if name in _CSI_COMMANDS:
            method, count = _CSI_COMMANDS[name]
            return partial(method, self._screen, *numbers[:count])
        if name in _CSI_QUERIES:
            return lambda: self._reply(_CSI_QUERIES[name](self._screen, numbers[0]))
        return _ignore

    def _run_osc(self, command: str, arguments: str) -> None:
        screen = self._screen
        if command in ("0", "2"):
            screen.set_title(arguments[:_MAX_LABEL])
        elif command == "8" and ";" in arguments:
            screen.pen = screen.pen._replace(link=link_of(arguments))
        elif command in colours.SETTING:
            for answer in colours.set_or_report(screen.colours, command, arguments):
                self._reply(answer)
        elif command in colours.RESETTING:
            colours.reset(screen.colours, command, arguments)
        elif command == "7501" and arguments == "?":
            self._reply(queries.STATUS_SUPPORT)
        elif command == "7501":
            self._effects.append(Status(arguments))

    def _reply(self, answer: str) -> None:
        if answer:
            self._effects.append(Reply(answer.encode()))
