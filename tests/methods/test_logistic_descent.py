import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from gd import ConvergenceWarning, InputError, logistic


@pytest.mark.filterwarnings("ignore::gd.ConvergenceWarning")
@settings(max_examples=30)
@given(st.sampled_from([1, 7, 511, 512, 513, 1300]), st.integers(0, 5), st.sampled_from([1, 1e3]))
def test_it_follows_the_equations_across_blocks_and_scales(rows, features, size):
    random = np.random.default_rng(rows)
    x, y = random.normal(size=(rows, features)) * size, random.integers(0, 2, rows)
    design, theta = np.column_stack([np.ones(rows), x]), np.zeros(features + 1)
    for _ in range(2):
        theta -= 0.1 * design.T @ (expit(design @ theta) - y) / rows
    found = logistic(x, y, tol=0, max_iter=2)
    assert [found.intercept, *found.weights] == pytest.approx(theta, rel=1e-8, abs=1e-12)
    assert found.probabilities == pytest.approx(expit(design @ theta), abs=1e-7)
    assert found.losses[-1] == pytest.approx(np.logaddexp(0, (1 - 2 * y) * (design @ theta)).mean())


def test_the_cap_is_warned_of():
    with pytest.warns(ConvergenceWarning, match="after 5 updates"):
        found = logistic([-1, 1], [0, 1], max_iter=5)
    assert not found.converged and len(found.losses) == 6 and (np.diff(found.losses) < 0).all()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (([1, 2], [1, 2]), "only 0 and 1, but holds 2"),
        (([1, np.nan], [0, 1]), "missing"),
        (([1, 2, 3], [0, 1]), "one row for each"),
        (([], []), "at least one"),
        (([1, 2], [0, 1], -1), "learning_rate > 0"),
    ],
)
def test_bad_input_is_named(args, message):
    with pytest.raises(InputError, match=message):
        logistic(*args)
