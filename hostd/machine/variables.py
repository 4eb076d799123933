"""Which environment variables are the user's own, and which only tell how iCode happened to be started."""

import base64
import json
import os
import sys
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path


def _names(text: str, prefix: str = "") -> frozenset[str]:
    return frozenset(prefix + name for name in text.split())


_ICODE = _names("SESSION TOKEN SOCKET BRIEFING REMINDER RESOLVING_ENVIRONMENT", "ICODE_")
_ONE_GIT_COMMAND = _names(
    """DIR WORK_TREE IMPLICIT_WORK_TREE COMMON_DIR INDEX_FILE OBJECT_DIRECTORY ALTERNATE_OBJECT_DIRECTORIES NAMESPACE
    PREFIX INTERNAL_SUPER_PREFIX GRAFT_FILE SHALLOW_FILE NO_REPLACE_OBJECTS REPLACE_REF_BASE QUARANTINE_PATH CONFIG
    CONFIG_PARAMETERS REFLOG_ACTION AUTHOR_DATE COMMITTER_DATE LITERAL_PATHSPECS GLOB_PATHSPECS NOGLOB_PATHSPECS
    ICASE_PATHSPECS""",
    "GIT_",
)
_ONE_SHELL = _names("_ PWD OLDPWD SHLVL")
_ONE_TERMINAL = _names(
    """TERM COLORTERM COLORFGBG TERMCAP COLUMNS LINES TERM_PROGRAM TERM_PROGRAM_VERSION TERM_SESSION_ID TERM_FEATURES
    TERMINAL_EMULATOR LC_TERMINAL LC_TERMINAL_VERSION TMUX TMUX_PANE STY WINDOW WINDOWID VTE_VERSION WT_SESSION
    WT_PROFILE_ID GPG_TTY SSH_TTY ZELLIJ ZELLIJ_PANE_ID ZELLIJ_SESSION_NAME XTERM_VERSION"""
)
_TERMINAL_PREFIXES = ("ITERM_", "KITTY_", "WEZTERM_", "ALACRITTY_", "GHOSTTY_", "KONSOLE_", "GNOME_TERMINAL_")

_PYTHON = _names("PYTHONPATH PYTHONHOME PYTHONSAFEPATH PYTHONEXECUTABLE __PYVENV_LAUNCHER__ UV_RUN_RECURSION_DEPTH")
_APPIMAGE = _names("APPIMAGE APPDIR ARGV0 OWD")
_VIRTUAL_ENVIRONMENT = _names("VIRTUAL_ENV VIRTUAL_ENV_PROMPT")
_PROGRAMS = "Scripts" if sys.platform == "win32" else "bin"  # its folder on PATH
_DIRENV = _names("DIFF DIR FILE WATCHES", "DIRENV_")
# By name, never by prefix: people configure these agents through CLAUDE_CODE_* and CODEX_* too.
_PARENT_AGENT = (
    _names("CLAUDECODE AI_AGENT CLAUDE_PID CLAUDE_EFFORT CLAUDE_PROJECT_DIR OPENCODE OPENCODE_PID")
    | _names(
        """SESSION_ID ENTRYPOINT EXECPATH CHILD_SESSION CHILD_NOTES_DIR SESSION_ATTENDED LAUNCHED_BY_SESSION_IDS
        MESSAGING_SOCKET MESSAGING_TOKEN STARTER_READS_FOLDER_SETTINGS PERSONS_COREDUMP_FILTER""",
        "CLAUDE_CODE_",
    )
    | _names(
        """THREAD_ID SESSION_ID TOOL_CALL_ID CI VERSION PERMISSION_PROFILE SANDBOX_NETWORK_DISABLED MANAGED_BY_NPM
        MANAGED_PACKAGE_ROOT APPLY_PATCH_PRESERVE_LINE_ENDINGS""",
        "CODEX_",
    )
)
# A person may want these too, so they go only where a parent agent shows itself.
_IMPOSED_BY_AGENTS = {
    "AGENT": "1",
    "GIT_EDITOR": "true",
    "NO_COLOR": "1",
    "PAGER": "cat",
    "GIT_PAGER": "cat",
    "GH_PAGER": "cat",
}


def home_of(variables: Mapping[str, str]) -> Path:
    """As the agents see it. On Windows only Git's shell goes by HOME."""
    return Path(variables.get("USERPROFILE" if sys.platform == "win32" else "HOME") or Path.home())


def without_circumstances(variables: Mapping[str, str]) -> dict[str, str]:
    """Drops what describes one terminal, shell, git command or iCode session, whoever set it."""
    dropped = _ICODE | _ONE_GIT_COMMAND | _ONE_SHELL | _ONE_TERMINAL
    return {
        name: value
        for name, value in variables.items()
        if name not in dropped and not name.startswith(_TERMINAL_PREFIXES)
    }


def scrub_inherited(inherited: Mapping[str, str], own_venv: str | None) -> dict[str, str]:
    """Also drops what came from a parent agent, from iCode's Python, or from the project in which iCode was started.

    The user's rc files may set any of it again.
    """
    inherited = _before_direnv(inherited)
    dropped = set(_PARENT_AGENT | _PYTHON | _APPIMAGE | _VIRTUAL_ENVIRONMENT)
    if _PARENT_AGENT & inherited.keys():
        dropped |= {name for name, value in _IMPOSED_BY_AGENTS.items() if inherited.get(name) == value}
    if "ICODE_SESSION" in inherited:
        dropped.add("OPENCODE_CONFIG_CONTENT")
    kept = {
        name: value
        for name, value in without_circumstances(inherited).items()
        if name not in dropped and not name.startswith("NICEGUI_")
    }
    programs = {Path(os.path.normpath(venv), _PROGRAMS) for venv in (own_venv, inherited.get("VIRTUAL_ENV")) if venv}
    folders = [folder for folder in os.get_exec_path(inherited) if Path(os.path.normpath(folder)) not in programs]
    return {**kept, "PATH": os.pathsep.join(folders)}


def _before_direnv(variables: Mapping[str, str]) -> Mapping[str, str]:
    """direnv records the previous ("p") and the new ("n") values of what it has changed."""
    with suppress(KeyError, ValueError, TypeError, zlib.error):
        change = json.loads(zlib.decompress(base64.urlsafe_b64decode(variables["DIRENV_DIFF"])))
        unchanged = {name: value for name, value in variables.items() if name not in change["n"]}
        return {name: value for name, value in (unchanged | change["p"]).items() if name not in _DIRENV}
    return variables


def with_inherited_path(login: Mapping[str, str], inherited: Mapping[str, str]) -> dict[str, str]:
    """Debian's /etc/profile resets PATH, which would lose what the person had when they started iCode."""
    folders = os.get_exec_path(login)
    lost = [folder for folder in os.get_exec_path(inherited) if folder not in folders and os.path.isabs(folder)]
    return {**login, "PATH": os.pathsep.join(dict.fromkeys(lost + folders))}
