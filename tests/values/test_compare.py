from dataclasses import make_dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gd.values.compare import Tolerance, compare, describe, ulps, where
from gd.values.labels import Reading
from gd.values.outcome import Outcome
from gd.values.python import from_python
from gd.values.value import Value, plain

LINE = plain({"intercept": 1.0, "slope": 2.0})
COUNTS = Value("integer", [1, 2], names=["acordo", "Tutela"], flavour="table")
TABLE = Value(
    "frame", [Value("double", [2020.0, 2021.0]), Value("integer", [3, 4])], names=["ano", "n"]
)
MATRIX = Value("integer", [1, 2, 3, 4], dim=(2, 2), dimnames=(["a", "b"], ["x", "y"]))
CLOSE = Tolerance(1e-12)
READING = Reading(frozenset({"intercept", "slope", "media", "n"}), {"slope": ["inclinacao"]})


def against(expected, obtained, tolerance=CLOSE):
    return compare(
        Outcome(value=expected), Outcome(value=from_python(obtained)), tolerance, READING
    )


@pytest.mark.parametrize(
    ("expected", "obtained"),
    [
        (LINE, (1, 2)),
        (LINE, (1, 2, "history")),
        (LINE, np.array([[1.0], [2.0]])),
        (LINE, {"Inclinação": 2, "intercept": 1, "passes": 9}),
        (LINE, pd.Series({"slope": 2, "intercept": 1})),
        (LINE, pd.DataFrame({"slope": [2], "intercept": [1]})),
        (LINE, SimpleNamespace(slope=2, intercept=1)),
        (LINE, make_dataclass("Fit", ["slope", "intercept"], slots=True)(2, 1)),
        (COUNTS, {"acordo": 1, "Tutela": 2}),
        (COUNTS, pd.DataFrame({"assunto": ["acordo", "Tutela"], "total": [1, 2]})),
        (TABLE, pd.DataFrame({"n": [3, 4]}, pd.Index([2020, 2021], name="ano"))),
        (TABLE, pd.DataFrame({"n": [3, 4], "ano": [2020, 2021]}, [7, 2])),
        (TABLE, pd.Series({2020: 3, 2021: 4})),
        (TABLE, [{"ano": 2020, "n": 3}, {"ano": 2021, "n": 4}]),
        (TABLE, {"ano": [2020, 2021], "n": [3, 4]}),
        (MATRIX, [[1, 3], [2, 4]]),
        (MATRIX, pd.DataFrame([[1, 3], [2, 4]], ["a", "b"], ["x", "y"])),
        (Value("double", [None, 1.0]), [np.nan, 1]),
        (Value("integer", []), None),
        (Value("date", ["2024-02-29"]), pd.Timestamp("2024-02-29")),
    ],
)
def test_containers_are_read_as_a_fair_instructor_would(expected, obtained):
    assert against(expected, obtained).differences == []


@pytest.mark.parametrize(
    ("expected", "obtained", "kind", "place"),
    [
        (LINE, {"slope": 1, "intercept": 2.5}, "value", 'result["intercept"]'),
        (LINE, {"slope": 2}, "labels", "result"),
        (LINE, 1.0, "shape", "result"),
        (COUNTS, {"Tutela": 2, "acordo": 1}, "order", "result"),
        (COUNTS, {"acordo": 1}, "labels", "result"),
        (MATRIX, [[1, 2], [3, 4]], "value", 'result["a"]["y"]'),
        (
            plain({"media": Value("double", [1.0, 2.0, None])}),
            {"media": [9, 2, 3]},
            "missing",
            'result["media"][2]',
        ),
        (Value("double", [1.0, 2.0]), [1, 2, 3], "length", "result"),
        (TABLE, {"ano": [2020, 2021], "n": [3, 4], "mais": [0, 0]}, "labels", "result"),
        (Value("double", [None]), [], "shape", "result"),
        (plain(1.0), "1.0", "value", "result"),
        (plain(1.0), np.inf, "value", "result"),
    ],
)
def test_the_most_important_difference_comes_first_with_its_place(expected, obtained, kind, place):
    first = against(expected, obtained).differences[0]
    assert (first.kind, where(first)) == (kind, place)


def test_identical_within_rounding_and_different():
    above = np.nextafter(1, 2)
    assert against(plain(1.0), 1.0).same_bits
    close = against(plain(1.0), above)
    assert (close.differences, close.same_bits, close.ulps) == ([], False, 1)
    assert against(plain(1.0), above, None).differences
    assert against(plain(0.0), -0.0, None).differences
    assert against(plain(5), 6, Tolerance(100)).differences
    assert ulps(-5e-324, 5e-324) == 2


def test_a_path_that_differs_names_its_first_pass():
    def walk(*steps):
        return Outcome(value=plain(1.0), path=plain({"a": Value("double", steps)}))

    for other, place in ((walk(0, 7, 8), "pass 2, a"), (walk(0, 1), "pass 3, a")):
        assert where(compare(walk(0, 1, 2), other, None, READING).differences[0]) == place


def test_a_large_part_does_not_hide_a_small_one():
    expected, tolerance = plain({"n": 5e9, "media": 0.04}), Tolerance(5e-3, {"media": 1e-13})
    assert not against(expected, {"n": 5e9 + 1e-3, "media": 0.04}, tolerance).differences
    assert against(expected, {"n": 5e9, "media": 0.041}, tolerance).differences


@pytest.mark.parametrize(
    "expected", [plain({"90%": 0.3}), Value("frame", [plain(0.3)], names=["90%"])]
)
def test_a_lone_named_number_keeps_its_tolerance_against_a_bare_one(expected):
    assert not against(expected, 0.1 + 0.2, Tolerance(0, {"90%": 1e-12})).differences


def test_a_tuple_has_extras_only_where_r_always_gives_one_value():
    outcomes = Outcome(value=plain(3)), Outcome(value=from_python((3, 4)))
    assert not compare(*outcomes, CLOSE, Reading()).differences
    assert compare(*outcomes, CLOSE, Reading(lone=False)).differences


def test_a_table_with_a_column_of_mixed_cells_is_read_row_by_row():
    obtained = pd.DataFrame({"assunto": ["acordo", "Tutela"], "total": [1, "?"]})
    (difference,) = against(COUNTS, obtained).differences
    assert (where(difference), difference.obtained) == ('result["Tutela"]', "?")
    assert not against(COUNTS, obtained.assign(total=[[1], 2])).differences


LABELS = st.sampled_from(["n", "media", "", "index", "pvalue", "coefficients", "(Intercept)"])
CELLS = {"double": st.floats(), "integer": st.integers(-2, 2), "character": LABELS}


@st.composite
def shapes(draw, size=None, depth=0):
    """Any nesting of containers, with few labels, so that two of them often share some."""
    count = draw(st.integers(0, 3)) if size is None else size
    kinds = [*CELLS, *["list"] * (depth < 2), *["frame"] * 2 * (size is None and depth < 2)]
    kind = draw(st.sampled_from(kinds))
    labels = st.lists(LABELS, min_size=count, max_size=count)
    if kind == "frame":
        height = draw(st.integers(0, 3))
        columns = [draw(shapes(height, depth + 1)) for _ in range(count)]
        flavour = draw(st.sampled_from([None, "indexed", "row names"])) if count else None
        return Value(kind, columns, names=draw(labels), flavour=flavour)
    names = draw(st.none() | labels) if size is None else None
    if kind == "list":
        flavour = draw(st.sampled_from([None, "tuple", *["model", "test"] * bool(names)]))
        items = [draw(shapes(None, depth + 1)) for _ in range(count)]
        return Value(kind, items, names=names, flavour=flavour)
    return Value(kind, [draw(st.none() | CELLS[kind]) for _ in range(count)], names=names)


@settings(max_examples=300)
@given(shapes(), shapes())
def test_any_two_values_compare_and_their_differences_can_be_shown(expected, obtained):
    found = compare(Outcome(value=expected), Outcome(value=obtained), CLOSE, READING)
    for difference in found.differences:
        assert where(difference).startswith("result")
        assert describe(difference.obtained)
        assert not isinstance(difference.obtained, Value)  # a cell is a bare item or a branch


def test_a_part_that_r_leaves_out_in_this_case_is_no_mere_extra():
    line = {"intercept": 1, "slope": 2}
    assert [d.kind for d in against(LINE, line | {"media": 0}).differences] == ["labels"]
    for extra in ({"media": None}, {"media": np.nan}, {"passes": 9}):
        assert against(LINE, line | extra).differences == []
