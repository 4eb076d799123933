"""Random terminal output, by kind. Each maker takes a `random.Random` and returns text, or a new size."""

SIZE = (17, 7)

WORDS = ["a", "to ", "build ", "0123456789", " ", "warning: unused ", "q-l-k"]
UNICODE_WORDS = ["端末", "한", "é", "│─", "🚀"]
COMBINED_WORDS = ["o\u0308", "✔\ufe0f", "🧑\u200d💻", "字\u0301", "x\u0323\u0302y"]
STYLES = ["", "0", "1", "2", "3", "22", "7", "27", "9;5", "32", "94", "39", "38;5;141", "38;2;9;80;200", "0;1;35"]
RARE_STYLES = ["4", "24", "4:3", "21", "53", "55", "8", "28", "38:2::1:2:3", "38:5:7", "58;5;9", "58:2::4:5:6", "59"]
BACKGROUNDS = ["41", "104", "48;5;22", "48;2;30;30;46", "49", "49", "0"]
PRIVATE_MODES = [1, 9, 12, 25, 66, 1000, 1002, 1003, 1004, 1006, 1016, 2004, 2026, 2031]


def word(random):
    return random.choice(WORDS if random.random() < 0.7 else UNICODE_WORDS)


def combined_word(random):
    return random.choice(COMBINED_WORDS)


def style(random):
    return f"\x1b[{random.choice(STYLES)}m"


def rare_style(random):
    return f"\x1b[{random.choice(RARE_STYLES)}m"


def background(random):
    return f"\x1b[{random.choice(BACKGROUNDS)}m"


def link(random):
    name = random.choice(["", "id=7"])
    return f"\x1b]8;{name};https://example.com/{random.randrange(3)}\x1b\\{word(random)}\x1b]8;;\x07"


def line(random):
    return "".join(random.choice([word, word, style])(random) for _ in range(random.randrange(8))) + "\r\n"


def log(random):
    return "".join(line(random) for _ in range(random.randrange(30)))


def control(random):
    return random.choice(["\r", "\n", "\r\n", "\b", "\t", "\x07", "\x1bD", "\x1bE", "\x1bM"])


def move(random):
    if random.random() < 0.4:
        return f"\x1b[{random.randrange(9)};{random.randrange(20)}H"
    return f"\x1b[{random.choice(['', 0, 1, 2, 5, 40])}{random.choice('ABCDEFGIZ`ade')}"


def erase(random):
    # xterm.js throws on `CSI 1 J` in the last cell, so that one steps back first.
    return "\x1b[" + random.choice(["K", "K", "1K", "2K", "J", "2J", "2D\x1b[1J", "X", "4X", "30X"])


def edit(random):
    return f"\x1b[{random.choice(['', 2, 3, 30])}{random.choice([*'@PLMSTb', ' @', ' A'])}"


def region(random):
    return random.choice(["\x1b[r", f"\x1b[{random.randrange(5)};{random.randrange(9)}r"])


def saved_cursor(random):
    return random.choice(["\x1b7", "\x1b8", "\x1b[s", "\x1b[u"])


def other_screen(random):
    return f"\x1b[?{random.choice([47, 1047, 1049, 1049])}{random.choice('hl')}"


def input_mode(random):
    return random.choice(
        [f"\x1b[?{random.choice(PRIVATE_MODES)}{random.choice('hl')}", f"\x1b[{random.randrange(7)} q"]
    )


def drawing_mode(random):
    return f"\x1b[{random.choice(['4', '20', '?6', '?7', '?45'])}{random.choice('hl')}"


def charset(random):
    return random.choice(["\x1b(0", "\x1b(B", "\x1b)0", "\x1b)B", "\x0e", "\x0f"])


def tab_stop(random):
    return random.choice(["\x1bH", "\x1bH", "\x1b[g", "\x1b[3g"])


def reset(random):
    return random.choice(["\x1bc", "\x1b[!p", "\x1b[3J"])


def query(random):
    return random.choice(["\x1b[6n", "\x1b[?6n", "\x1b[c", f"\x1b[?{random.choice(PRIVATE_MODES)}$p", "\x1bP$qr\x1b\\"])


def redraw(random):
    """Enough writes, of few enough kinds, that a row's strokes are thinned out."""
    makers = random.choice([[word], [word, background], [word, word, style, link, erase]])
    rows = random.randint(1, 3)
    moves = (f"\x1b[{random.randint(1, rows)};{random.randint(1, 12)}H" for _ in range(random.choice([5, 60, 900])))
    return "".join(move + random.choice(makers)(random)[: None if len(makers) > 1 else 3] for move in moves)


def resize(random):
    return random.randint(6, 30), random.randint(2, 10)


LOGS = [log, line, word, style]
PLAIN_EDITING = [word, word, word, line, style, rare_style, control, move, move, erase, edit, query]
EDITING = [*PLAIN_EDITING, combined_word, background, link]
KINDS = {
    "logs": [*LOGS, combined_word],
    "logs with backgrounds": [*LOGS, combined_word, background, rare_style, link],
    "editing": EDITING,
    "screens and regions": [*EDITING, log, region, saved_cursor, other_screen, input_mode],
    "redraws": [redraw, *EDITING, other_screen],
    "every control": [*EDITING, region, saved_cursor, other_screen, drawing_mode, charset, tab_stop, reset],
    # When xterm.js wraps lines anew it mixes up combined characters, forgets links and cuts backgrounds short.
    "resized logs": [*LOGS, resize],
    "resized editing": [*PLAIN_EDITING, log, resize],
}


def program(random, kind):
    """Steps for the emulator and the oracle alike."""
    steps = [random.choice(KINDS[kind])(random) for _ in range(random.randrange(5, 50))]
    return [step.encode() if isinstance(step, str) else step for step in steps]
