"""A small chart. It is one element to NiceGUI, however many days it has."""

import json

from protocol.messages import to_json
from ui.web.components.basics import Box
from ui.web.dashboard.plots import Plot


class Chart(Box, component="chart.js"):
    def __init__(self, plot: Plot) -> None:
        super().__init__("chart")
        self.show(plot)

    def show(self, plot: Plot) -> None:
        self.set(json=json.dumps(to_json(plot)))
