import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd.recording.scripts.rows import gap_in, shifted
from gd.suites.script import read_cells


@pytest.mark.parametrize(
    ("rows", "gaps"),
    [("a,1\nb,2", ["NA", ""]), ("NA,1\nb,2", ["NA", "NA"]), (",1\nb,2", ["", ""])],
)
def test_a_gap_is_spelled_as_the_file_spells_its_own(rows, gaps):
    table, _ = read_cells(f"vara,dias\n{rows}\n", "utf-8")
    assert [gap_in(table, 0), gap_in(table, 1)] == gaps


@pytest.mark.parametrize(
    ("cell", "steps", "decimal", "moved"),
    [
        ("R$ 1.999,99", 1, ",", "R$ 2.000,00"),
        ("R$ 1.000,00", -99_950, ",", "R$ 0,50"),
        ("0.2kg", 8, ".", "1.0kg"),
        ("350 g", -351, ".", None),
        ("3", -5, ".", "-2"),
        ("28/02/2024", 2, ".", "01/03/2024"),
        ("2024-02-28 23:59", 1, ".", "2024-02-29 00:00"),
        ("2024-02-28T23:59:59", 2, ".", "2024-02-29T00:00:01"),
        ("art. 33 da lei 11", 1, ".", None),
        ("NA", 1, ".", None),
        (2.25, 25, ".", 2.5),
        (7, -7, ".", 0),
        (None, 1, ".", None),
    ],
)
def test_a_cell_moves_by_its_last_digit_and_keeps_its_form(cell, steps, decimal, moved):
    assert shifted(cell, steps, decimal) == moved


@given(st.integers(100_000, 10**12), st.integers(0, 10**12))
def test_an_amount_that_moves_and_comes_back_is_as_it_was(cents, steps):
    cell = f"R$ {cents // 100:,}.{cents % 100:02}".translate(str.maketrans(",.", ".,"))
    assert shifted(shifted(cell, steps, ","), -steps, ",") == cell
