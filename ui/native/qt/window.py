"""The pywebview window: what it remembers, the calls that it obeys, and how it closes."""

import os
import sys
from pathlib import Path
from typing import Any

import webview
from PySide6.QtCore import QByteArray, QFileSystemWatcher, QObject, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWebEngineCore import QWebEnginePage
from PySide6.QtWidgets import QApplication, QMainWindow

from protocol.endpoint import make_private_folder
from ui.native.handle import Call, WindowHandle
from ui.native.launchers import APP_ID, ICON
from ui.native.qt.frame import Frame
from ui.native.qt.page import Page

TITLE = "iCode"
FIRST_SIZE, LEAST_SIZE = (1360, 860), (480, 520)
HUNG_AFTER_MS = 5000
# The page's tokens of these names, as in its light theme. They serve until it has told its own for the first time.
FIRST_COLOURS = {
    "bg": "#ffffff",
    "side": "#f7f7f8",
    "line": "#e4e4e8",
    "chosen": "#eaeaee",
    "dim": "#5e616b",
    "text": "#1b1c20",
}
REPORT_COLOURS = Path(__file__).with_name("colours.js").read_text(encoding="utf-8")


def run(handle: WindowHandle, *, framed: bool) -> None:
    """Returns once the window is closed and its storage is on disk."""
    first = handle.waiting_call()
    if not (first and first.link):
        return
    if sys.platform == "linux" and os.geteuid() == 0:
        os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"  # Chromium does not start as root with it
    make_private_folder(handle.folder)  # its storage holds the key that signs in
    application = QApplication([APP_ID])
    application.setDesktopFileName(APP_ID)
    application.setWindowIcon(QIcon(str(ICON)))
    room = application.primaryScreen().availableSize()
    window = webview.create_window(
        TITLE,
        first.link,
        width=min(FIRST_SIZE[0], room.width() * 9 // 10),
        height=min(FIRST_SIZE[1], room.height() * 9 // 10),
        min_size=LEAST_SIZE,
        frameless=not framed,
        easy_drag=False,
        text_select=True,
        draggable=True,
        zoomable=True,
    )
    assert window
    keeper = Keeper(window, handle, first)
    webview.settings["ALLOW_FILE_URLS"] = False
    # Whatever its storage path, a lasting Qt profile also writes into the person's own data and cache folders.
    webview.start(gui="qt", private_mode=handle.profile.is_demo, storage_path=str(handle.folder / "storage"))
    del keeper
    application.shutdown()


class Keeper(QObject):
    """Fits out pywebview's Qt window once that exists, and looks after it until it closes."""

    tinted = Signal(dict)  # pywebview calls from threads of its own

    def __init__(self, window: webview.Window, handle: WindowHandle, first: Call) -> None:
        super().__init__()
        self._handle = handle
        self._first = first
        self._memory = QSettings(str(handle.folder / "window.ini"), QSettings.Format.IniFormat)
        self._leaving = False
        self._patience = QTimer(self)

        def tint(colours: dict[str, str]) -> None:
            self.tinted.emit(colours)

        self.tinted.connect(self._tint)
        window.expose(tint)
        window.events.before_show += lambda: self._fit_out(window.native)
        window.events.loaded += lambda: window.run_js(REPORT_COLOURS)
        window.events.closing += self._may_close

    def _fit_out(self, native: Any) -> None:
        assert self._first.link
        self._window: QMainWindow = native
        self._web: QWebEnginePage = native.webview.page()
        self._page = Page(native.webview, self._first.link)
        colours = {token: str(self._memory.value(f"colours/{token}", each)) for token, each in FIRST_COLOURS.items()}
        self._frame = Frame(self._window) if native.frameless else None
        self._tint(colours)
        if isinstance(geometry := self._memory.value("geometry"), QByteArray):
            self._window.restoreGeometry(geometry)  # Qt keeps it on a screen that is there now
        self._web.titleChanged.connect(self._take_title)
        self._web.windowCloseRequested.connect(self._leave, Qt.ConnectionType.QueuedConnection)
        native.webview.setFocus()
        self._patience.timeout.connect(self._leave)
        self._watcher = QFileSystemWatcher([str(self._handle.inbox)], self)
        self._watcher.directoryChanged.connect(self._obey)
        self._obey()

    def _obey(self) -> None:
        call = self._handle.take_call()
        if call is None or call == self._first:
            return
        if call.link is None:
            self._window.close()
            return
        self._page.show(call.link, call.page)
        self._window.setWindowState(self._window.windowState() & ~Qt.WindowState.WindowMinimized)
        self._window.raise_()
        self._window.activateWindow()

    def _take_title(self, title: str) -> None:
        self._window.setWindowTitle(title if title.endswith(TITLE) else TITLE)  # with no title, Qt gives the address

    def _tint(self, colours: dict[str, str]) -> None:
        for token, colour in colours.items():
            self._memory.setValue(f"colours/{token}", colour)
        self._page.tint(colours)
        if self._frame:
            self._frame.tint(colours)

    def _may_close(self) -> bool:
        """The page goes first, so that it stores what it has not sent. It ends in `_leave`, unless the person stays."""
        if not (self._leaving or self._patience.isActive()):
            self._memory.setValue("geometry", self._window.saveGeometry())
            self._memory.sync()
            self._patience.start(HUNG_AFTER_MS)
            self._web.runJavaScript("0", 0, self._ask_page_to_close)
        return self._leaving

    def _leave(self) -> None:
        self._leaving = True
        self._patience.stop()
        self._window.close()

    def _ask_page_to_close(self, _: object) -> None:
        if self._patience.isActive():  # Qt also answers for a page that hung, as it deletes that
            self._patience.stop()  # the page may have a question for the person
            self._web.triggerAction(QWebEnginePage.WebAction.RequestClose)
