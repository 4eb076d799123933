"""deb, rpm and AppImage."""

import shlex
import textwrap
import uuid
from pathlib import Path

from bootstrap import PROJECT, run

from installers.build import DESCRIPTION, SUMMARY, Build, sortable, write, write_icon, write_script
from installers.libraries import WINDOW_LIBRARIES
from installers.platforms import OLDEST_GLIBC
from protocol import VERSION

DESKTOP_ENTRY = "usr/share/applications/icode.desktop"
ICON = "usr/share/icons/hicolor/256x256/apps/icode.png"


def deb(build: Build) -> None:
    root = build.scratch
    _lay_system_files(build, root)
    depends = ["git (>= 1:2.38)", f"libc6 (>= {OLDEST_GLIBC})", "libgcc-s1", "libstdc++6"]
    depends += WINDOW_LIBRARIES.values() if build.native else []
    fields = {
        "Package": "icode",
        "Version": sortable(),
        "Architecture": "amd64",
        "Maintainer": "The iCode authors",
        "Section": "devel",
        "Priority": "optional",
        "Installed-Size": sum(path.lstat().st_size for path in root.rglob("*")) // 1024,
        "Depends": ", ".join(depends),
        "Description": "\n ".join([SUMMARY, *textwrap.wrap(DESCRIPTION, 76)]),
    }
    write(root / "DEBIAN/control", "".join(f"{name}: {value}\n" for name, value in fields.items()))
    compression = ["-Zgzip", "-z1"] if build.fast else ["-Zxz"]
    run("dpkg-deb", "--root-owner-group", *compression, "--build", root, build.output)


def rpm(build: Build) -> None:
    root = build.scratch / "root"
    _lay_system_files(build, root)
    # By library, since each distribution has its own names for the packages.
    libraries = ["libgcc_s.so.1", "libstdc++.so.6", *(WINDOW_LIBRARIES if build.native else [])]
    requires = ["git-core >= 2.38", f"glibc >= {OLDEST_GLIBC}", *(f"{name}()(64bit)" for name in libraries)]
    spec = f"""\
        Name: icode
        Version: {sortable()}
        Release: 1
        Summary: {SUMMARY}
        License: MIT
        AutoReqProv: no
        Requires: {", ".join(requires)}

        %description
        {DESCRIPTION}

        %install
        cp -al {shlex.quote(str(root)).replace("%", "%%")}/. "$RPM_BUILD_ROOT"

        %files
        /opt/icode
        /usr/bin/icode
        /usr/share/doc/icode
        /{DESKTOP_ENTRY}
        /{ICON}
        """
    write(build.scratch / "icode.spec", textwrap.dedent(spec))
    macros = {
        "_topdir": build.scratch,
        "_rpmfilename": "icode.rpm",
        "_binary_payload": "w1.gzdio" if build.fast else "w6T0.xzdio",
        "__os_install_post": "%{nil}",  # it would strip the libraries, which the packages' RECORD files vouch for
        "debug_package": "%{nil}",
        "_build_id_links": "none",
    }
    defines = [f"--define={name} {value}" for name, value in macros.items()]
    run("rpmbuild", "--quiet", "-bb", "--target", "x86_64", *defines, build.scratch / "icode.spec")
    (build.scratch / "RPMS/icode.rpm").rename(build.output)


def appimage(build: Build) -> None:
    root = build.scratch
    _lay_system_files(build, root)
    write_script(root / "AppRun", "AppRun")
    write(root / "build", f"{VERSION}-{uuid.uuid4().hex[:8]}\n")
    for name, original in {"icode.desktop": DESKTOP_ENTRY, "icode.png": ICON, ".DirIcon": ICON}.items():
        (root / name).symlink_to(original)
    level = ["--mksquashfs-opt=-Xcompression-level", "--mksquashfs-opt=1"] if build.fast else []
    run("env", "ARCH=x86_64", "appimagetool", "--no-appstream", *level, root, build.output)


def _lay_system_files(build: Build, root: Path) -> None:
    build.move_folder(root / "opt/icode")
    write_script(root / "opt/icode/bin/icode", "icode")
    (root / "usr/bin").mkdir(parents=True)
    (root / "usr/bin/icode").symlink_to("../../opt/icode/bin/icode")
    entry = {
        "Type": "Application",
        "Name": "iCode",
        "Comment": SUMMARY,
        "Exec": "icode ui --native",
        "Icon": "icode",
        "Categories": "Development;",
        "StartupWMClass": "icode",
    }
    write(root / DESKTOP_ENTRY, "[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in entry.items()))
    write_icon(root / ICON)
    bundled = "Python and the libraries under /opt/icode have their own licences: see licenses/ and each .dist-info.\n"
    write(root / "usr/share/doc/icode/copyright", f"{(PROJECT / 'LICENSE').read_text()}\n{bundled}")
