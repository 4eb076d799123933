from pathlib import Path

from protocol.editor import KeepText, ReadText


def test_finding_reading_rearranging_and_saving(sandbox, workbench):
    workbench.project(files={"src/app.py": "one\ntwo \x1b[2J\n"})
    session = workbench.wait(workbench.session(harness="shell"), state="live")

    def file(command, *arguments):
        done = sandbox.icode("file", command, session.id, *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert (file("list", "./src/"), file("find", "sap")) == ("app.py\n", "src/app.py\n")
    assert file("search", "TWO", "--include", "*.py") == "src/app.py:2:1: two ␛[2J\n"
    assert sandbox.json("file", "search", session.id, "one")[0]["parts"] == ["", "one", ""]
    assert "First commit" in file("blame", "src/app.py")
    assert "First commit" in file("log", "src/app.py")

    file("new", "lib", "--folder")
    file("copy", "src/app.py")
    file("move", "src/app copy.py", "lib/b.py")
    assert file("remove", "lib/") == "Moved lib to the trash.\n"
    assert file("undo") == "Put back lib.\n"
    file("remove", "lib/b.py")
    assert ("lib/b.py" in file("restore"), file("restore", "lib/b.py")) == (True, "Put back lib/b.py.\n")

    file("open", "lib/b.py")
    [text] = sandbox.client().subscribe(ReadText(session.id, "lib/b.py"))
    workbench.call(KeepText(session.id, "lib/b.py", "writer", text.origin, b"typed\n"))
    assert ("unsaved" in file("tabs"), file("show", "lib/b.py")) == (True, "typed\n")
    assert "unsaved" not in file("revert", "lib/b.py")
    file("revert", "lib/b.py", "--undo")
    file("save", "lib/b.py")
    assert Path(session.worktree, "lib/b.py").read_text() == "typed\n"
    assert sandbox.refusal("file", "show", session.id, "../x")["code"] == "BAD_PATH"
