"""The numbers in docs/limits.md are the code's."""

import re
from pkgutil import resolve_name

from tests.support.requirements import PROJECT

UNITS = {"": 1, " KiB": 2**10, " MiB": 2**20, " GiB": 2**30}
# By the start of a row, its constants in order. One without a module is in that of the one before.
CONSTANTS = {
    "A request": "protocol.framing:MAX_FRAME",
    "Any name,": "actors.core.bounds:MAX_NAME",
    "Requests under": "protocol.server:MAX_REQUESTS",
    "One git": "hostd.checkout.git:SECONDS HOOK_SECONDS",
    "A project's name": "actors.projects.rules:MAX_NAME",
    "Base folders": "actors.projects.bases:MAX_BASES",
    "Unmanaged repositories:": "actors.projects.bases:MAX_UNMANAGED hostd.checkout.scanning:MAX_REPOSITORIES",
    "The first": "hostd.checkout.initialisation:MAX_FIRST_FILES MAX_FIRST_BYTES",
    "`config.toml`, `.icode.toml`": "hostd.machine.config_files:MAX_BYTES actors.settings.toml:MAX_VALUES",
    "A recipe's": "actors.projects.recipe:MAX_COMMAND",
    "Patterns to": "actors.projects.recipe:MAX_PATTERNS MAX_LINE hostd.checkout.patterns:MAX_STARS",
    "What is": "hostd.checkout.copying:MAX_FILES MAX_MIB",
    "A project's MCP": "actors.projects.mcp_rules:MAX_SERVERS MAX_BYTES protocol.mcp_servers:MAX_IMPORT_BYTES",
    "The title": "actors.sessions.lifecycle:MAX_TITLE",
    "A new": "hostd.checkout.refs:MAX_BRANCH_BYTES actors.checkouts.creation:MAX_MODEL "
    "actors.projects.service:MAX_BASE",
    "A prompt,": "protocol.sessions:MAX_PROMPT_BYTES",
    "Messages that": "actors.sessions.delivery:MAX_OPEN",
    "A waiting": "actors.attention.overview:MAX_SHOWN",
    "An agent's": "actors.harnesses.activity:MAX_DETAIL MAX_OUTCOME",
    "A hook's": "hostd.hook:MAX_BYTES",
    "A call": "hostd.bridge:MAX_BYTES",
    "Extra shells": "actors.checkouts.sides:MAX_SHELLS",
    "A terminal's": "protocol.terminal:MAX_COLUMNS MAX_ROWS",
    "Scrollback": "hostd.screen.scrollback:MAX_LINES",
    "Input that": "hostd.terminal.terminal:MAX_INPUT",
    "A pasted": "protocol.images:MAX_IMAGE",
    "A checkout's": "hostd.checkout.checkpoints.retention:MAX_CHECKPOINTS MAX_AGE.days MAX_BYTES",
    "One file": "hostd.checkout.checkpoints.retention:MAX_FILE_BYTES MAX_NEW_BYTES",
    "Untracked files": "hostd.checkout.checkpoints.retention:MAX_UNTRACKED",
    "Removed checkouts,": "protocol.removal:KEPT_DAYS",
    "Slots": "actors.settings.rules:MAX_SLOTS",
    "A task's": "protocol.tasks:MAX_RIVALS MAX_PROJECTS MAX_PREDECESSORS",
    "One agent's": "actors.tasks.table:MAX_PROPOSALS",
    "Words of": "actors.tasks.listing:MAX_WORDS",
    "A page": "protocol.tasks:MAX_PAGE protocol.source_control:MAX_PAGE protocol.schedules:MAX_RUNS "
    "actors.store.events:MAX_LISTED",
    "Needs; notifications": "protocol.needs:MAX_NEEDS protocol.notifications:MAX_NOTIFICATIONS",
    "Schedules": "actors.schedules.service:MAX_SCHEDULES",
    "Tasks and": "protocol.landing:MAX_CARS",
    "The wait": "actors.gates.reviewing:MAX_CI_HOURS",
    "Pull requests": "actors.github.gh:MAX_PULLS",
    "The dashboard's": "protocol.metrics:MAX_DAYS",
    "Files in": "protocol.changes:MAX_FILES protocol.files:MAX_ENTRIES",
    "A file whose": "protocol.changes:MAX_FILE_BYTES",
    "A file in a": "protocol.changes:MAX_READ_BYTES",
    "A file in the": "protocol.editor:MAX_TEXT ui.web.files.previews:MAX_MARKDOWN",
    "Tabs of": "actors.files.desk:MAX_TABS",
    "Open folders": "protocol.files:MAX_WATCHED",
    "A search": "protocol.files:MAX_QUERY",
    "Lines found": "protocol.files:MAX_HITS",
    "A commit's": "protocol.source_control:MAX_MESSAGE_BYTES",
    "A session's": "protocol.notes:MAX_NOTES MAX_ALL_CHARACTERS MAX_NOTE_CHARACTERS MAX_NOTE_LINES",
    "The radar's": "protocol.radar:MAX_ENTRIES MAX_FILES",
    "Your message": "protocol.mira:MAX_MESSAGE",
    "Preferences; one": "protocol.mira:MAX_PREFERENCES MAX_PREFERENCE",
    "One answer": "actors.mira.plans:MAX_ANSWER MAX_READS MAX_WRITES",
}


def in_the_code(constants):
    module = None
    for each in constants.split():
        named, _, name = each.rpartition(":")
        module = named or module
        yield resolve_name(f"{module}:{name}") * UNITS[" MiB" if name.endswith("_MIB") else ""]


def test_each_row_states_its_constants():
    stated = {}
    for what, most in re.findall(r"^\| (.+?) \| (\d.*?) \|", (PROJECT / "docs/limits.md").read_text("utf-8"), re.M):
        figures = re.findall(r"(\d[\d,]*)( [KMG]iB)?", most)
        row = next(filter(what.startswith, CONSTANTS), what)
        stated[row] = [int(number.replace(",", "")) * UNITS[unit] for number, unit in figures]
    assert stated == {row: list(in_the_code(constants)) for row, constants in CONSTANTS.items()}
