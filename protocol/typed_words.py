"""A command that a person has typed into one field."""

import re
import shlex


def split_words(text: str) -> list[str]:
    r"""As a shell splits it, except that C:\tools keeps its backslash and curly quotes quote. Raises ValueError."""
    lexer = shlex.shlex(text if re.search("[\"']", text) else re.sub("[“”]", '"', text), posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = "" if re.search(r"\\\w", text) else "\\"
    return list(lexer)
