"""The systems that installers are made for."""

import platform
from dataclasses import dataclass

PYTHON_VERSION = "3.13"
OLDEST_GLIBC = "2.34"
OLDEST_MACOS = "14.0"


@dataclass(frozen=True)
class Platform:
    name: str
    conda: str  # conda-forge's name for it
    wheels: str  # uv's

    @property
    def windows(self) -> bool:
        return self.name.startswith("windows")

    @property
    def site_packages(self) -> str:
        return "Lib/site-packages" if self.windows else f"lib/python{PYTHON_VERSION}/site-packages"


LINUX = Platform("linux-x64", "linux-64", f"x86_64-manylinux_{OLDEST_GLIBC.replace('.', '_')}")
WINDOWS = Platform("windows-x64", "win-64", "x86_64-pc-windows-msvc")
MACOS_X64 = Platform("macos-x64", "osx-64", "x86_64-apple-darwin")
MACOS_ARM64 = Platform("macos-arm64", "osx-arm64", "aarch64-apple-darwin")

_BUILDERS = {("Linux", "x86_64"): LINUX, ("Darwin", "x86_64"): MACOS_X64, ("Darwin", "arm64"): MACOS_ARM64}
THIS_MACHINE = _BUILDERS.get((platform.system(), platform.machine()))
