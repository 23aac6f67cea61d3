import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd.values.labels import Reading


def match(wanted, given):
    wanted, given = tuple(wanted.split()), tuple(given.split())
    places = Reading(frozenset(wanted), {"prazo": ["deadline"]}).match(wanted, given)
    return " ".join("-" if at is None else given[at] for at in places)


@pytest.mark.parametrize(
    ("wanted", "given", "read_as"),
    [
        ("media dp", "median sd mean", "mean sd"),
        ("media dp", "median sd", "- sd"),
        ("min max", "maior menor", "menor maior"),
        ("inferior superior", "upper lower", "lower upper"),
        ("intercept slope", "slope_final passos interceptFinal", "interceptFinal slope_final"),
        ("valor_medio valor_total", "total_value mean_value", "mean_value total_value"),
        ("duracao prazo", "deadline duration", "duration deadline"),
        ("total erro_padrao", "std_error count", "count std_error"),
        ("intercept slope", "b a", "b a"),
    ],
)
def test_labels_are_read_by_name_alias_or_meaning_and_else_in_order(wanted, given, read_as):
    assert match(wanted, given) == read_as


def test_a_label_that_is_data_must_be_the_same():
    assert Reading().match(("2020", "2021"), ("2021", "2022")) == [None, 0]


@given(
    st.lists(st.text(max_size=4), unique=True, max_size=5).flatmap(
        lambda n: st.tuples(st.just(n), st.permutations(n))
    )
)
def test_the_same_labels_are_found_in_any_order(labels):
    wanted, given = map(tuple, labels)
    assert [given[at] for at in Reading(frozenset(wanted)).match(wanted, given)] == list(wanted)
