"""What tools/package builds does iCode's main job where there is no other Python."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

import psutil
import pytest

from protocol import VERSION
from tests.support import fake_agent
from tests.support.requirements import CACHE, PROJECT, program, require, wheelhouse
from tests.support.sandbox import Sandbox, eventually
from tests.test_install import fetch, interface

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


@pytest.fixture(scope="module")
def built(ordinary_tools, tmp_path_factory):
    """The deb, and the folder of which appimagetool would make an image: no registry has that tool."""
    require((CACHE / "installers/linux-x64-plain/made").exists(), "the installers' Python: install micromamba")
    program("dpkg-deb")
    output, builder = tmp_path_factory.mktemp("dist"), Sandbox(ordinary_tools)
    builder.script("appimagetool", 'shift $(($# - 2)); cp -al "$1" "$2"')
    options = ["--no-native", "--fast", "--output", output]
    result = builder.run(PROJECT / "tools/package", "deb", "appimage", *options, timeout=500)
    assert (result.returncode, builder.close()) == (0, []), result.stderr
    yield [Path(line) for line in result.stdout.splitlines()]
    shutil.rmtree(output)


@pytest.fixture
def no_python(sandbox, ordinary_tools):
    """None on PATH, and the leavings of one that would break iCode's."""
    for tool in ordinary_tools.iterdir():
        if not tool.name.startswith(("python", "pypy")):
            (sandbox.bin / tool.name).symlink_to(tool)
    (sandbox.home / ".bash_profile").write_text(f"export PATH={sandbox.bin}\n")
    for site in ("elsewhere", *(f".local/lib/python3.{minor}/site-packages" for minor in range(13, 20))):
        (sandbox.home / site).mkdir(parents=True)
        (sandbox.home / site / "attrs.py").write_text("raise SystemExit(9)\n")
    sandbox.setenv(PATH=sandbox.bin, PYTHONHOME=sandbox.home, PYTHONPATH=sandbox.home / "elsewhere")
    fake_agent.install(sandbox)


def unpack(sandbox, deb):
    root = sandbox.root / "some place"
    assert sandbox.run("dpkg-deb", "--extract", deb, root).returncode == 0
    sandbox.command = [root / "usr/bin/icode"]
    return root / "opt/icode"


def start_task(sandbox, instruction):
    """Gives it once its agent has begun, with its session."""
    repo = sandbox.repo(files={"ui/__init__.py": "raise SystemExit(9)\n"})  # not to be taken for iCode's own `ui`
    sandbox.json("project", "add", ".", cwd=repo)
    task = sandbox.json("task", "new", "repo", instruction)["id"]
    eventually(lambda: sandbox.json("task", "show", task)["status"] == "running")
    session = sandbox.json("session", "show", sandbox.json("task", "show", task)["session"])
    eventually(lambda: fake_agent.prompts(session["worktree"]))
    return task, session


def review_and_land(sandbox, task):
    assert sandbox.json("task", "wait", task)["stage"] == "review"  # which takes the hooks
    diff = sandbox.json("task", "diff", task)
    assert [(each["path"], each["status"]) for each in diff["files"]] == [("hello.txt", "added")]
    sandbox.json("task", "accept", task, "--tree", diff["tree"])
    assert sandbox.json("land", task)["landed"] == [task]
    assert sandbox.git(sandbox.root / "repo", "show", "main:hello.txt") == "hello"


def runs_from(sandbox, daemon):
    return Path(psutil.Process(sandbox.pid(daemon)).exe()).parents[1]


def test_the_deb_does_the_main_job_from_anywhere(sandbox, built, no_python):
    folder = unpack(sandbox, built[0])
    task, session = start_task(sandbox, "run icode --version; tool get_context {}; hold; write hello.txt hello")
    assert runs_from(sandbox, "core") == runs_from(sandbox, "host") == folder
    eventually(lambda: f"icode {VERSION}" in sandbox.json("session", "read", session["id"])["text"])
    [(failed, answer)] = eventually(lambda: fake_agent.results(session["worktree"]))
    assert not failed and task in answer
    variables = psutil.Process(session["pid"]).environ()
    assert {name for name, value in variables.items() if name.startswith("PYTHON") or str(folder) in value} == set()
    fake_agent.release(session["worktree"])
    review_and_land(sandbox, task)
    with interface(sandbox) as link:
        assert b"icode-static/" in fetch(link)


def test_an_agent_works_on_while_the_package_is_removed_and_installed_again(sandbox, built, no_python):
    folder = unpack(sandbox, built[0])
    task, session = start_task(sandbox, "hold; write hello.txt hello")
    host = sandbox.pid("host")
    sandbox.expect_traceback = True  # the core, unlike the host, imports some modules only when it needs them
    shutil.rmtree(folder)
    fake_agent.release(session["worktree"])
    eventually(Path(session["worktree"], "hello.txt").exists)

    unpack(sandbox, built[0])
    sandbox.json("stop")
    eventually(lambda: sandbox.json("session", "show", session["id"])["activity"] == "done")
    assert sandbox.pid("host") == host and "Traceback" not in sandbox.logs()["host.log"]
    review_and_land(sandbox, task)


@pytest.mark.fresh_guests
def test_a_guest_with_another_python_gets_icode_from_the_folder(sandbox, built, guests):
    sandbox.setenv(**wheelhouse())
    unpack(sandbox, built[0])
    guest = guests("wsl")
    assert sandbox.json("project", "add", guest.repo(), "--target", guest.name)["available"]


def test_the_folder_is_whole(sandbox, built):
    folder = unpack(sandbox, built[0])
    [packages] = folder.glob("lib/*/site-packages")
    installed = {each.name: each for each in metadata.distributions(path=[str(packages)])}
    assert {"icode", "pip", "trio"} <= installed.keys()
    for each in installed.values():  # guests get their packages from here
        recorded = [line.split(",")[0] for line in each.read_text("RECORD").splitlines()]
        assert each.read_text("WHEEL")
        assert [name for name in recorded if not name.startswith("../") and not (packages / name).exists()] == []
    assert sandbox.run(folder / "bin/python3", "-m", "pip", "check").stdout == "No broken requirements found.\n"

    modules = [path.name.split(".")[0] for path in folder.glob("lib/*/lib-dynload/*.so")]
    script = f"import zoneinfo, {', '.join(modules)}; print(zoneinfo.ZoneInfo('Asia/Tokyo'))"
    result = sandbox.run(folder / "bin/python3", "-c", script)
    assert result.stdout == "Asia/Tokyo\n", result.stderr
    assert list(folder.glob("licenses/python-*/LICENSE")) and list(folder.glob("licenses/openssl-*/LICENSE*"))
    assert sandbox.run("grep", "-rlF", PROJECT, folder).stdout == ""

    listing = sandbox.run("dpkg-deb", "--contents", built[0]).stdout.splitlines()
    assert {" ".join(line.split()[:2]) for line in listing} == {
        f"{mode} root/root" for mode in ("drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--", "lrwxrwxrwx")
    }


def test_an_appimage_leaves_nothing_running_from_its_mount(sandbox, built, no_python):
    mount, copies = sandbox.root / "mount", sandbox.home / ".local/share/icode-appimage"

    def mount_image(build):
        shutil.rmtree(mount, ignore_errors=True)
        assert sandbox.run("cp", "-a", built[1], mount).returncode == 0
        (mount / "build").write_text(f"{build}\n")

    def copy_names():
        return sorted(path.name for path in copies.glob("[!.]*"))

    mount_image("first")
    # As an AppImage's runtime sets them.
    sandbox.command = ["env", f"APPIMAGE={sandbox.home}/i.AppImage", f"APPDIR={mount}", "ARGV0=i", "OWD=/"]
    sandbox.command.append(mount / "AppRun")
    with ThreadPoolExecutor() as pool:
        assert [each["version"] for each in pool.map(sandbox.json, ["--version"] * 2)] == [VERSION] * 2
    task, session = start_task(sandbox, "hold; write hello.txt hello")
    assert runs_from(sandbox, "core") == runs_from(sandbox, "host") == copies / "first"
    assert psutil.Process(session["pid"]).environ().keys() & {"APPIMAGE", "APPDIR", "ARGV0", "OWD"} == set()

    (copies / "unused").mkdir()
    mount_image("second")
    sandbox.json("stop")
    assert copy_names() == ["first", "second"]
    fake_agent.release(session["worktree"])
    review_and_land(sandbox, task)
    assert (runs_from(sandbox, "core"), runs_from(sandbox, "host")) == (copies / "second", copies / "first")


def test_a_missing_tool_is_named_before_anything_is_built(sandbox):
    result = sandbox.run(PROJECT / "tools/package", "dmg-x64", "appimage", "--output", "out")
    assert (result.returncode, result.stdout) == (1, "")
    assert "Not on PATH: appimagetool" in result.stderr
    assert not (sandbox.home / "out").exists()
