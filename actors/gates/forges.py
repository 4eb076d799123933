"""Where on GitHub a project is, if it is there and gh is installed."""

from attrs import frozen

from actors.github import failures
from actors.github.gh import GitHub
from actors.projects.service import Projects
from protocol.checkout_landing import ListRemotes
from protocol.errors import IcodeError

PREFERRED = ("upstream", "github", "origin")  # as by gh itself


@frozen
class Forge:
    project: str
    repository: str  # that has the pull requests
    remote: str
    push_remote: str  # another, where the person works from a fork
    push_owner: str

    def head(self, branch: str) -> str:
        return branch if self.push_remote == self.remote else f"{self.push_owner}:{branch}"


class Forges:
    def __init__(self, projects: Projects, github: GitHub) -> None:
        self._projects = projects
        self._github = github
        self._known: dict[str, Forge | None] = {}

    async def known(self, project: str) -> Forge | None:
        """As it was when last looked up, so that an idle workbench runs no git."""
        return self._known[project] if project in self._known else await self.of(project)

    async def of(self, project: str) -> Forge | None:
        if not await self._github.installed():
            return None
        target, path = await self._projects.repository(project)
        remotes = await target.call(ListRemotes(path))
        hosted = {each.name: found for each in remotes if (found := await self._github.repository_of(each.url))}
        forge = None
        if main := next((name for name in (*PREFERRED, *hosted) if name in hosted), None):
            push = next((each.name for each in remotes if each.pushes and each.name in hosted), main)
            push = main if hosted[push] == hosted[main] else push
            forge = Forge(project, hosted[main], main, push, hosted[push].split("/")[1])
        self._known[project] = forge
        return forge

    async def require(self, project: str) -> Forge:
        if forge := await self.of(project):
            return forge
        if not await self._github.installed():
            raise failures.missing()
        name = (await self._projects.find(project)).name
        raise IcodeError("NO_FORGE", f"{name} has no remote on GitHub.", "Add one, or land its work with `icode land`.")
