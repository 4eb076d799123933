"""Which addresses the window shows, and which it hands to the browser."""

import threading
import webbrowser
from contextlib import suppress


def is_web(url: str) -> bool:
    """Any other scheme could start a program of the system's choosing."""
    return url.lower().startswith(("http://", "https://"))


def same_origin(url: str, other: str) -> bool:
    return url.split("/")[:3] == other.split("/")[:3]


def open_in_browser(url: str) -> None:
    if is_web(url):
        with suppress(webbrowser.Error):
            webbrowser.get()  # it lists the browsers at first use, and a second thread would meanwhile find none
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()  # some return only when closed
