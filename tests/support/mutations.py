"""Strategies that damage sound samples. Purely random input would never get past a parser's first check."""

from hypothesis import strategies as st

from tests.support.odd_texts import ODD_TEXTS

FRAGMENTS = [
    *"\"'`\\/{}[]()<>,:;=#$%&*?!|@~^-+. \t\r\n\0\x1b\x07\x7f\x85\xa0\u2028\u202e\ufeff“”é²٣ſİ😀\ud83d\udce9",
    *("0", "-1", "31", "99", "9999", "0001", "9" * 5000, "1e999", "NaN", "null", "..", "**", "${", "\\u", "\\ud83d"),
]
_texts = st.sampled_from([*FRAGMENTS, ODD_TEXTS["markup"], ODD_TEXTS["a long word"]])
_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | _texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text"]), inner, max_size=2),
    max_leaves=3,
)


@st.composite
def damaged(draw, *samples):
    """One of the texts, with parts of it replaced, dropped or repeated."""
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.sampled_from([0, 1, 2, 4, 12, len(text)]))
        text = text[:start] + draw(_texts | st.sampled_from(["", text[start:end] * 3])) + text[end:]
    return text


@st.composite
def reshaped(draw, *samples):
    """One of the JSON values, with some part of it of another type, damaged or gone."""
    value = draw(st.sampled_from(samples))
    if not (value and isinstance(value, dict | list)) or draw(st.integers(0, 9)) == 9:
        return draw(damaged(value) | _values if isinstance(value, str) else _values)
    value, key = value.copy(), draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    part = value.pop(key)
    if draw(st.integers(0, 5)) < 5:
        part = draw(reshaped(part))
        value = value | {key: part} if isinstance(value, dict) else [*value[:key], part, *value[key:]]
    return value
