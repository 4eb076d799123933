"""The harnesses that are only a command: the person's shell, and any program from the settings."""

from collections.abc import Sequence

from actors.harnesses.adapter import Adapter, Launch

PROMPT = "{prompt}"

# The environment is already that of a login shell.
SHELL = Adapter("shell", "Shell", None, lambda _: [Launch(())], agent=False, takes_prompt=False)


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
    return tuple(word.replace(PROMPT, prompt or "") for word in words if prompt or PROMPT not in word)
