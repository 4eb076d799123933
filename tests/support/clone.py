"""A copy of this project as a new user gets it."""

import shutil

from tests.support.requirements import PROJECT


def clone_project(sandbox):
    """A repository whose one commit holds the files as they are now, so that uncommitted work is tested too."""
    clone = sandbox.root / "icode clone"
    listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in sandbox.git(PROJECT, *listing).split("\0"):
        if (PROJECT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, clone / name)
    sandbox.git(clone, "init")
    sandbox.git(clone, "add", "--all")
    sandbox.git(clone, "commit", "--message", "The project as it is")
    return clone
