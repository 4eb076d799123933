"""Which agents a target can run."""

from typing import Literal

from attrs import frozen

from protocol.messages import Request
from protocol.targets import LOCAL


@frozen
class HarnessInfo:
    name: str
    title: str
    status: Literal["available", "missing", "failed"]  # `failed`: the probe gave no answer, so try again
    version: str | None
    path: str | None
    problem: str | None
    install: str | None  # the command that installs it
    agent: bool  # false for the person's own shell
    takes_prompt: bool
    takes_model: bool
    default: bool  # NewSession picks it when no harness is named


@frozen
class ListHarnesses(Request[list[HarnessInfo]]):
    target: str = LOCAL
    refresh: bool = False  # read the login environment and probe again
