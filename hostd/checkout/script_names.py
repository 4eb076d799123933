"""Which files a shell command may run, judged from its words alone. In doubt a file counts."""

import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice, takewhile
from typing import Self

from attrs import define, frozen

MAX_EXPANSIONS = 200  # of one word
MAX_PATTERNS = 10_000
MAX_WORK = 2_000_000  # characters looked at, since variables, braces and `cd` multiply each other

_SUFFIXES = (".sh", ".bash", ".zsh", ".fish", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".ps1")
_INTERPRETER = re.compile(r"\.|source|(ba|da|z|k)?sh|fish|python[\d.]*|node|ruby|perl|php")
_PRINTS_ROOT = r"\s*(pwd( -[LP])?|git\s+rev-parse\s+--show-toplevel)\s*"
_ROOT = re.compile(
    rf"\$(ICODE_PROJECT_ROOT|PWD)\b|\$\{{(ICODE_PROJECT_ROOT|PWD)\}}|\$\({_PRINTS_ROOT}\)|`{_PRINTS_ROOT}`"
)
_SUBSTITUTION = re.compile(r"\$\([^()]*\)|`[^`]*`")
_VARIABLE = re.compile(r"\$(\w+|[@*?#!$])|\$\{(\w++)(?::?-([^{}]*)|[^{}]*)\}")
_BRACES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_ASSIGNMENT = re.compile(r"""\b(\w+)=("[^"]*"|'[^']*'|[^\s;&|()]*)|\bfor\s+(\w+)\s+in\s+([^;\n]*)""")
_BARE_WORD = re.compile(r"""[^\s;&|()<>'"`=]+""")
_WILDCARD = re.compile(r"[*?]|\[[^\[]*\]")
_UNKNOWN = "\1"  # stands for what only running the command would tell


class _TooIntricate(Exception):
    pass


@define
class _Work:
    left: int = MAX_WORK

    def on(self, text: str) -> str:
        self.left -= len(text) + 20
        if self.left < 0:
            raise _TooIntricate
        return text


@frozen
class Names:
    patterns: dict[str, bool]  # paths and globs from the checkout's top, and whether each follows an interpreter

    @classmethod
    def of(cls, command: str) -> Self:
        """A command that is too intricate to follow may run any script."""
        command = _ROOT.sub(".", command)
        flat = _without_substitutions(command)
        variables, patterns, work = _variables(flat), dict[str, bool](), _Work()
        with suppress(_TooIntricate, RecursionError):
            for words in dict.fromkeys(map(tuple, (*_readings(command), *_readings(flat)))):
                for pattern, interpreted in _patterns(words, variables, work):
                    patterns[pattern] = interpreted or patterns.get(pattern, False)
            if len(patterns) <= MAX_PATTERNS:
                return cls(patterns)
        return cls({"**/*": False})

    @property
    def globs(self) -> list[str]:
        return list(filter(_WILDCARD.search, self.patterns))

    @property
    def roots(self) -> set[str]:
        """The files and folders below which all matches lie."""
        fixed = (takewhile(lambda name: not _WILDCARD.search(name), pattern.split("/")) for pattern in self.patterns)
        return {"/".join(names) or "." for names in fixed}

    def among(self, files: Iterable[str]) -> dict[str, bool]:
        """The named ones, and whether each is a script even if it is not executable."""
        named, globs = {}, self.globs
        for path in sorted(files):
            matching = [path] if path in self.patterns else []
            matching += (glob for glob in globs if _matches(path.split("/"), glob.split("/")))
            if matching:
                named[path] = path.endswith(_SUFFIXES) or any(self.patterns[pattern] for pattern in matching)
        return named


def _without_substitutions(command: str) -> str:
    while (flatter := _SUBSTITUTION.sub(_UNKNOWN, command)) != command:
        command = flatter
    return command


def _variables(command: str) -> dict[str, list[str]]:
    """Every value that the command gives each, by assignment or in a loop."""
    variables: dict[str, list[str]] = {}
    for name, value, loop, items in _ASSIGNMENT.findall(command):
        variables.setdefault(name or loop, []).extend(
            dict.fromkeys(word for words in _readings(value or items) for word in words)
        )
    return variables


def _readings(command: str) -> list[list[str]]:
    """Without regard to quotes, which finds the script in `sh -c './a.sh; b'`, and as a shell reads them."""
    readings = [_BARE_WORD.findall(text) for text in (command, re.sub("['\"]", "", command))]
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    with suppress(ValueError):
        readings.append(list(lexer))
    return readings


def _patterns(words: Iterable[str], variables: Mapping[str, list[str]], work: _Work) -> Iterator[tuple[str, bool]]:
    folders, previous = [""], list[str]()
    for word in (word for word in words if not word.startswith("-")):
        values = list(islice(_expand(word, variables, work), MAX_EXPANSIONS))
        interpreted = any(_INTERPRETER.fullmatch(posixpath.basename(value)) for value in previous)
        for path in (posixpath.normpath(posixpath.join(folder, value)) for folder in folders for value in values):
            if pattern := _as_pattern(work.on(path)):
                yield pattern, interpreted
        if previous == ["cd"]:  # a subshell or a later `cd -` may undo it, so every folder stays possible
            folders = list(dict.fromkeys([*folders, *values, *(posixpath.join(folders[-1], each) for each in values)]))
        previous = values


def _expand(word: str, variables: Mapping[str, list[str]], work: _Work) -> Iterator[str]:
    if found := _VARIABLE.search(work.on(word)):
        name = found[1] or found[2]
        values = [*(variables.get(name) or [_UNKNOWN]), *filter(None, [found[3]])]
        others = {other: its for other, its in variables.items() if other != name}  # as in PATH=$PATH:bin
        heads = (word[: found.start()] + each for value in values for each in _expand(value, others, work))
        for head in heads:
            yield from _expand(head.replace("$", "") + word[found.end() :], variables, work)
    elif found := _BRACES.search(word):
        for choice in found[1].split(","):
            yield from _expand(word[: found.start()] + choice + word[found.end() :], variables, work)
    else:
        yield word


def _as_pattern(path: str) -> str | None:
    """An unknown folder may be any, and an unknown part of a name anything. A path of nothing else names no file."""
    *folders, name = path.split("/")
    if path.split("/")[0] in ("", ".", "..") or (_UNKNOWN in path and not path.strip(f"{_UNKNOWN}/*")):
        return None
    return "/".join([*("**" if folder == _UNKNOWN else folder for folder in folders), name]).replace(_UNKNOWN, "*")


def _matches(path: Sequence[str], glob: Sequence[str]) -> bool:
    reached = {0}  # how many of the path's names the glob can have taken so far
    for part in glob:
        rest = {at for at in reached if at < len(path)}
        if not rest:
            return False
        if part == "**":
            reached = set(range(min(rest), len(path) + 1))
        else:
            reached = {at + 1 for at in rest if fnmatchcase(path[at], part.replace("[^", "[!"))}
    return len(path) in reached
