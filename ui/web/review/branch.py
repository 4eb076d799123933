"""The branch against its upstream and its base, and the merge or rebase that is under way."""

from functools import partial

from protocol.sessions import Session
from protocol.source_control import Operation, Status
from protocol.steps import Fetch, Proceed, Pull, Push, PutBack, Step, Update
from ui.web.components.actions import Action, Menu
from ui.web.components.basics import Box, Button, Handler, Region
from ui.web.review.live import Live
from ui.web.review.runner import Runner
from ui.words.basics import count
from ui.words.sessions import base_name, operation_title


def is_published(status: Status) -> bool:
    return bool(status.upstream and status.upstream.name.endswith(f"/{status.branch}"))


def next_step(status: Status) -> tuple[str, str, Step] | None:
    """The label, the meaning and the step of the one button."""
    if status.operation or not status.branch:
        return None
    if not (status.upstream and is_published(status)):
        return ("Publish", "Push this branch to the remote", Push()) if status.ahead_of_base else None
    ahead, behind, name = status.upstream.ahead, status.upstream.behind, status.upstream.name
    if ahead and behind:
        return f"Sync ↓{behind} ↑{ahead}", f"Pull from {name}, then push", Pull(sync=True)
    if behind:
        return f"Pull ↓{behind}", f"Pull {count(behind, 'commit')} from {name}", Pull()
    return (f"Push ↑{ahead}", f"Push {count(ahead, 'commit')} to {name}", Push()) if ahead else None


def steps_on_offer(status: Status, session: Session) -> dict[str, Step]:
    if operation := status.operation:
        skip = {} if operation.kind == "merge" else {"Skip this commit": Proceed("skip")}
        ends = {f"Continue the {operation.kind}": Proceed("continue"), f"Abort the {operation.kind}": Proceed("abort")}
        return {**ends, **skip, "Undo the last discard": PutBack()}
    remote: dict[str, Step] = {"Pull": Pull(), "Push": Push(), "Sync": Pull(sync=True)}
    base = base_name(session)
    updates = {
        f"Update from {base}": Update(),
        f"Merge {base} in": Update("merge"),
        f"Rebase onto {base}": Update("rebase"),
    }
    return {
        **(remote if is_published(status) else {"Publish the branch": Push()}),
        "Fetch": Fetch(),
        **(updates if session.base_branch else {}),
        "Undo the last discard": PutBack(),
    }


class BranchTools(Box):
    def __init__(self, live: Live, runner: Runner) -> None:
        super().__init__("line branch-tools")
        self._live, self._runner = live, runner
        with self:
            self._button = Region()
            self._menu = Menu("Git", "branch")

    def refresh(self) -> None:
        self._button.show(next_step(self._live.status) if self._live.status else None, self._build)
        self._menu.show(self.actions())

    def actions(self) -> list[Action]:
        steps = steps_on_offer(self._live.status, self._live.session) if self._live.status else {}
        return [Action(label, f"Git: {label}", partial(self._runner.take, step)) for label, step in steps.items()]

    def _build(self, offer: tuple[str, str, Step] | None) -> None:
        if offer:
            Button(offer[0], partial(self._runner.take, offer[2])).set(title=offer[1])


class OperationBanner(Region):
    def __init__(self, live: Live, runner: Runner, show_conflicts: Handler) -> None:
        super().__init__("banners")
        self._live, self._runner, self._show_conflicts = live, runner, show_conflicts

    def refresh(self) -> None:
        status = self._live.status
        self.show((status.operation, len(status.conflicts)) if status else (None, 0), lambda it: self._build(*it))

    def _build(self, operation: Operation | None, conflicts: int) -> None:
        if not operation:
            return
        with Box("banner warning", role="status"):
            Box("grow", operation_title(operation))
            if conflicts:
                Button(count(conflicts, "conflict"), self._show_conflicts)
            else:
                Button("Continue", partial(self._runner.take, Proceed("continue")), "primary")
            Button("Abort", partial(self._runner.take, Proceed("abort")))
