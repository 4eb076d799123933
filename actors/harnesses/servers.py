"""The MCP servers of one launch, as adapters are told of them.

Other users can read a command line. So whatever may be secret is in a variable, and only its name is here.
"""

from attrs import field, frozen

OWN_SERVER = "icode"


@frozen
class Program:
    name: str
    command: tuple[str, ...]
    variables: tuple[str, ...]  # those of the agent's environment that it needs


@frozen
class Remote:
    name: str
    url: str
    headers: dict[str, str] = field(factory=dict)  # the variable that holds each


Server = Program | Remote
