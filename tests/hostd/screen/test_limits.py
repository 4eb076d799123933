"""Whatever a program prints, the emulator stays within its bounds and says what it left out."""

import gc
import sys
from random import Random

import pytest

from hostd.screen.emulator import Emulator, Reply
from tests.hostd.screen.attaching import emulate, late_and_early_views, split
from tests.hostd.screen.programs import KINDS

MEBIBYTE = 2**20


def numbered(count, ending="\r\n"):
    return "".join(f"{number}{ending}" for number in range(count))


def bytes_held(emulator):
    """The size of the data that the emulator can reach, without code and modules."""
    seen, waiting = {}, [emulator]
    while waiting:
        item = waiting.pop()
        if id(item) not in seen and not isinstance(item, type) and not hasattr(item, "__globals__"):
            seen[id(item)] = sys.getsizeof(item)
            waiting += gc.get_referents(item)
    return sum(seen.values())


@pytest.mark.parametrize("ending", ["\r\n", "\t\r\n", " wraps around\r\n"], ids=["skipped", "drawn", "wrapped"])
def test_scrollback_is_truncated_exactly_when_a_row_is_lost(oracle, ending):
    output = numbered(2501 if "wraps" in ending else 5002, ending).encode()
    reads = split(Random(1), output, (500,))
    emulator, _ = emulate((12, 3), *reads)
    assert not emulator.snapshot().truncated
    assert not emulator.text()[1]
    emulator.feed(b"\r\n")
    assert emulator.snapshot().truncated
    assert emulator.text()[1]
    late, early = late_and_early_views(oracle, (12, 3), [*reads, *split(Random(1), output, (500,))])
    assert late == early
    assert len(late["primary"]) == 5003


def test_clearing_the_scrollback_ends_the_truncation():
    assert not emulate((12, 3), numbered(6000), "\x1b[3J")[0].snapshot().truncated


def test_a_heavy_scrollback_loses_its_oldest_lines():
    heavy = "\x1b[38;2;100;100;100mx\x1b[m" * 50
    picture = emulate((80, 5), numbered(4000, heavy + "\r\n"))[0].snapshot()
    assert picture.truncated
    assert 2.5 * MEBIBYTE < len(picture.data) <= 3 * MEBIBYTE
    numbers = [int(line.rstrip("x")) for line in emulate((80, 5), picture.data)[0].text()[0].splitlines()]
    assert numbers == list(range(numbers[0], 4000))


def test_a_heavy_screen_loses_its_top_rows():
    links = "".join(f"\x1b]8;;https://example.com/{letter * 2000}\x07{letter}" for letter in "ab") * 50
    picture = emulate((100, 20), links * 20)[0].snapshot()
    assert picture.truncated
    assert len(picture.data) <= 3 * MEBIBYTE
    rows = emulate((100, 20), picture.data)[0].text()[0]
    assert rows.startswith(" " * 100)
    assert rows.endswith("ab" * 500)


@pytest.mark.parametrize(
    ("start", "endless"),
    [
        ("", "no line end "),
        ("\r\n" * 9, "no line end "),
        ("e", "\u0301"),
        ("\x1b]52;c;", "AAAA"),
        ("\x1bPq", "#0~~"),
        ("\x1b_G", "AAAA"),
        ("\x1b[", "1;"),
        ("\x1b[", "9"),
        ("\x1b", " "),
        ("", "\rover and over"),
        ("", "\x1b[?47l\rhidden\x1b[?47h"),
    ],
)
def test_endless_output_takes_bounded_memory(start, endless):
    emulator, _ = emulate((40, 4), start)
    for _ in range(40):
        emulator.feed(endless.encode() * (25_000 // len(endless)))
    assert bytes_held(emulator) < 0.6 * MEBIBYTE
    assert emulator.feed(b"m\x1b\\\x1b[5n") == [Reply(b"\x1b[0n")]


def test_ever_new_sequences_take_bounded_memory():
    emulator, _ = emulate((40, 4), *(f"\x1b[{number}C" for number in range(40_000)))
    assert bytes_held(emulator) < 4 * MEBIBYTE


@pytest.mark.parametrize("read_size", [1000, 10**6])
def test_an_overlong_sequence_is_ignored_up_to_its_end(read_size):
    output = f"a\x1b]7501;{'x' * 70_000}\x07b\x1b[{'0' * 70_000}2Jc".encode()
    emulator, effects = emulate((40, 4), *split(Random(1), output, (read_size,)))
    assert (effects, emulator.text()) == ([], ("abc", False))


@pytest.mark.parametrize("count", ["65535", "9" * 5000], ids=["large", "absurd"])
def test_huge_counts_are_clamped(count):
    finals = [*"@ABCDEFGHIJKLMPSTXZ`abdefgmr", " @", " A", "'}", "'~"]
    emulator, _ = emulate((40, 4), *(f"x\x1b[{count};{count}{final}" for final in finals), "\x1b[2J\x1b[Hend")
    assert emulator.text()[0].endswith("end")
    assert len(emulator.text()[0]) < 5000


def test_any_bytes_at_any_size_leave_a_terminal_that_works():
    makers = [maker for kind in KINDS.values() for maker in kind]
    for seed in range(150):
        random = Random(seed)
        emulator = Emulator(random.randint(2, 9), random.randint(1, 5))
        for _ in range(60):
            step = random.choice(makers)(random)
            if isinstance(step, tuple):
                emulator.resize(random.randint(2, 12), random.randint(1, 6))
                emulator.snapshot()
                continue
            emulator.feed(step.encode() + random.choice([b"", b"", random.randbytes(6), odd_sequence(random)]))
        emulator.feed(b"\x18\x1bcok")
        assert emulator.text() == ("ok", False), seed


def odd_sequence(random):
    parameters = "".join(random.choices("0123458;;:", k=random.randrange(7)))
    opening, middle = random.choice(["[", "[", "[?", "[>", "]", "P", ""]), random.choice(["", "", "", " ", "$", "!"])
    return f"\x1b{opening}{parameters}{middle}{chr(random.randrange(0x30, 0x7F))}".encode()


def test_the_largest_screen_comes_back(oracle):
    late, early = late_and_early_views(oracle, (1000, 500), [numbered(600), "\x1b[44m\x1b[250;990H", "端" * 600])
    assert late == early


def test_the_alternate_screen_takes_no_memory_until_it_is_shown():
    emulator = Emulator(200, 60)
    hidden = bytes_held(emulator)
    emulator.feed(b"\x1b[?1049h")
    assert bytes_held(emulator) > 1.6 * hidden
