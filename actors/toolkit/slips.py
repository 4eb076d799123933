"""Names what people and their editors get wrong in a file of settings. A parser says only where it stopped."""

import re

BACKSLASHES = r"Between double quotes a backslash must be doubled. Write a path as C:\\tools\\x, or with /."
IN_ANY_FORMAT = {
    r"\x00": "It seems to be UTF-16. Save it as UTF-8.",
    r"\r.": "Its lines end in CR alone. Save it with LF or CRLF.",
    r"^\s*+```": "Remove the Markdown fence around it.",
    r"^(<{7}|={7}|>{7})": "Resolve the merge conflict in it.",
    r"[“”„‘’]": "Replace the curly quotes with straight ones.",
    r"[\xa0\u2000-\u200f\u202f\u2060\u3000\ufeff]": "That line holds an invisible character. Type its spaces anew.",
    r'"[^"\\]*+\\(?![\\"])': BACKSLASHES,
}
IN_TOML = {
    **IN_ANY_FORMAT,
    r"^\s*+(//|;|/\*)|\s//": "A comment begins with #.",
    r'^\s*+[\w."-]++\s*+:': "Put = between a key and its value.",
    r"=\s*+(True|False|TRUE|FALSE|yes|no|on|off)\s*$": "Write true or false.",
    r"=\s*+(?!true|false)[^\s\"'\[{\d]": "Put the text in quotes.",
    r"""=\s*+("[^"]*"|'[^']*'|\w+|\[[^\[\]]*\])\s*+[,;]\s*$""": "End the line with its value.",
}
IN_JSON = {**IN_ANY_FORMAT, r"^\s*+#": "A comment begins with //.", r"'\s*+:": "Use double quotes."}

# What \t, \n, \b, \f and \r leave of C:\new, tools\build or .\test.cmd. Such a file is valid, and means something else.
_SPOILT_PATH = re.compile(r"\b[A-Za-z]:[\t\n]\w|[\w.:][\b\f\r]\w|\.\t\w|\w\t[\w-]++[./\\]\w")


def hint(text: str, line: int, slips: dict[str, str]) -> str:
    """For a text that could not be read at this line, counted from 1."""
    faulty = "".join(text.split("\n")[line - 1 : line])[:2000]
    return next((advice for slip, advice in slips.items() if re.search(slip, faulty)), "")


def has_spoilt_path(value: object) -> bool:
    """In a text, or in a list of them."""
    texts = value if isinstance(value, list) else [value]
    return any(isinstance(text, str) and _SPOILT_PATH.search(text) for text in texts)
