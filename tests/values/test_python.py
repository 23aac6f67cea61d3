from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from gd.values.python import from_python, to_python
from gd.values.shapes import shaped_like
from gd.values.value import Value

X, Y = [1.0, 2, 3, 5], [2.0, 5, 7, 7.5]


def doubles(*items):
    return Value("double", items)


@pytest.mark.parametrize("test", [stats.ttest_ind, stats.pearsonr, stats.mannwhitneyu])
def test_scipys_results_are_read_by_their_public_fields(test):
    result = test(X, Y)
    value = from_python(result)
    assert value.items[:2] == (result.statistic, result.pvalue)
    assert value.names[:2] == ("statistic", "pvalue") and value.type == "double"


def test_a_field_that_pandas_renamed_is_kept():
    assert from_python(namedtuple("Row", ["a", "b c"], rename=True)(1, 2)).items == (1, 2)


def test_a_masked_value_is_missing_and_a_module_is_no_value():
    assert from_python(np.ma.masked).items == (None,)
    assert from_python(np).type == "other"


def test_whole_numbers_come_as_ints_only_in_the_styles_that_say_so():
    assert repr(to_python(doubles(1.0, 2.0), "lists")) == "[1.0, 2.0]"
    assert repr(to_python(doubles(1.0, 2.0), "whole-lists")) == "[1, 2]"
    assert repr(to_python(doubles(1.0, 2.5), "whole-lists")) == "[1.0, 2.5]"
    table = Value("frame", [doubles(1.0, 2.0), doubles(1.0, -0.0)], names=["a", "b"])
    assert list(to_python(table, "whole-arrays").dtypes) == ["int64", "float64"]


@pytest.mark.parametrize(
    ("example", "names", "expected"),
    [
        (Value("list", [doubles(1.0, 2.0), doubles(3.0, 4.0)]), None, [[0.5], [1.5]]),
        (Value("list", [doubles(1.0), doubles(3.0)]), None, [0.5, 1.5]),
        (Value("list", [doubles(1.0, 2.0), doubles(3.0)], names="xn"), "xn", {"x": [0.5], "n": 1.5}),
        (Value("list", [doubles(1.0, 2.0)], names=["SP"]), ["RJ", "MG"], {"RJ": [0.5], "MG": [1.5]}),
    ],
)  # fmt: skip
def test_a_lists_item_stays_a_vector_where_the_lessons_is_one(example, names, expected):
    value = Value("list", [doubles(0.5), doubles(1.5)], names=names)
    assert to_python(shaped_like(value, example), "lists") == expected


@pytest.mark.parametrize("hold", [list, pd.Series, pd.Index, pd.Categorical, pd.DataFrame])
def test_numpys_own_strings_are_read_as_plain_ones(hold):
    (column,) = from_python(hold(list(np.unique(["b", "a"])))).vectors()
    assert [(type(item), item) for item in column.items] == [(str, "a"), (str, "b")]
