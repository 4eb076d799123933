"""Gathers what a recipe can be suggested from. A file that cannot be understood suggests nothing."""

import json
import posixpath
import re
from contextlib import suppress

from hostd.checkout.copying import INCLUDE_FILE
from hostd.checkout.patterns import Patterns
from hostd.checkout.primary import Primary
from hostd.checkout.status import read_status
from protocol.checkout import Survey
from protocol.errors import IcodeError

MAX_NAMES = 2000
MAX_ENV_FILES = 20

_ENV_FILE = re.compile(r"\.env(\..+)?|.+\.env|\.envrc|\.dev\.vars")
_MAKE_TARGET = re.compile(r"^([\w-]+) *:(?!:?=)", re.MULTILINE)


async def survey(primary: Primary) -> Survey:
    return Survey(
        files=(await primary.names())[:MAX_NAMES],
        package_scripts=_script_names(await _text(primary, "package.json")),
        make_targets=_MAKE_TARGET.findall(await _text(primary, "Makefile")),
        env_files=[] if primary.bare else await _env_files(primary),
    )


async def _text(primary: Primary, name: str) -> str:
    with suppress(IcodeError):
        return await primary.config(name)
    return ""


def _script_names(package: str) -> list[str]:
    with suppress(ValueError, RecursionError):
        match json.loads(package):
            case {"scripts": dict(scripts)}:
                # `npm init` writes a test script that only fails.
                return [name for name, command in scripts.items() if "no test specified" not in str(command)]
    return []


async def _env_files(primary: Primary) -> list[str]:
    included = Patterns.parse([await _text(primary, INCLUDE_FILE)])
    ignored = (await read_status(primary.git, ignored=True)).ignored
    found = (path for path in ignored if _ENV_FILE.fullmatch(posixpath.basename(path)))
    return [path for path in found if not included.want(path)][:MAX_ENV_FILES]
