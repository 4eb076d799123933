"""What the palette offers and the keys run."""

from collections.abc import Callable, Sequence

from attrs import frozen

PALETTE, NEXT_NEED, NEW_SESSION, ADD_PROJECT, HELP = "mod+k", "j", "n", "a", "?"
NEW_TASK, TASKS, SEARCH, INSTRUCTION, REJECT, NOTIFICATIONS = "q", "g", "/", "i", "x", "b"
TERMINAL, WORK_LIST, CHANGES, CHECKPOINTS, MESSAGE, COMMIT = "t", "w", "d", "h", "m", "c"
HISTORY, NEXT_CHANGE, PREVIOUS_CHANGE, VIEWED = "l", "]", "[", "v"
QUICK_START, NEW_PLANNED_TASK = "p", "o"
MIRA, UNDO = "mod+g", "z"
QUICK_OPEN, FILES, SEARCH_FILES, SAVE = "mod+p", "e", "f", "mod+s"

# `mod` is Ctrl, or Cmd on a Mac.
SHORTCUTS = {
    PALETTE: "Search or run a command",
    MIRA: "Talk to Mira",
    NEXT_NEED: "Jump to the next need",
    NEW_TASK: "New task",
    QUICK_START: "Quick start: plan a task now",
    NEW_PLANNED_TASK: "New planned task",
    NEW_SESSION: "New session",
    ADD_PROJECT: "Add project",
    TASKS: "Go to Tasks",
    NOTIFICATIONS: "Show the notifications",
    SEARCH: "Search the tasks",
    INSTRUCTION: "Go to the instruction",
    TERMINAL: "Go to the terminal",
    WORK_LIST: "Go to the work list",
    CHANGES: "Go to the changes",
    NEXT_CHANGE: "Next change",
    PREVIOUS_CHANGE: "Previous change",
    VIEWED: "Mark the file as viewed, and open the next",
    FILES: "Go to the files",
    QUICK_OPEN: "Open a file by name",
    SEARCH_FILES: "Search in the files",
    SAVE: "Save the file",
    HISTORY: "Go to the history",
    CHECKPOINTS: "Go to the checkpoints",
    MESSAGE: "Write a message to the agent",
    COMMIT: "Write a commit message",
    REJECT: "Reject the work",
    UNDO: "Undo, while it is offered",
    HELP: "Show the keys",
}
# Those that lead to a field.
BEFORE_TYPING = (
    *(PALETTE, QUICK_OPEN, MIRA, NEW_TASK, NEW_PLANNED_TASK, NEW_SESSION, ADD_PROJECT, REJECT),
    *(SEARCH, SEARCH_FILES, MESSAGE, COMMIT),
)


@frozen
class Command:
    """A view's titles name no task or session: whoever types that name wants to go there, and would run the command.

    The palette finds the view's buttons by itself, and puts them last.
    """

    title: str
    run: Callable[[], object]
    hint: str = ""
    shortcut: str | None = None


def on_key(shortcut: str, run: Callable[[], object]) -> Command:
    return Command(SHORTCUTS[shortcut], run, shortcut.upper().replace("MOD", "Ctrl/⌘"), shortcut)


def search(commands: Sequence[Command], text: str) -> list[Command]:
    """Those that hold every word, the best first."""
    words = text.casefold().split()
    found = [command for command in commands if all(w in f"{command.title} {command.hint}".casefold() for w in words)]
    return sorted(found, key=lambda command: rank(command, text))


def rank(command: Command, text: str) -> tuple[bool, ...]:
    """First the title that is the text, then those that begin with it, then those that hold it."""
    phrase, title = " ".join(text.casefold().split()), command.title.casefold()
    return title != phrase, not title.startswith(phrase), phrase not in title
