import ast
import io
import sys
import zipfile
from importlib import metadata

import pytest
from attrs import evolve
from packaging.utils import canonicalize_name

from protocol.errors import IcodeError
from wsl_relay import bundle
from wsl_relay.arrival import describe
from wsl_relay.bundle import Bundle, System

HERE = System(**describe())
ARM = System([3, 12, 3], "/usr/bin/python3.12", False, "linux", "aarch64", "2.39", "")


def names(archive):
    return zipfile.ZipFile(io.BytesIO(archive)).namelist()


def offer(folder, requirement, tag):
    name, version = requirement.replace("-", "_").split("==")
    with zipfile.ZipFile(folder / f"{name}-{version}-{tag}.whl", "w") as wheel:
        wheel.writestr(f"{name}/built-for-{tag}", "")
        info = f"{name}-{version}.dist-info"
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        wheel.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}\n")


def test_a_guest_gets_every_library_that_its_code_imports():
    archive = zipfile.ZipFile(io.BytesIO(Bundle(HERE).archive({})))
    present = {name.split("/")[0].split(".")[0] for name in archive.namelist()}
    own = [name for name in archive.namelist() if name.split("/")[0] in bundle.OWN and name.endswith(".py")]
    imported = {
        (node.module if isinstance(node, ast.ImportFrom) else node.names[0].name).split(".")[0]
        for name in own
        for node in ast.walk(ast.parse(archive.read(name)))
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    installed = metadata.packages_distributions().keys() - {"distlib"}  # without what only Windows imports
    assert {name for name in imported - sys.stdlib_module_names if name in installed} <= present


def test_the_same_kind_of_machine_needs_no_download_and_windows_libraries_stay_out(monkeypatch):
    assert Bundle(HERE).to_download == []
    found = metadata.distributions
    monkeypatch.setattr(metadata, "distributions", lambda name: [] if name == "ptyprocess" else found(name=name))
    assert Bundle(HERE).to_download == ["ptyprocess>=0.7"]


def test_another_kind_gets_its_own_builds_of_the_same_versions(sandbox):
    wanted = Bundle(ARM)
    assert f"psutil=={metadata.version('psutil')}" in wanted.to_download
    assert "trio" not in [canonicalize_name(each.split("=")[0]) for each in wanted.to_download]
    assert wanted.key not in (Bundle(HERE).key, Bundle(evolve(ARM, python=[3, 13, 0])).key)
    pip = sandbox.env | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(sandbox.home)}
    for requirement in wanted.to_download:
        for tag in ("cp312-cp312-manylinux_2_17_x86_64", "cp312-cp312-manylinux_2_41_aarch64"):
            offer(sandbox.home, requirement, tag)
    with pytest.raises(IcodeError, match=r"pip could not fetch the libraries for Linux aarch64, Python 3\.12\.3"):
        wanted.archive(pip)

    for requirement in wanted.to_download:
        offer(sandbox.home, requirement, "cp39-abi3-manylinux_2_28_aarch64")
    files = names(wanted.archive(pip))
    assert "psutil/built-for-cp39-abi3-manylinux_2_28_aarch64" in files
    assert "trio/__init__.py" in files
    assert not [name for name in files if name.endswith((".so", ".pyd"))]
