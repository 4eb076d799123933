"""The colours that a program can ask for or change with OSC 4, 10, 11 and 12.

A colour goes by the parameters that select it, such as "11" or "4;208".
"""

import re

_THEME = {"10": "rgb:d8d8/dada/e0e0", "11": "rgb:1515/1616/1a1a"}
_SPECIAL = ("10", "11", "12")  # foreground, background, cursor
_PALETTE = {str(index): f"4;{index}" for index in range(256)}
_SCALED = re.compile(r"rgb:([0-9a-f]{1,4})/([0-9a-f]{1,4})/([0-9a-f]{1,4})")
_HASH = re.compile(r"#(?:[0-9a-f]{3}){1,4}")

SETTING = ("4", *_SPECIAL)
RESETTING = ("104", "110", "111", "112")


def set_or_report(changed: dict[str, str], command: str, arguments: str) -> list[str]:
    """Apply each colour given, and return an answer for each "?" whose colour is known."""
    values = arguments.split(";")
    if command == "4":
        pairs = zip(values[::2], values[1::2], strict=False)
        requests = [(_PALETTE[index], value) for index, value in pairs if index in _PALETTE]
    else:
        requests = list(zip(_SPECIAL[_SPECIAL.index(command) :], values, strict=False))
    answers = []
    for name, value in requests:
        if colour := _parse(value.lower()):
            changed[name] = colour
        elif value == "?" and (current := changed.get(name) or _THEME.get(name)):
            answers.append(sequence(name, current))
    return answers


def reset(changed: dict[str, str], command: str, arguments: str) -> None:
    if command != "104":
        names = [command[1:]]
    else:
        names = [f"4;{index}" for index in (arguments.split(";") if arguments else _PALETTE)]
    for name in names:
        changed.pop(name, None)


def sequence(name: str, colour: str) -> str:
    """It both sets a colour and reports one."""
    return f"\x1b]{name};{colour}\x1b\\"


def _parse(value: str) -> str:
    if scaled := _SCALED.fullmatch(value):
        channels = [round(int(digits, 16) * 255 / (16 ** len(digits) - 1)) for digits in scaled.groups()]
    elif _HASH.fullmatch(value):
        size = len(value) // 3
        channels = [int((value[start : start + size] + "0")[:2], 16) for start in range(1, len(value), size)]
    else:
        return ""
    return "rgb:" + "/".join(f"{channel:02x}" * 2 for channel in channels)
