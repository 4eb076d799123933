"""UTF-8 files as editors, generators and other systems really leave them."""

BOM = b"\xef\xbb\xbf"
ODD_FILES = {
    "plain.txt": b"one\ntwo\n",
    "no-final-newline.txt": b"one\ntwo",
    "windows.txt": BOM + b"one\r\ntwo\r\n",
    "mixed.txt": b"one\r\ntwo\nthree\r\n\r\nfour\rfive\n\n",
    "classic-mac.txt": b"one\rtwo\r",
    "doubled-ends.txt": b"one\r\r\ntwo\r\r\n",
    "two-marks.txt": BOM + BOM + b"one\n",
    "only-a-mark.txt": BOM,
    "empty.txt": b"",
    "spaces.txt": b"one  \n\t\n \ttwo\t\n\n\n",
    "separators.txt": "a\u2028b\u2029c\x85d\x0ce\x0bf\x1a\n".encode(),
    "文档 é#%&?.txt": "e\u0301 é 😀 \u202eabc\u200b\n".encode(),
    "one-long-line.txt": b"word " * 20_000,
}
