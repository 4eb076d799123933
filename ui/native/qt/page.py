"""What a browser would do for the page: links, the clipboard, a context menu, history and reloading."""

import json

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QUrl
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence
from PySide6.QtWebEngineCore import (
    QWebEngineLoadingInfo,
    QWebEngineNavigationRequest,
    QWebEngineNewWindowRequest,
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineSettings,
)
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QMenu

from ui.native.links import is_web, open_in_browser, same_origin

Action = QWebEnginePage.WebAction
Status = QWebEngineLoadingInfo.LoadStatus
KEYS = {
    QKeySequence.StandardKey.Back: Action.Back,
    QKeySequence.StandardKey.Forward: Action.Forward,
    QKeySequence.StandardKey.Refresh: Action.Reload,
}
MENU_STYLE = """
QMenu {{ padding: 4px; border: 1px solid {line}; background: {bg}; color: {text}; font-size: 13px; }}
QMenu::item {{ padding: 5px 24px 5px 10px; border-radius: 5px; }}
QMenu::item:selected {{ background: {chosen}; }}
QMenu::item:disabled {{ color: {dim}; }}
"""
GO_TO = "history.pushState(null, '', {}); dispatchEvent(new PopStateEvent('popstate'))"


class Page(QObject):
    def __init__(self, view: QWebEngineView, link: str) -> None:
        super().__init__(view)
        self._view = view
        self._page = page = view.page()
        self._link = link
        self._loaded = False

        page.profile().setHttpCacheType(QWebEngineProfile.HttpCacheType.MemoryHttpCache)  # each run has new addresses
        # pywebview's answer to a permission raises, and the page then waits for ever. With these two, none is asked.
        page.settings().setAttribute(QWebEngineSettings.WebAttribute.JavascriptCanAccessClipboard, True)
        page.settings().setAttribute(QWebEngineSettings.WebAttribute.JavascriptCanPaste, True)
        page.settings().setUnknownUrlSchemePolicy(QWebEngineSettings.UnknownUrlSchemePolicy.DisallowUnknownUrlSchemes)
        # pywebview's handler of new windows opens any scheme. With none, Qt emits newWindowRequested.
        vars(page)["nav_handler"] = None
        page.newWindowRequested.connect(self._open_outside)
        page.navigationRequested.connect(self._stay_at_home)
        page.loadingChanged.connect(self._note_loading)
        page.renderProcessTerminated.connect(self._revive, Qt.ConnectionType.QueuedConnection)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._show_menu)
        view.window().installEventFilter(self)

    def show(self, link: str, address: str | None) -> None:
        """It loads the link only if it must, since that would lose a half-filled form."""
        usable, self._link = self._loaded and same_origin(link, self._page.url().toString()), link
        if not usable:
            self._page.setUrl(QUrl(link))
        elif address and address != self._page.url().path():
            self._page.runJavaScript(GO_TO.format(json.dumps(address)))

    def tint(self, colours: dict[str, str]) -> None:
        self._page.setBackgroundColor(QColor(colours["bg"]))
        self._view.setStyleSheet(MENU_STYLE.format_map(colours))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The window gets only the keys that the page has left alone, so a terminal keeps its own."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            for key, action in KEYS.items():
                if event.matches(key) and event.key() != Qt.Key.Key_Backspace:
                    self._page.triggerAction(action)
                    return True
        return False

    def _open_outside(self, request: QWebEngineNewWindowRequest) -> None:
        open_in_browser(_encoded(request.requestedUrl()))

    def _stay_at_home(self, request: QWebEngineNavigationRequest) -> None:
        url = _encoded(request.url())
        if url != "about:blank" and not same_origin(url, self._link):
            request.reject()
            if request.navigationType() == QWebEngineNavigationRequest.NavigationType.LinkClickedNavigation:
                open_in_browser(url)

    def _note_loading(self, news: QWebEngineLoadingInfo) -> None:
        """A load that is refused or stopped leaves the page as it was."""
        if news.status() in (Status.LoadSucceededStatus, Status.LoadFailedStatus):
            self._loaded = news.status() == Status.LoadSucceededStatus

    def _revive(self) -> None:
        if self._loaded:  # or one that dies as it loads would do so for ever
            self._loaded = False
            self._page.triggerAction(Action.Reload)

    def _show_menu(self, position: QPoint) -> None:
        clicked = self._view.lastContextMenuRequest()
        actions = [Action.CopyLinkToClipboard] if is_web(clicked.linkUrl().toString()) else []
        if clicked.isContentEditable():
            actions += [Action.Cut, Action.Copy, Action.Paste, Action.SelectAll]
        elif clicked.selectedText():
            actions += [Action.Copy]
        menu = QMenu(self._view)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self._page.action(each) for each in actions or KEYS.values()])
        menu.popup(self._view.mapToGlobal(position))


def _encoded(url: QUrl) -> str:
    return bytes(url.toEncoded().data()).decode()
