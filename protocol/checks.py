"""How a project's check stands. It is apart from the rest of the evidence, so that `icode needs` imports little."""

from typing import Literal

CheckState = Literal["none", "running", "passed", "failed", "stale"]
