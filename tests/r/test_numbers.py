"""`round`, `sum`, `seq` and text, on Python's containers. Their bits are in test_programs.py."""

import math

import numpy as np
import pandas as pd
import pytest

from gd import InputError, r
from tests.r.programs import Chance, literal, run_r


def test_round_keeps_the_kind_of_container():
    assert (
        repr([r.round(0.15, 1), r.round(2.5), r.round(7, 1), r.round(None)]) == "[0.1, 2.0, 7, nan]"
    )
    series = pd.Series([0.15, None], ["a", "b"], name="x", dtype="Float64")
    pd.testing.assert_series_equal(
        r.round(series, 1), pd.Series([0.1, np.nan], ["a", "b"], name="x")
    )
    table = pd.DataFrame({"x": [0.15, 0.45], "n": [1, 2], "text": ["a", "b"]})
    pd.testing.assert_frame_equal(r.round(table, 1), table.assign(x=[0.1, 0.4]))
    assert table.x[0] == 0.15
    assert r.round([[0.15], [0.45]], 1).tolist() == [[0.1], [0.4]]


def test_sum_takes_any_collection():
    terms = [2.0**60, 1, -(2.0**60)]
    for given in (terms, iter(terms), dict(enumerate(terms)).values(), pd.Series(terms, [2, 1, 0])):
        assert r.sum(given) == 1
    assert math.isnan(r.sum([1, None])) and r.sum([True, pd.NA, True], na_rm=True) == 2


def test_a_sequence_of_integers_can_index():
    assert [r.seq(3).dtype.kind, r.seq(9, 1, -4).dtype.kind, r.seq(2, length_out=2).dtype.kind] == [
        "i"
    ] * 3
    assert r.seq(["a", "b"]).tolist() == [1, 2]
    with pytest.raises(InputError, match="do not lead from 1 to 5"):
        r.seq(1, 5, -1)


def test_numbers_are_written_as_r_writes_them(needs_r):
    c = Chance(1)
    numbers = [c.double(-70, 70) for _ in range(1000)] + [c.decimal() for _ in range(300)]
    numbers += [c.whole(1, 200) * 10.0 ** c.whole(-12, 22) for _ in range(700)]
    numbers += [0.0, -0.0, 1e5, 0.1 + 0.2, 1e15 + 2, 99999999999999.99, 5e-324, 1e308, -math.inf]
    expected = run_r(f"writeLines(paste({literal(numbers)}), commandArgs(TRUE))")
    assert r.as_character(numbers) == expected.decode().split()


def test_other_values_as_text():
    assert r.as_character([100000, 1e5, 3.0, True, None, math.nan, "a"]) == [
        "100000",
        "1e+05",
        "3",
        "TRUE",
        "NA",
        "NA",
        "a",
    ]
    assert r.as_character(pd.Series([2, None], ["a", "b"], "Int64")).to_dict() == {
        "a": "2",
        "b": "NA",
    }
    assert r.as_character(np.float64(0.5)) == "0.5"


def test_dictionary_order_puts_the_missing_last():
    words = [None, "Tutela", "Óbito", "acordo", "", "ônus"]
    assert sorted(words, key=r.dictionary_key) == ["", "acordo", "Óbito", "ônus", "Tutela", None]
