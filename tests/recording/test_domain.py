import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd.errors import InputError
from gd.recording.inputs.domain import BEYOND, FLAGS, Kind, parsed, written
from gd.reports.wording import catalogue

INFERRED = {"x": Kind("numbers"), "y": Kind("numbers", as_long_as="x"), "uf": Kind("labels")}


@given(
    st.lists(st.text(), max_size=4),
    st.sets(st.sampled_from(FLAGS)),
    st.lists(st.sampled_from(BEYOND), unique=True),
    st.integers(-(10**9), 10**9),
)
def test_a_domain_reads_back_as_it_was_written(codes, flags, beyond, bound):
    domain = {
        "x": Kind("numbers", above=bound / 100, fewest=2, less_than="y", beyond=beyond),
        "y": Kind("whole numbers", codes=[bound], as_long_as="x"),
        "uf": Kind("labels", flags, codes),
    }
    assert parsed(written(domain), INFERRED, "`f`") == domain


@pytest.mark.parametrize(
    ("slot", "text", "message"),
    [
        ("z", "numbers", "the inputs are x, y, uf"),
        ("x", "", "must start with 'numbers'"),
        ("x", "dates", "must start with 'numbers'"),
        ("x", "numbers; positive", "`positive` is not a term"),
        ("x", "numbers; above 0,5", "not a number such as 0.5"),
        ("x", "numbers; at least 5; at most 2", "lower bound is above"),
        ("x", "numbers; length at most 99999", "from 0 to 5000"),
        ("x", "numbers; as long as w", "names no input"),
        ("x", "numbers; as long as y", "depends on itself"),
        ("x", "numbers; less than uf", "two numbers or two dates"),
        ("x", "numbers; beyond: dragons", "`dragons` cannot follow"),
        ("uf", "labels; above 3", "is for numbers"),
    ],
)
def test_a_mistyped_domain_is_told_its_place_and_the_mend(slot, text, message):
    with pytest.raises(InputError, match=f"domain of `f`.*{message}"):
        parsed({slot: text}, INFERRED, "`f`")


def test_each_thing_that_real_data_brings_has_words():
    assert {
        f"beyond-{what}" for what in (*BEYOND, "half", "scientific", "no-answer")
    } <= catalogue().keys()
