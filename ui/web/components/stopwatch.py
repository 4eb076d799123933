"""The seconds `since` a moment, counted by the browser."""

from ui.web.components.basics import Box


class Stopwatch(Box, component="stopwatch.js"):
    pass
