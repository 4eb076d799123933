"""The real window on the test's own desktop: its page through Playwright, the rest through X's pointer and keys."""

import re
import socket
import subprocess
import sys
from importlib.util import find_spec

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import PATIENCE_MS
from tests.support.pages import ControlRoom, Interface
from tests.support.requirements import program, require
from tests.support.sandbox import eventually

BAR_HEIGHT, BUTTON_WIDTH = 33, 44  # with the border
BUTTONS = ["Close", "Maximise", "Minimise"]  # from the right
PIXEL = """import sys; from PySide6.QtGui import QGuiApplication
print(QGuiApplication([]).primaryScreen().grabWindow(0).toImage().pixelColor(*map(int, sys.argv[1:])).name())"""
OPENBOX = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<theme><animateIconify>no</animateIconify></theme>
<keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard></openbox_config>"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class WindowInterface(Interface):
    """`icode ui --native`. Started again, it finds the window still open, and signs it in."""

    def __init__(self, sandbox, window):
        super().__init__(sandbox, how="--native")
        self._window = window

    def start(self):
        survived = self._window.processes()
        super().start()
        if survived:
            self._window.room.loaded()
        return self


class Window:
    def __init__(self, sandbox, playwright):
        self._sandbox = sandbox
        self._playwright = playwright
        self.interface = WindowInterface(sandbox, self)
        self.errors = []

    def open(self):
        self.interface.start()
        return self.attach()

    def attach(self):
        """To one that is opening."""
        [self.id] = eventually(self.all, 90)
        # Playwright can hang if it attaches while the page loads.
        eventually(lambda: self.title().endswith(" · iCode"), 90)
        [process] = self.processes()
        [port] = eventually(lambda: [each.laddr.port for each in process.net_connections() if each.status == "LISTEN"])
        [context] = self._playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}", no_defaults=True).contexts
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", lambda message: self.errors.append(message.text) if message.type == "error" else None)
        context.on("weberror", lambda event: self.errors.append(str(event.error)))
        self.page = context.pages[0] if context.pages else context.wait_for_event("page")
        self.page.errors = self.errors
        # Playwright has the page believe that it always has the focus. Chromium heeds only a change of this switch.
        tools = context.new_cdp_session(self.page)
        for enabled in (True, False):
            tools.send("Emulation.setFocusEmulationEnabled", {"enabled": enabled})
        self.room = ControlRoom(self.page, self.interface).loaded()
        return self

    def x(self, *words):
        return self._sandbox.run(program("xdotool"), *words).stdout.strip()

    def all(self):
        """The ids of the desktop's windows, minimised or not."""
        listed = self._sandbox.run(program("xprop"), "-root", "_NET_CLIENT_LIST").stdout
        return [str(int(each, 16)) for each in re.findall(r"0x\w+", listed)]

    def processes(self):
        return self._sandbox.processes(argument="ui.native")

    def property(self, name):
        return self._sandbox.run(program("xprop"), "-id", self.id, name).stdout.partition("=")[2].strip()

    def title(self):
        return self.x("getwindowname", self.id)

    def is_active(self):
        return self.x("getactivewindow") == self.id

    def box(self):
        """Left, top, width and height, without a frame of the system's."""
        told = self._sandbox.run(program("xwininfo"), "-id", self.id).stdout
        names = ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")
        return tuple(int(re.search(rf"{name}: +(-?\d+)", told)[1]) for name in names)

    def place(self, *box):
        self.x("windowsize", self.id, *box[2:], "windowmove", self.id, *box[:2])
        eventually(lambda: self.box() == box)
        self.page.wait_for_function("(width) => innerWidth >= width - 2 && innerWidth <= width", arg=box[2])

    def point(self, x, y):
        """A negative number counts from the right or the bottom."""
        left, top, width, height = self.box()
        self.x("mousemove", left + x % width, top + y % height)

    def press(self, button):
        self.point(-BUTTON_WIDTH * BUTTONS.index(button) - BUTTON_WIDTH // 2, BAR_HEIGHT // 2)
        self.x("click", 1)

    def click(self, element, button=1):
        box = element.bounding_box()
        self.point(int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2) + BAR_HEIGHT)
        self.x("click", button)

    def drag(self, x, y, step, until):
        """Step by step, since the system takes the pointer over at a moment of its own."""
        self.point(x, y)
        self.x("mousedown", 1)
        eventually(lambda: self.x("mousemove_relative", "--", *step) or until())
        self.x("mouseup", 1)

    def colour_at(self, x, y):
        """On the screen."""
        return self._sandbox.run(sys.executable, "-c", PIXEL, x, y).stdout.strip()

    def clipboard(self):
        return self._sandbox.run(program("xclip"), "-out", "-selection", "clipboard").stdout

    def fill_clipboard(self, content, kind="UTF8_STRING"):
        """From another program, which goes when something else is copied or the desktop ends."""
        command = [program("xclip"), "-selection", "clipboard", "-target", kind]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(command, input=content, env=self._sandbox.env, check=True, **quiet)
        eventually(lambda: subprocess.run([*command, "-out"], capture_output=True).stdout == content)


@pytest.fixture
def window_manager(sandbox, desktop):
    (settings := sandbox.root / "openbox.xml").write_text(OPENBOX)
    with subprocess.Popen([program("openbox"), "--config-file", settings], stderr=subprocess.DEVNULL) as running:
        eventually(lambda: sandbox.run(program("xdotool"), "get_num_desktops").returncode == 0)
        yield running
        running.terminate()


@pytest.fixture
def closed_window(sandbox, window_manager):
    require(find_spec("webview"), "the `native` extra: run tools/test with a network")
    sandbox.setenv(QTWEBENGINE_REMOTE_DEBUGGING=free_port())
    sandbox.setenv(QT_QUICK_BACKEND="software", QTWEBENGINE_CHROMIUM_FLAGS="--disable-gpu")  # OpenGL is slow with none
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        window = Window(sandbox, playwright)
        yield window
        if window.interface.process and window.interface.process.poll() is None:
            window.interface.stop()


@pytest.fixture
def window(closed_window):
    """Open and signed in. Name before it any fixture that changes the environment or starts the core."""
    return closed_window.open()
