"""The addresses of the control room's pages. Notifications and Mira's actions hold them too."""

from protocol.needs import Need
from protocol.tasks import Shelf

SHELF_ADDRESSES: dict[Shelf, str] = {"open": "/tasks", "history": "/tasks/history", "archived": "/tasks/archived"}
BOARD, INBOX, LANDINGS = "/tasks/board", "/tasks/inbox", "/tasks/landings"


def project_address(project: str, part: str = "settings") -> str:
    return f"/projects/{project}/{part}"


def session_address(session: str) -> str:
    return f"/sessions/{session}"


def task_address(task: str) -> str:
    return f"/tasks/{task}"


def need_address(need: Need) -> str:
    if need.kind == "landing":
        return LANDINGS
    if need.task:
        return task_address(need.task)
    return session_address(need.session) if need.session else "/tasks"
