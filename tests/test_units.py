import pytest
from hypothesis import given
from hypothesis import strategies as st

from modbot.errors import ModbotError
from modbot.text import plain, spreadsheet_cell
from modbot.units import format_cutoff, parse_cutoff


@pytest.mark.parametrize("written", ["1e-100", "1E-100", "10^-100", "-100", "−100", -100, 1e-100])
def test_cutoff_spellings(written):
    assert parse_cutoff(written) == -100


@pytest.mark.parametrize("written", ["100", "0", "nan", "-inf", "low", ""])
def test_not_a_cutoff(written):
    with pytest.raises(ModbotError, match="1e-100"):
        parse_cutoff(written)


@given(st.integers(-20000, -2))
def test_a_cutoff_reads_back_even_where_a_float_underflows(halves):
    assert parse_cutoff(format_cutoff(halves / 2)) == halves / 2


@given(st.text(st.characters()), st.integers(1, 50))
def test_plain_text_cannot_drive_a_terminal(text, limit):
    line = plain(f"\x1b[2J\x9b{text}\n", limit)
    assert len(line) <= limit
    assert not set(line.encode().decode()) & set("\x1b\x9b\n\r\u202e")


@given(st.sampled_from(["=", "+", "-", "@", "\t=", " ="]), st.text())
def test_no_cell_is_a_formula(start, text):
    assert spreadsheet_cell(start + text).startswith("'")
