"""Which files a shell command may run, judged from its words alone."""

import posixpath
import re
import shlex
from contextlib import suppress

_SUFFIXES = (".sh", ".bash", ".zsh", ".fish", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".ps1")
_INTERPRETER = re.compile(r"\.|source|(ba|da|z|k)?sh|fish|python[\d.]*|node|ruby|perl|php")
_ROOT = re.compile(r"\$\{?(ICODE_PROJECT_ROOT|PWD)\}?\"?/")
_BARE_WORD = re.compile(r"""[^\s;&|()<>'"`=]+""")


def named_paths(command: str) -> dict[str, bool]:
    """Each word as a path in the checkout, and whether a file there is a script even if it is not executable."""
    paths: dict[str, bool] = {}
    for words in _readings(_ROOT.sub(lambda found: '"./' if '"' in found[0] else "./", command)):
        folders, previous = [""], ""
        for word in (word for word in words if not word.startswith("-")):
            if previous == "cd":  # a subshell or a later `cd -` may undo it, so every folder stays possible
                folders = list(dict.fromkeys([*folders, word, posixpath.join(folders[-1], word)]))
            interpreted = word.endswith(_SUFFIXES) or bool(_INTERPRETER.fullmatch(posixpath.basename(previous)))
            for path in (posixpath.normpath(posixpath.join(folder, word)) for folder in folders):
                if path.split("/")[0] not in ("", ".", ".."):
                    paths[path] = interpreted or paths.get(path, False)
            previous = word
    return paths


def _readings(command: str) -> list[list[str]]:
    """Without regard to quotes, which finds the script in `sh -c './a.sh; b'`, and as a shell reads them."""
    readings = [_BARE_WORD.findall(command)]
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    with suppress(ValueError):
        readings.append(list(lexer))
    return readings
