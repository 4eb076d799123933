"""What people paste and agents write. Each text that a shell or git would act on leaves a file named HIT."""

HIT = "icode-was-hit"
MARKUP = f"<b>[red]{{{{a}}}}{{0}}%s%_ '\"\\ `touch {HIT}` $(touch {HIT}) *?["
STEERING = "\x1b[201~\x1b]0;a\x07\x9b\u202e"

ODD_TEXTS = {
    "markup": f"{MARKUP} {STEERING}\r\n😀",
    "an option": f"--output={HIT}",
    "NUL": "a\0b",
    "half a character": "a\ud83d",
    "a byte that is not UTF-8": "caf\udce9",
    "nothing": "",
    "a long word": "x" * 300,
    "a huge text": "é " * 200_000,
}
ODD_NUMBERS = {int: (-1, 2**31, 10**30), float: (-1, 1e308, float("nan"), float("inf"))}
