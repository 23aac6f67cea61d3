import numpy as np
import pandas as pd
import pytest

from gd import InputError, r
from gd.r.generator import stream


@pytest.mark.parametrize(
    "items",
    [
        range(10, 0, -2),
        (1.5, 2, 3, 4, 5),
        ["a", "b", np.nan, None, "e"],
        [[1], [2, 3], [4], [5], [6]],
        np.array(list("abcde")),
        pd.Series(list("abcde"), index=[4, 3, 2, 1, 0], dtype="category"),
        pd.date_range("2020-01-01", periods=5),
        dict.fromkeys("abcde", 1.0).values(),
    ],
)
def test_any_vector_is_drawn_by_position(items):
    r.set_seed(42)
    order = r.sample(5)
    r.set_seed(42)
    drawn = r.sample(items)
    assert isinstance(drawn, np.ndarray)  # a Series would go back in order when assigned
    assert (
        pd.Series(drawn)
        .astype(object)
        .equals(pd.Series([list(items)[i - 1] for i in order], dtype=object))
    )


def test_only_a_single_number_stands_for_a_range():
    assert sorted(r.sample([3])) == sorted(r.sample(np.int32(3))) == [1, 2, 3]
    assert r.sample("abc").tolist() == ["abc"] and r.sample([True], 2, True).tolist() == [True] * 2
    assert r.sample(range(10**14), 3).max() > 10**9


def test_the_stream_tells_who_drew_and_whether_by_chance():
    r.round(1.5)
    assert stream.drawn == 0
    first = r.runif(2)
    r.set_seed(5, sample_kind="Rounding")
    r.set_seed(6)
    r.rnorm(3)
    assert (stream.drawn, stream.drawn_unseeded, stream.last_seed, stream.rounding) == (
        8,
        2,
        6,
        True,
    )
    stream.reset()
    assert not stream.rounding and (r.runif(2) != first).any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.sample(3, 4), "4 out of 3.*replace=True"),
        (lambda: r.sample([], 1, True), "nothing to draw"),
        (lambda: r.sample(5, -1), "`size` must be a count"),
        (lambda: r.sample(1e12), "`size` must be a count"),
        (lambda: r.sample(1e16, 1), "at most"),
        (lambda: r.sample(2, 1, [0.5, 0.5]), "prob="),
        (lambda: r.sample(3, prob=[1, 2]), "2 weights for 3 items"),
        (lambda: r.sample(2, prob=[1, None]), "A weight is nan"),
        (lambda: r.sample(2, prob=[1, 0]), "Only 1 weights"),
        (lambda: r.sample({1, 2}), "give a list"),
        (lambda: r.sample(pd.DataFrame({"a": [1]})), "slice_sample"),
        (lambda: r.set_seed(2**31), "between"),
        (lambda: r.set_seed("a"), "real numbers"),
        (lambda: r.set_seed(1, sample_kind="old"), "Rounding"),
        (lambda: r.runif(None), "`n` must be a count"),
    ],
)
def test_bad_input_is_named_and_draws_nothing(call, message):
    with pytest.raises(InputError, match=message):
        call()
    assert stream.drawn == 0
