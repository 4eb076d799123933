"""What the palette offers about tasks, wherever the person is."""

from functools import partial

from protocol.pages import BOARD, INBOX, LANDINGS, SHELF_ADDRESSES, task_address
from protocol.queue import PauseQueue, ResumeQueue
from protocol.tasks import ArchiveFinished, ListTasks, RestoreTasks, Selection, Shelf
from ui.web import commands
from ui.web.commands import Command, on_key, rank
from ui.web.components.basics import Toast
from ui.web.core_link import CoreLink
from ui.web.window import Window
from ui.web.wording.tasks import harness_title
from ui.web.workflow.forms import new_planned_task, quick_start
from ui.web.workflow.land import choose_landing
from ui.words.basics import count
from ui.words.tasks import task_look

MOST_FOUND: dict[Shelf, int] = {"open": 15, "history": 8, "archived": 5}
WHERE: dict[Shelf, str] = {"open": "open", "history": "finished", "archived": "archived"}


def task_commands(window: Window) -> list[Command]:
    core, queue = window.core, window.core.overview.queue
    return [
        on_key(commands.QUICK_START, partial(quick_start, window)),
        on_key(commands.NEW_PLANNED_TASK, partial(new_planned_task, window)),
        Command("Land finished work", partial(choose_landing, window)),
        Command("Go to the board", partial(window.go, BOARD)),
        Command("Go to the inbox", partial(window.go, INBOX)),
        Command("Go to the landings", partial(window.go, LANDINGS)),
        Command("Go to the task history", partial(window.go, SHELF_ADDRESSES["history"])),
        Command("Go to the archived tasks", partial(window.go, SHELF_ADDRESSES["archived"])),
        Command("Resume the queue" if queue.paused else "Pause the queue", partial(toggle_pause, core)),
        *(
            Command(f"Resume {harness_title(limit.harness)}", partial(core.call, ResumeQueue(limit.harness)), "Limited")
            for limit in queue.limits
        ),
        Command("Archive all finished tasks", partial(archive_finished, core)),
    ]


async def find_tasks(window: Window, text: str) -> list[Command]:
    """The best matches on each shelf, and a way to the rest. With no text, the first open ones."""
    found, rest = [], []
    for shelf in list(MOST_FOUND)[: None if text.strip() else 1]:
        selection = Selection(shelf, search=text, limit=MOST_FOUND[shelf], best_first=True)
        page = await window.core.call(ListTasks(selection))
        for task in page.tasks:
            project = window.core.project(task.project)
            state = "Archived" if task.archived else task_look(task).word
            hint = f"{project.label if project else ''} · Task · {state}"
            found.append(Command(task.title, partial(window.go, task_address(task.id)), hint))
        if page.total > len(page.tasks):
            title = f"Show all {page.total:,} {WHERE[shelf]} tasks" + (f" that match “{text}”" if text.strip() else "")
            rest.append(Command(title, partial(_list_matches, window, shelf, text)))
    return sorted(found, key=lambda command: rank(command, text)) + rest


def _list_matches(window: Window, shelf: Shelf, text: str) -> None:
    window.search = text
    window.go(SHELF_ADDRESSES[shelf])


async def toggle_pause(core: CoreLink) -> None:
    await core.call(ResumeQueue() if core.overview.queue.paused else PauseQueue())


async def archive_finished(core: CoreLink) -> None:
    if ids := await core.call(ArchiveFinished()):
        Toast(f"Archived {count(len(ids), 'task')}.", undo=partial(core.call, RestoreTasks(ids)))
    else:
        Toast("No task is finished.")
