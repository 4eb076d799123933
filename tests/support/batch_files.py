"""Batch files as package managers write them on Windows."""

from tests.support.requirements import node, npm_folder

WRITE = "const [, writer, ...paths] = process.argv; require(writer)(...paths, %s)"
LAST_ARGUMENT = {"cmd-shim": "", "old-cmd-shim": "() => {}", "@zkochan/cmd-shim": "{ createCmdFile: true }"}


def install(sandbox, folder, name, text, *, file="cli.js", writer="cmd-shim"):
    """A package whose program is `name` in `folder`. Gives the program's real file."""
    target = folder / "node_modules" / name / "bin" / file
    target.parent.mkdir(parents=True)
    target.write_bytes(text.encode())
    done = sandbox.run(node(), "-e", WRITE % LAST_ARGUMENT[writer], npm_folder("shims") / writer, target, folder / name)
    assert done.returncode == 0, done.stderr
    return target
