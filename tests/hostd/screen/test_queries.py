import pytest

from hostd.screen.emulator import Reply, Status
from tests.hostd.screen.attaching import emulate

SIZE = (10, 4)
MODES = [*range(70), *range(1000, 1018), 1047, 1048, 1049, 2004, 2026, 2027, 2031]
EVERY_MODE_QUERY = "".join(f"\x1b[{prefix}{mode}$p" for prefix in ("", "?") for mode in MODES)

AS_IN_XTERM_JS = {
    "attributes": "\x1b[c\x1b[0c\x1b[1c\x1b[>c\x1b[>1c\x1b[=c",
    "status": "\x1b[5n\x1b[?15n\x1b[?996n",
    "the cursor": "\x1b[6nab\r\n端\x1b[6n\x1b[?6n",
    "the cursor at a pending wrap": "0123456789\x1b[6n",
    "the cursor under a log": "line\r\n" * 20 + "$ \x1b[6n",
    "modes at the start": EVERY_MODE_QUERY,
    "modes once set": "\x1b[4;20h\x1b[?1;6;12;45;66;1002;1004;1016;1049;2004;2026;2027h\x1b[?7;25l" + EVERY_MODE_QUERY,
    "settings": "\x1b[2;3r" + "".join(f"\x1bP$q{name}\x1b\\" for name in ("r", "m", " q", '"p', '"q', "s")),
    "what it lacks": "\x1b[?u\x1b[>0q\x1b[14t\x1b[18t\x1bP+q544e\x1b\\\x1b_Gi=1,a=q;AAAA\x1b\\\x1b]99;i=1:p=?;\x07\x05",
}


def effects_of(*steps):
    return emulate(SIZE, *steps)[1]


@pytest.mark.parametrize("output", AS_IN_XTERM_JS.values(), ids=AS_IN_XTERM_JS)
def test_it_answers_as_xterm_js_does(oracle, output):
    assert effects_of(output) == [Reply(data) for data in oracle.replies(SIZE, output)]


@pytest.mark.parametrize(
    ("output", "answers"),
    [
        ("\x1b]10;?\x07", ["10;rgb:d8d8/dada/e0e0"]),
        ("\x1b]11;?\x1b\\", ["11;rgb:1515/1616/1a1a"]),
        ("\x1b]10;?;?\x07", ["10;rgb:d8d8/dada/e0e0", "11;rgb:1515/1616/1a1a"]),
        ("\x1b]11;#abc\x07\x1b]11;?\x07", ["11;rgb:a0a0/b0b0/c0c0"]),
        ("\x1b]11;#abc\x07\x1b]111\x07\x1b]11;mauve\x07\x1b]11;?\x07", ["11;rgb:1515/1616/1a1a"]),
        ("\x1b]4;1;#ff0000\x07\x1b]104\x07\x1b]4;1;?\x07\x1b]12;?\x07", []),
        ("\x1b]7501;?\x1b\\", ["7501;?:states=idle,working,done,blocked,error:kinds=permission,question,auth"]),
    ],
)
def test_it_answers_for_colours_and_status(output, answers):
    assert effects_of(output) == [Reply(f"\x1b]{answer}\x1b\\".encode()) for answer in answers]


def test_effects_come_in_order_with_the_byte_that_completes_them():
    emulator, _ = emulate(SIZE, "a log\r\n" * 30)
    output = b"\x1b]7501;state=working:app=codex\x07\x1b[5n\x1b]7501;state=done;x\x1b\\"
    effects = {end: found for end in range(len(output)) if (found := emulator.feed(output[end : end + 1]))}
    assert effects == {
        output.index(b"\x07"): [Status("state=working:app=codex")],
        output.index(b"5n") + 1: [Reply(b"\x1b[0n")],
        output.rindex(b"\x1b"): [Status("state=done;x")],
    }


def test_a_cancelled_status_is_not_reported():
    assert effects_of("\x1b]7501;state=done\x18") == []


def test_a_snapshot_asks_nothing():
    emulator, _ = emulate(SIZE, *AS_IN_XTERM_JS.values(), "\x1b]7501;state=idle\x07\x1b]11;?\x07")
    assert effects_of(emulator.snapshot().data) == []
