"""The control room as a person uses it. Every verb waits until what it did can be seen."""

import json
import re
import select
import signal
import subprocess
import sys
from contextlib import suppress
from urllib.parse import quote, urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.sandbox import eventually

COMMAND = [sys.executable, "-P", "-m", "ui.web"]
START_SECONDS = 60
TERMINAL_TEXT = """(element) => {
    const lines = element.terminal?.buffer.active ?? { length: 0 };
    let text = "";
    for (let row = 0; row < lines.length; row++) {
        const wraps = lines.getLine(row + 1)?.isWrapped;
        text += lines.getLine(row).translateToString(!wraps) + (wraps ? "" : "\\n");
    }
    return text.trimEnd();
}"""


class Interface:
    """The process of `icode ui`. It takes a free port at first, and the same one when started again."""

    def __init__(self, sandbox, command=None, how="--no-open"):
        self.port = 0
        self.process = None
        self.was_stopped = False
        self._sandbox = sandbox
        self._command = command or (COMMAND if sandbox.forks else [*sandbox.command, "ui"])
        self._how = how

    def start(self):
        self._sandbox.profile.home.mkdir(mode=0o700, exist_ok=True)
        self._sandbox.profile.logs.mkdir(mode=0o700, exist_ok=True)
        with (self._sandbox.profile.logs / "interface.log").open("a") as log:  # the sandbox fails on a traceback here
            self.process = subprocess.Popen(
                [*map(str, self._sandbox.quickly(self._command)), "--port", str(self.port), self._how, "--json"],
                env=self._sandbox.env,
                cwd=self._sandbox.home,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        assert select.select([self.process.stdout], [], [], START_SECONDS)[0], "The interface printed no link."
        printed = json.loads(self.process.stdout.readline())
        assert "url" in printed, printed
        self.link = printed["url"]
        self._server = psutil.Process(printed["pid"])
        self.pid = self._server.pid
        self.port = urlsplit(self.link).port
        self.origin = f"http://localhost:{self.port}"
        return self

    def stop(self, how=signal.SIGINT):
        """Returns its exit status."""
        self.was_stopped = True
        with self.process, suppress(psutil.NoSuchProcess):
            if self.process.poll() is None:
                self._server.send_signal(how)
        return self.process.returncode

    def kill(self):
        self.stop(signal.SIGKILL)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class ControlRoom:
    def __init__(self, page, interface):
        self.page = page
        self.interface = interface
        self.dialog = page.get_by_role("dialog")
        self.terminals = page.get_by_role("region", name="Terminal").get_by_role("tabpanel")
        self.terminal = self.terminals.last  # of a split, the lower one
        self.toast = page.locator(".toast")
        self.checkpoints = page.get_by_role("list", name="Checkpoints").get_by_role("listitem")
        self.needs = page.get_by_role("list", name="Needs you").get_by_role("listitem")
        self.files = page.get_by_role("tree", name="Changed files").locator(".file")

    def sign_in(self):
        self.page.goto(self.interface.link)
        return self.loaded()

    def visit(self, address="/"):
        """As typed into the address bar."""
        self.page.goto(self.interface.origin + address)
        return self.loaded()

    def go(self, view):
        """By the rail."""
        link = self.page.get_by_role("navigation").get_by_role("link", name=view)
        link.click()
        expect(link).to_have_attribute("aria-current", "page")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def run_command(self, text):
        self.page.keyboard.press("Control+Shift+K")
        self.page.get_by_role("combobox", name="Command").fill(text)
        self.page.keyboard.press("Enter")
        expect(self.page.get_by_role("dialog", name="Command palette")).to_be_hidden()
        self._takes_keys()

    def add_project(self, path, target="local"):
        self.go("Projects")
        self.button("Add project").click()
        if target != "local":
            self.dialog.get_by_role("combobox", name="Target").fill(target)
        self.dialog.get_by_role("combobox", name="Folder").fill(str(path))
        self.dialog.get_by_role("button", name="Add project").click()
        expect(self.dialog).to_be_hidden(timeout=60_000)
        expect(self.page.get_by_role("table", name="Projects")).to_contain_text(path.name)

    def project(self, name):
        """Its row on the home page."""
        return self.page.get_by_role("row").filter(has=self.button(f"More for {name}"))

    def row_menu(self, name, item):
        self._choose(f"More for {name}", item)

    def new_session(self, harness, prompt=None, *, project=None, **options):
        """`harness` is a name such as "claude"; `options` are base, branch and model. Returns the session's id."""
        before = self.page.url
        self.button("New session").click()
        if project:
            self.dialog.get_by_role("combobox", name="Project").select_option(label=project)
        self.dialog.locator(f"[type=radio][value='{harness}']").check()
        if prompt:
            self.dialog.get_by_role("textbox", name="Prompt").fill(prompt)
        if options:
            self.dialog.get_by_text("Base, branch and model").click()
        for name, value in options.items():
            self.dialog.locator(f"[name={name}]").fill(value)
        self.dialog.get_by_role("button", name="Start session").click()
        expect(self.dialog).to_be_hidden()
        self.page.wait_for_url(lambda url: url != before and "/sessions/" in url)
        session = self.page.url.rpartition("/")[2]
        self._shown(session)
        return session

    def new_task(self, instruction, harness=None, *, backlog=False):
        self.button("New task").click()
        self.dialog.get_by_role("textbox", name="Instruction").fill(instruction)
        self.dialog.locator(f"[type=radio][value='{harness}']" if harness else "[type=radio]:checked").check()
        self.dialog.get_by_role("checkbox", name="backlog").set_checked(backlog)
        self.answer("Add task")

    def rows(self, name):
        """Of the list with that name."""
        return self.page.get_by_role("list", name=name, exact=True).get_by_role("listitem")

    def decide(self, label):
        """A button in the head of a task's workbench, once it is enabled."""
        self.page.get_by_role("group", name="Decision").get_by_role("button", name=label, exact=True).click()

    def expect_task(self, state, timeout=None):
        expect(self.page.get_by_role("status", name="State of the task")).to_contain_text(state, timeout=timeout)

    def session(self, session):
        """Its entry in the work list."""
        return self.page.get_by_role("list", name="Sessions").locator(f"a[href='/sessions/{session}']")

    def open_session(self, session):
        if not urlsplit(self.page.url).path.startswith("/sessions"):
            self.go("Sessions")
        self.session(session).click()
        self._shown(session)

    def expect_state(self, session, *texts, timeout=None):
        """Such as "Working · Bash", or "Needs you" and the question. `timeout` is in milliseconds."""
        for text in texts:
            expect(self.session(session)).to_contain_text(text, timeout=timeout)

    def session_menu(self, item):
        self._choose("More for this session", item)

    def new_terminal(self, item):
        """New shell, Run, Check or Run setup."""
        self._choose("New terminal", item)

    def tab(self, name):
        """By the first words of its name."""
        return self.page.get_by_role("tab", name=re.compile(rf"^{re.escape(name)}\b"))

    def open_tab(self, name):
        self.tab(name).click()
        self.expect_tab(name)

    def expect_tab(self, name):
        expect(self.tab(name)).to_have_attribute("aria-selected", "true")

    def answer(self, button):
        """In the uppermost dialog, which then closes."""
        dialog = self.dialog.filter(has=self.button(button)).last
        name = dialog.get_attribute("aria-label")
        dialog.get_by_role("button", name=button, exact=True).click()
        self.page.wait_for_function(
            "(name) => ![...document.querySelectorAll('dialog')].some((d) => d.ariaLabel === name)", arg=name
        )

    def undo(self):
        self.toast.get_by_role("button", name="Undo").click()

    def open_settings(self, section):
        self.go("Settings")
        self.page.get_by_role("group", name="Sections").get_by_role("link", name=section, exact=True).click()
        expect(self.page.get_by_role("heading", name=section, exact=True)).to_be_visible()

    def setting(self, title):
        """Its row, in the settings of a project or of the workbench."""
        return self.page.get_by_role("form", name=title, exact=True)

    def change_setting(self, title, text):
        self.setting(title).get_by_role("textbox").fill(text)
        self.button(f"Save {title}").click()
        expect(self.toast).to_contain_text(f"Saved: {title}")

    def terminal_text(self):
        """Scrollback and screen, with wrapped lines joined."""
        return self.terminal.evaluate(TERMINAL_TEXT)

    def terminal_size(self):
        return tuple(self.terminal.evaluate("({ terminal }) => [terminal.cols, terminal.rows]"))

    def expect_terminal(self, text, timeout=30):
        def shows():
            assert text in (screen := self.terminal_text()), screen
            return True

        eventually(shows, timeout)

    def type(self, text, *, enter=True):
        self._focus_terminal()
        self.page.keyboard.type(text)
        if enter:
            self.page.keyboard.press("Enter")

    def press(self, key):
        """In the terminal."""
        self._focus_terminal()
        self.page.keyboard.press(key)

    def send_message(self, text):
        field = self.page.get_by_role("textbox", name="Message", exact=True)
        field.fill(text)
        field.press("Enter")
        expect(field).to_have_value("")

    def node(self, name):
        """The rows of the tree of changes that are about a path, or have that heading."""
        return self.page.locator(f"[role=treeitem][title^={json.dumps(f'{name}: ', ensure_ascii=False)}]:visible")

    def show_changes(self, scope):
        self.page.get_by_role("combobox", name="Changes to show").select_option(label=scope)

    def open_diff(self, path, place=0):
        """Returns the diff, whose text is that of the lines in view. `place` picks among a file's rows."""
        self.node(path).nth(place).click(position={"x": 60, "y": 10})
        expect(self.node(path).nth(place)).to_have_attribute("aria-selected", "true")
        diff = self.page.get_by_role("group", name=f"Diff of {path}")
        expect(diff).to_have_attribute("aria-busy", "false")
        return diff

    def pick_line(self, side, number, **how):
        """By a click on its number. `side` is "original" or "modified"; a new or deleted file has only one."""
        diff = self.page.get_by_role("group", name="Diff of ")
        expect(diff).to_have_attribute("aria-busy", "false")
        editor = diff.locator(f".editor.{side}") if side else diff
        editor.locator(".line-numbers").get_by_text(str(number), exact=True).click(**how)

    def add_note(self, text):
        """On the lines that are picked."""
        self.button("Add a note").click()
        self.page.get_by_role("textbox", name="Note").fill(text)
        self.button("Save note").click()
        expect(self.page.get_by_role("form", name="Note")).to_be_hidden()

    def git_menu(self, item):
        self._choose("Git", item)

    def commit_menu(self, item):
        self._choose("More ways to commit", item)

    def file_menu(self, item):
        self._choose("More for this file", item)

    def history_menu(self, subject, item):
        self._choose(f"More for {subject}", item)

    def commit(self, message):
        field = self.page.get_by_role("textbox", name="Commit message")
        field.fill(message)
        self.page.get_by_role("button", name=re.compile(r"^Commit \d")).click()
        expect(field).to_have_value("")

    def row(self, path):
        """In the explorer."""
        return self.page.get_by_role("tree", name="Files").locator(f"[data-key={json.dumps('path:' + quote(path))}]")

    def row_action(self, path, item):
        self.row(path).click(button="right")
        self.page.get_by_role("menuitem", name=item, exact=True).click()

    def quick_open(self, text):
        self.page.keyboard.press("Control+Shift+P")
        self.page.get_by_role("combobox", name="File").fill(text)
        self.page.keyboard.press("Enter")
        expect(self.page.get_by_role("dialog", name="Open a file")).to_be_hidden()
        self._takes_keys()

    def editor(self, path):
        """Once it shows that file."""
        editor = self.page.get_by_role("group", name=f"Editor of {path}", exact=True)
        expect(editor).to_have_attribute("aria-busy", "false")
        return editor

    def open_file(self, path, place=""):
        self.quick_open(path + place)
        expect(self.editor(path).locator(".monaco-editor.focused")).to_be_visible()
        return self.editor(path)

    def expect_text(self, path, text):
        def has_it():
            assert self.editor(path).evaluate("({ editor }) => editor.getValue()") == text
            return True

        eventually(has_it)

    def file_tab(self, path):
        return self.page.get_by_role("tablist", name="Open files").get_by_title(path, exact=True)

    def expect_unsaved(self, path, unsaved=True):
        expect(self.file_tab(path).locator(".sign")).to_have_count(int(unsaved))

    def save(self, path):
        self.expect_unsaved(path)
        self.page.keyboard.press("Control+s")
        self.expect_unsaved(path, False)

    def _choose(self, menu, item):
        self.button(menu).click()
        self.page.get_by_role("menuitem").and_(self.page.get_by_text(item, exact=True)).click()

    def loaded(self):
        self.page.get_by_role("navigation").wait_for()
        self.page.wait_for_function("window.did_handshake")
        return self

    def _takes_keys(self):
        expect(self.page.locator("html[data-holding-keys]")).to_have_count(0)

    def _shown(self, session):
        expect(self.session(session)).to_have_attribute("aria-current", "true")
        expect(self.terminal).to_have_attribute("aria-busy", "false")

    def _focus_terminal(self):
        expect(self.terminal).to_have_attribute("aria-busy", "false")
        self.terminal.get_by_role("textbox").focus()


@pytest.fixture
def interface(sandbox):
    with Interface(sandbox) as running:
        yield running


@pytest.fixture
def room(page, interface):
    """Signed in. Name before it any fixture that changes the environment, such as `agents`."""
    yield ControlRoom(page, interface).sign_in()
    assert unexpected_errors(page.errors, interface) == []


def unexpected_errors(errors, interface):
    gate_and_restarts = re.compile(r"status of 401|WebSocket connection|ERR_(CONNECTION_RE|EMPTY_RESPONSE)")
    # The page fetches its components as it needs them, so a stop can fall in the middle of that.
    errors = [error for error in errors if not (interface.was_stopped and "Failed to fetch" in error)]
    return [error for error in errors if not gate_and_restarts.search(error)]
