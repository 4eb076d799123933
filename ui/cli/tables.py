"""The tables that more than one command prints."""

from collections.abc import Iterable

from protocol.harnesses import HarnessInfo
from protocol.projects import Project
from protocol.sessions import Session
from ui.cli import output
from ui.cli.wording import looked, session_state
from ui.words.sessions import HARNESS_COLUMNS, harness_cells


def session_table(sessions: Iterable[Session], projects: Iterable[Project]) -> None:
    names = {project.id: project.name for project in projects}

    def row(session: Session) -> list[output.Text]:
        harness = (
            output.Coloured(f"{session.harness} △ bypass", "red") if session.bypass_permissions else session.harness
        )
        return [session.id, session_state(session), harness, names.get(session.project, session.project), session.title]

    output.table(
        ["Session", "State", "Harness", "Project", "Title"],
        map(row, sessions),
        empty="No sessions. Start one with `icode session new PROJECT`.",
    )


def harness_table(harnesses: Iterable[HarnessInfo]) -> None:
    rows = map(harness_cells, harnesses)
    output.table(HARNESS_COLUMNS, [[name, looked(look), details] for name, look, details in rows])
