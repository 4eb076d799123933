"""The demo's agent, which is offered there alone. It takes Claude Code's options, and reports as that does."""

from attrs import evolve

from actors.harnesses.claude import CLAUDE
from protocol.supervisors import SCRIPTED

PROGRAM = "scripted-agent"

SCRIPTED_AGENT = evolve(
    CLAUDE,
    name=SCRIPTED,
    title="Scripted agent",
    program=PROGRAM,
    trust=None,
    install=None,
    restores_prompt=False,
    home_variables=(),
)
