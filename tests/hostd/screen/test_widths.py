from hostd.screen.widths import WIDTHS, is_narrow

FIRST_PRINTABLE_AFTER_ASCII = 0xA0


def test_every_character_is_as_wide_as_in_the_browser(oracle):
    expected = oracle.widths()
    assert [code for code in range(FIRST_PRINTABLE_AFTER_ASCII, len(expected)) if WIDTHS[code] != expected[code]] == []


def test_the_quick_check_lets_no_other_width_through():
    assert not any(is_narrow(chr(code)) for code, width in enumerate(WIDTHS) if width != 1)
    assert is_narrow("é │ ✔")
