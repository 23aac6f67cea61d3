import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd import InputError, search_intercept
from gd.checking.crosschecks.tutorial import findings, points
from gd.methods.steps import gradients, sum_of_squares


def test_position_64_wins_by_one_ulp():
    search = search_intercept(*points())
    assert (search.position, search.intercept) == (64, 7.300000000000001)
    assert np.nextafter(search.sum_of_squares, np.inf) == search.sums[62]


def test_the_search_skips_nan_and_refuses_when_all_is_nan():
    assert search_intercept([1], [3], intercepts=[np.nan, np.inf, 2, 2]).position == 3
    with pytest.raises(InputError, match="missing values"):
        search_intercept([np.nan], [1])


@given(st.floats(-5, 5), st.floats(-5, 5))
def test_gradients_are_the_derivatives(slope, intercept):
    def loss(up, right):
        return sum_of_squares(*points(), slope + right, intercept + up)

    central = (loss(1, 0) - loss(-1, 0)) / 2, (loss(0, 1) - loss(0, -1)) / 2
    assert gradients(*points(), slope, intercept) == pytest.approx(central, abs=1e-9)


def test_the_findings_are_those_that_the_docs_tell():
    never, at_once, prose = findings()
    assert "pass 1527" in never
    assert "pass 1 with a slope of 0.5" in at_once
    assert "0.0001" in prose
