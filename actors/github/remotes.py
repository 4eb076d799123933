"""Which repository a git remote names, on the hosts that gh knows."""

import re
import sys
from collections.abc import Collection, Mapping
from pathlib import Path

PUBLIC = "github.com"

_ALIASES = {"www.github.com": PUBLIC, "ssh.github.com": PUBLIC}
_HOST = r"(?P<host>[a-z0-9][a-z0-9.-]*)"
_PORT = r"(?::[0-9]+)?"  # git's alone: gh refuses a host that has one
_PART = r"(?!\.\.?(?:/|$))[\w.-]+?"
_PATH = rf"(?P<path>{_PART}/{_PART})"
_ENDING = r"(?:\.git)?/*"
_FLAGS = re.ASCII | re.IGNORECASE
_URL = re.compile(rf"(?:https?|ssh|git|git\+ssh|ssh\+git)://(?:[^/]*@)?{_HOST}{_PORT}/{_PATH}{_ENDING}", _FLAGS)
_SCP_LIKE = re.compile(rf"(?:[^/:]*@)?{_HOST}:/?{_PATH}{_ENDING}", _FLAGS)
REPOSITORY = re.compile(f"{_HOST}/{_PATH}", _FLAGS)


def repository_of(url: str, hosts: Collection[str]) -> str | None:
    if not (found := _URL.fullmatch(url.strip()) or _SCP_LIKE.fullmatch(url.strip())):
        return None
    host = _ALIASES.get(found["host"].lower(), found["host"].lower())
    return f"{host}/{found['path']}" if host in hosts else None


def hosts_file(variables: Mapping[str, str]) -> Path:
    """Where `gh help environment` says that it is."""
    if sys.platform == "win32" and "APPDATA" in variables and not variables.get("XDG_CONFIG_HOME"):
        return Path(variables.get("GH_CONFIG_DIR") or Path(variables["APPDATA"], "GitHub CLI"), "hosts.yml")
    configs = variables.get("XDG_CONFIG_HOME") or Path(variables.get("HOME") or Path.home(), ".config")
    return Path(variables.get("GH_CONFIG_DIR") or Path(configs, "gh"), "hosts.yml")


def known_hosts(variables: Mapping[str, str], hosts_yml: str) -> set[str]:
    """Only the file's top-level keys are read: below them may be tokens."""
    listed = re.findall(r"""^["']?(\w[\w.-]*)["']?:(?:\s|$)""", hosts_yml, re.MULTILINE)
    return {host.lower() for host in (PUBLIC, variables.get("GH_HOST"), *listed) if host}
