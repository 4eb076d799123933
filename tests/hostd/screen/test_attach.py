"""One case for each thing that a snapshot must carry. "⎋" is ESC, and the viewer attaches at "¦"."""

import pytest

from tests.hostd.screen.attaching import emulate, late_and_early_views

SIZE = (12, 5)
LOG = "".join(f"step {number}\r\n" for number in range(14))

CASES = {
    "nothing": "¦",
    "effects": "⎋[1mb⎋[2md⎋[22;3mi⎋[23;5mk⎋[25;7mr⎋[27;8mh⎋[28;9ms⎋[29;53mo⎋[55mn¦",
    "sixteen colours": "⎋[33;46ma⎋[95;102mb⎋[39mc⎋[49md¦",
    "indexed and true colours": "⎋[38;5;117;48;2;40;0;90ma⎋[38;2;1;2;3;1mb¦",
    "colours with colons": "⎋[38:5:99ma⎋[48:2::7:8:9mb⎋[38:2:7:8:9mc⎋[38;2::4:5:6md¦",
    "unfinished colours": "⎋[38;5ma⎋[48;2;9mb⎋[38mc⎋[38;5;300md¦",
    "underlines": "⎋[4ma⎋[21mb⎋[4:4mc⎋[4:0md⎋[4:9;58;2;3;1;4me⎋[59mf⎋[24mg¦",
    "the pen": "⎋[3;4:3;58:5:20;91;44m¦next",
    "scrollback": LOG + "¦$ ",
    "a colour that spans a log": "⎋[36m" + LOG + "⎋[1m" + LOG + "¦end",
    "a log with erases": LOG + "⎋[35m⎋[Kmain.c⎋[m⎋[K:7: a long enough line\r\n" * 9 + "¦",
    "a log ending mid-line": LOG + "downloading a large fi¦le",
    "a progress bar under a log": LOG + "10%\r55%¦\r100%",
    "cleared screen": LOG + "⎋[H⎋[2J¦top",
    "cleared scrollback": LOG + "⎋[3J¦",
    "gaps in scrollback": "a\tb⎋[2Cc\r\n" + LOG + "¦",
    "styled spaces": "a⎋[7m  ⎋[;4m  ⎋[;9m ⎋[m\r\n" + LOG + "⎋[7m ¦ ",
    "soft wraps": "the quick brown fox jumps over¦ it",
    "a wrap from scrollback onto the screen": "0123456789" * 8 + "¦",
    "a wrap after an erased row": "0123456789abcdef⎋[A⎋[3G⎋[K¦",
    "pending wrap": "twelve cells¦!",
    "pending wrap in another pen": "twelve cell⎋[31ms⎋[32m¦!",
    "pending wrap after a wide character": "ten cells.端¦!",
    "pending wrap cancelled": "twelve cells¦\rT",
    "no autowrap": "⎋[?7lmore than twelve¦ cells端",
    "reverse wrap": "⎋[?45hthirteen cell¦\b\b\bX",
    "a wide character skips the last column": "eleven cell端末¦",
    "a skipped column in scrollback": "⎋[7meleven cell⎋[42m端⎋[m\r\n" + LOG + "¦",
    "half a wide character overwritten": "端末機⎋[2Ga⎋[5Gb¦",
    "half a wide character edited": "端末機器⎋[2G⎋[P⎋[5G⎋[@\r\n端末⎋[2G⎋[2X¦",
    "combining marks": "n\u0303o\u0323\u0302 端\u0301¦",
    "a mark after the attach": "ree¦\u0301l",
    "a mark on the last column": "twelve celle¦\u0301x",
    "a mark with nothing to join": "a⎋[1m\u0301b⎋[m¦\u0301",
    "emoji": "✔\ufe0f🚀🧑\u200d💻🇳🇴⎋[11G|¦",
    "erase with a background": "⎋[45m⎋[2J⎋[2;3H⎋[42m⎋[K⎋[3;4H⎋[43m⎋[1K⎋[m⎋[2X¦",
    "scrolling with a background": LOG + "⎋[41mred\r\n\r\n⎋[m" + LOG + "⎋[44m\n¦\n",
    "a background that wraps": LOG + "twelve cells⎋[41mx⎋[m\r\n" + LOG + "¦",
    "insert and delete characters": "abcdefgh⎋[3G⎋[44m⎋[2@⎋[7G⎋[3P¦",
    "insert and delete lines": "1\r\n2\r\n3\r\n4⎋[2H⎋[2L⎋[4H⎋[M¦",
    "insert and delete columns": "abcdef\r\nghijkl⎋[3G⎋[2'}⎋[1'~⎋[ @⎋[2 A¦",
    "scroll up and down": "1\r\n2\r\n3⎋[2T⎋[S¦",
    "insert mode": "world\r⎋[4hhe¦llo ",
    "newline mode": "⎋[20ha\n¦b\nc",
    "repeat": "=⎋[3b端¦⎋[2b",
    "alignment pattern": "⎋#8¦",
    "a region": "head⎋[5Hfoot⎋[2;4r⎋[4H¦" + LOG,
    "a region at the top feeds the scrollback": "⎋[5Hinput⎋[1;4r⎋[4H" + LOG + "⎋[r¦",
    "reverse index in a region": "1\r\n2\r\n3\r\n4⎋[2;3r⎋[2H⎋M¦⎋M",
    "origin mode": "⎋[3;5r⎋[?6h⎋[2;2Ha¦b⎋[Hc",
    "tab stops": "⎋[3g⎋[4G⎋H⎋[7G⎋H\r¦\ta\tb\tc⎋[2Zd",
    "the saved cursor": "⎋[3;7H⎋[1;34m⎋(0⎋7⎋(B⎋[m⎋[H¦⎋8q",
    "the saved cursor moves up with the text": "⎋[4;2H⎋[s\n\n\n¦\n⎋[ux",
    "the alternate screen": LOG + "$ top⎋[?1049h⎋[Hload¦ 0.1",
    "leaving the alternate screen": LOG + "⎋[32m$ ⎋[?1049h⎋[m⎋[2;3r" + LOG + "¦⎋[?1049lback",
    "the alternate screen without a saved cursor": "ab⎋[?47h⎋[3;3Hx¦⎋[?1047ly",
    "each screen has its region": "⎋[1;3r⎋[?1049h⎋[2;5r¦⎋[?1049l" + LOG,
    "each screen has its saved cursor": "⎋[?1049h⎋[4;4H⎋7⎋[?1049l¦⎋[?1049h⎋8x",
    "line drawing": "⎋(0`abcdefghijklmnopqrstuvwxyz{|}~¦lqk⎋(B⎋(A#",
    "shifted charsets": "⎋)0⎋*A\x0ex¦x\x0fx⎋n#",
    "links": "⎋]8;id=a;https://example.com/a;b⎋\\one⎋[m two⎋]8;;⎋\\ three¦",
    "a link in scrollback": "⎋]8;;file:///a\x07a long file name⎋]8;;\x07\r\n" + LOG + "¦",
    "an open link": "⎋]8;;https://example.com\x07o¦pen⎋]8;;\x07.",
    "the title": "⎋]0;✳ first\x07⎋]2;second⎋\\¦",
    "mouse modes": "⎋[?1000;1003;1002h⎋[?1006h¦",
    "any mouse reset ends reporting": "⎋[?1003;1016h⎋[?1000;1006l¦",
    "paste, focus and keys": "⎋[?2004;1004;1h⎋=¦",
    "the cursor's look": "⎋[?25l⎋[?12h⎋[3 q¦",
    "in a synchronized frame": "⎋[?2026ha¦",
    "soft reset": "⎋[?1;6;2004;1002h⎋[?25;7l⎋[4h⎋[2;3r⎋[31m⎋(0⎋[!p¦q",
    "full reset": LOG + "⎋[?1049;1003;2004h⎋[41m⎋c¦a",
    "keyboard protocols that xterm.js lacks": "a⎋[>7ub⎋[=3;1uc⎋[<ud⎋[>4;1me⎋[?4mf¦",
    "strings that show nothing": "a⎋P+q4d73⎋\\b⎋_Gi=3;AA⎋\\c⎋^pm⎋\\d⎋]1337;Capabilities\x07e¦",
    "surplus parameters": "⎋[3;4;5;6Ha⎋[1;9Ab⎋[2:3Cc¦",
    "malformed sequences": "a⎋[1?2hb⎋[1 2qc⎋[3éd⎋[4\x18e⎋[5⎋[1mf⎋]0;no\x1ag¦",
    "controls inside a sequence": "abc⎋[\r3\n1md⎋\b[2¦\bCe",
    "eight-bit controls": "a\x9b31mb\x85c\x9d2;title\x9cd\x81e\ufefff¦",
    "attach after ESC": "a⎋¦[31mb",
    "attach inside parameters": "a⎋[38;2;1¦0;20;30mb",
    "attach inside a title": "⎋]2;hal¦f\x07a",
    "attach inside a terminator": "⎋]2;whole⎋¦\\a",
    "attach inside an ignored string": "⎋Pq#0;2¦;0;0⎋\\a",
}

RESIZES = {
    "narrower": ["a line of text\r\nand another one\r\n$ ", (7, 5)],
    "wider": ["a line that wraps three times in all\r\n$ ", (30, 5)],
    "there and back": [LOG + "端末 and a wrapped line\r\n" + LOG, (5, 3), (12, 5)],
    "a line that straddles the top": ["0123456789" * 7 + "\r\n", (16, 5)],
    "wider brings back scrollback": [LOG + "a line that wraps three times\r\n", (40, 5)],
    "the cursor's line is cut, not wrapped": ["$ some input", (6, 5)],
    "taller brings back scrollback": [LOG, (12, 9)],
    "taller below a raised cursor": [LOG + "\x1b[2A", (12, 9)],
    "shorter drops rows below the cursor": ["1\r\n2\r\n3\r\n4\x1b[2H", (12, 3)],
    "shorter scrolls": ["1\r\n2\r\n3\r\n4", (12, 2)],
    "one row": [LOG, (2, 1), "ab端"],
    "the alternate screen is cut": ["\x1b[?1049hfirst row\r\n端末端末端末\r\n", (7, 4)],
    "behind the alternate screen": [LOG + "a long command line\r\n\x1b[?1049h", (8, 7), "\x1b[?1049l$ "],
    "the region ends": ["\x1b[2;3r", (12, 6), LOG],
    "tab stops grow": [(30, 5), "\t\t\tx"],
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_late_viewer_sees_what_an_early_one_sees(oracle, case):
    before, after = case.replace("⎋", "\x1b").encode().split("¦".encode())
    for reads in ([before], [bytes([byte]) for byte in before]):
        late, early = late_and_early_views(oracle, SIZE, reads, [after])
        assert late == early


@pytest.mark.parametrize("steps", RESIZES.values(), ids=RESIZES)
def test_a_resize_moves_text_as_in_the_browser(oracle, steps):
    for cut in range(1, len(steps) + 1):
        late, early = late_and_early_views(oracle, SIZE, steps[:cut], steps[cut:])
        assert late == early


@pytest.mark.parametrize("cut", range(1, 5))
def test_a_viewer_can_attach_inside_a_character(oracle, cut):
    data = "a🚀b".encode()
    late, early = late_and_early_views(oracle, SIZE, [data[:cut]], [data[cut:]])
    assert late == early
    assert late["primary"][0] == "a🚀b"


def test_a_snapshot_undoes_what_a_reset_leaves_behind(oracle):
    picture = emulate(SIZE, "a")[0].snapshot()
    assert oracle.state(SIZE, "\x1b[?25l\x1b[20h\x1bc", picture.data) == oracle.state(SIZE, "a")


def test_a_snapshot_carries_changed_colours():
    picture = emulate(SIZE, "\x1b]11;#102030\x07\x1b]4;3;rgb:f/80/000\x07")[0].snapshot()
    effects = emulate(SIZE, picture.data, "\x1b]11;?\x07\x1b]4;3;?\x07")[1]
    assert [reply.data for reply in effects] == [
        b"\x1b]11;rgb:1010/2020/3030\x1b\\",
        b"\x1b]4;3;rgb:ffff/8080/0000\x1b\\",
    ]


def test_the_picture_describes_the_terminal():
    emulator, _ = emulate(SIZE, (20, 6), "\x1b[?1049;2004;1000;1002;1006;2031h\x1b[?25l\x1b[3;19Hab")
    picture = emulator.snapshot()
    assert (picture.columns, picture.rows, picture.cursor) == (20, 6, (19, 2))
    assert (picture.alternate, picture.truncated) == (True, False)
    assert picture.modes == (7, 1002, 1006, 1049, 2004)
    assert emulator.bracketed_paste
    emulator.feed(b"\x1b[?2004l")
    assert not emulator.bracketed_paste
