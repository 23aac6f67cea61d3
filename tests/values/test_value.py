"""Every kind of value goes from R to a golden, to Python and back, unchanged."""

import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gd.files import readable_json
from gd.sandbox.protocol import STYLES
from gd.values.compare import Tolerance, compare
from gd.values.labels import Reading
from gd.values.outcome import Outcome
from gd.values.python import from_python, to_python
from gd.values.value import Value

text = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=6)
words = text.filter(bool)
ITEMS = {
    "double": st.floats(),
    "integer": st.integers(-(2**31) + 1, 2**31 - 1),
    "logical": st.booleans(),
    "character": text | st.sampled_from(["NA", '"); quit("no', "\\", "R$ 1.000,00"]),
    "date": st.dates(date(1700, 1, 1), date(2200, 1, 1)).map(date.isoformat),
}


def names(size):
    return st.lists(words, min_size=size, max_size=size, unique=True)


@st.composite
def vectors(draw, size, kinds=(*ITEMS, "factor")):
    kind = draw(st.sampled_from(kinds))
    levels = draw(names(3)) if kind == "factor" else None
    items = (st.sampled_from(levels) if levels else ITEMS[kind]) | st.none()
    flavour = draw(st.sampled_from([None, "ordered"])) if levels else None
    return Value(
        kind, draw(st.lists(items, min_size=size, max_size=size)), levels=levels, flavour=flavour
    )


@st.composite
def values(draw, depth=0):
    shape = draw(
        st.sampled_from(["null", "vector", "named", "matrix", "frame", "list"][: 6 - depth // 2])
    )
    size = draw(st.integers(0, 3))
    if shape == "matrix":
        cells = draw(vectors(2 * (size + 1), ["double", "integer", "logical", "character"]))
        return cells.replace(cells.items, dim=(size + 1, 2))
    if shape == "frame":
        columns = draw(st.lists(vectors(size), min_size=1, max_size=3))
        flavour = draw(st.sampled_from([None, "tibble"]))
        return Value("frame", columns, names=draw(names(len(columns))), flavour=flavour)
    labels = draw(names(size)) if size and shape != "vector" and draw(st.booleans()) else None
    if shape == "list":
        return Value("list", [draw(values(depth + 1)) for _ in range(size)], names=labels)
    vector = draw(vectors(size))
    return Value("null") if shape == "null" else vector.replace(vector.items, names=labels)


@pytest.fixture(scope="module")
def through_r(r):
    def run(value):
        return r.run("same", [{"x": value}], ["plain"])[0].value

    return r, run


@settings(max_examples=250)
@given(value=values())
def test_r_to_golden_to_python_and_back(through_r, value):
    r, run = through_r
    r.load("same <- function(x) x", {}, "a test")
    assert run(value) == value
    stored = Value.from_json(json.loads(readable_json(value.to_json())))
    assert stored == value
    back = run(from_python(to_python(stored, "series", vector=True)))
    found = compare(Outcome(value=value), Outcome(value=back), None, Reading())
    assert found.same_bits and not found.differences
    if value.type in (*ITEMS, "factor") and not value.dim:
        assert back == value


@given(values(), st.sampled_from(STYLES))
def test_handing_back_the_input_agrees_in_every_style(value, style):
    back = from_python(to_python(value, style, vector=True))
    assert not compare(
        Outcome(value=value), Outcome(value=back), Tolerance(), Reading()
    ).differences


@pytest.mark.parametrize(
    "code",
    [
        "c(NA, NaN, Inf, -0, 2^-1074, 94.434666)",
        "list(a = NA, b = NA_integer_, c = NA_real_, d = NA_character_, e = NULL, f = list())",
        'c(um = "ação", dois = NA)',
        'factor(c("b", NA), levels = c("b", "a"), ordered = TRUE)',
        'as.Date(c("2024-02-29", NA))',
        'matrix(1:4, 2, dimnames = list(c("a", "b"), NULL))',
        'data.frame(x = 1:2, y = c("a", NA), row.names = c("p", "q"))',
        'structure(list(x = 1.5), class = c("tbl_df", "tbl", "data.frame"), row.names = c(NA, -1L))',
    ],
)
def test_r_finds_its_own_values_identical_on_return(r, code):
    r.load(
        f"make <- function() {code}\nis_same <- function(x) identical(x, make(), num.eq = FALSE)",
        {},
        "a test",
    )
    made = r.run("make", [{}])[0].value
    assert r.run("is_same", [{"x": made}])[0].value.items == (True,)
