"""What the tools work with."""

from attrs import frozen

from actors.agent_tools.supervisors import Supervisors
from actors.projects.service import Projects
from actors.radar.service import Radar
from actors.store.store import Store
from actors.targets.service import Targets
from actors.tasks.service import Tasks


@frozen
class ToolMeans:
    store: Store
    targets: Targets
    projects: Projects
    tasks: Tasks
    supervisors: Supervisors
    radar: Radar
