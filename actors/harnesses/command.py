"""The harnesses that are only a command: the person's shell, a recipe's commands, and any program from the settings."""

import shlex
from collections.abc import Sequence

from attrs import evolve

from actors.harnesses.adapter import Adapter, Launch
from protocol.errors import IcodeError
from protocol.machine import Environment

PROMPT = "{prompt}"

# The environment is already that of a login shell.
SHELL = Adapter("shell", "Shell", None, lambda _: [Launch(())], agent=False, takes_prompt=False)


# Shows each argument, then runs it in the shell $0. One that fails ends the run with its exit code.
_IN_ORDER = r"""for line do printf '\033[2m$ %s\033[0m\n' "$line"; "$0" -c "$line" || exit; done"""


def in_order(login: Environment, lines: Sequence[str]) -> Adapter:
    if not login.windows:
        return evolve(SHELL, program="/bin/sh", launches=lambda _: [Launch(("-c", _IN_ORDER, login.shell, *lines))])
    if not login.git_bash:
        remedy = "Install Git for Windows, and run `icode harness list --refresh`."
        raise IcodeError("HARNESS_MISSING", "A project's commands run in Git's bash, and this git has none.", remedy)
    # In a variable, since that bash does not split its command line as Windows does.
    launch = Launch(("-c", 'eval "$ICODE_COMMANDS"'), {"ICODE_COMMANDS": f"set -- {shlex.join(lines)}; {_IN_ORDER}"})
    return evolve(SHELL, program=login.git_bash, launches=lambda _: [launch])


def wsl_shell(distro: str) -> Adapter:
    """For a checkout on Windows. wsl.exe begins in the same folder."""
    launches = [Launch(("-d", distro))]
    return evolve(SHELL, name=f"wsl:{distro}", title=f"WSL: {distro}", program="wsl.exe", launches=lambda _: launches)


def from_command(name: str, command: Sequence[str]) -> Adapter:
    program, *words = command
    return Adapter(
        name,
        name,
        program,
        lambda context: [Launch(with_prompt(words, context.prompt))],
        takes_prompt=any(PROMPT in word for word in words),
    )


def with_prompt(words: Sequence[str], prompt: str | None) -> tuple[str, ...]:
    """A space keeps a prompt that begins with a dash, as a list does, from being taken for an option."""
    if not prompt:
        return tuple(word for word in words if PROMPT not in word)
    alone = f" {prompt}" if prompt.startswith("-") else prompt
    return tuple(alone if word == PROMPT else word.replace(PROMPT, prompt) for word in words)
