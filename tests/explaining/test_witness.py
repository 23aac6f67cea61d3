import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd.values.tree import PYTHON, R, digits_to_tell, show
from gd.values.value import Value

pytestmark = pytest.mark.usefixtures("no_search")
AT_EQUALITY = ("taxa > teto", "taxa >= teto")  # fails case-1 and case-5


def test_a_hidden_case_is_shown_only_when_no_public_one_fails(lesson):
    cases = lesson.targets["juros"].cases
    cases[1].hidden = True
    found = lesson.verdict("juros", AT_EQUALITY).explanation
    assert "valor=300" in found.witness.call and not found.others
    cases[5].hidden = True
    found = lesson.verdict("juros", AT_EQUALITY).explanation
    assert "valor=100" in found.witness.call and not found.others


def test_each_kind_of_failure_has_its_smallest_call(lesson):
    found = lesson.verdict("juros", AT_EQUALITY, ("= valor\n", "= valor + 0 / (valor - 50)\n"))
    (other,) = found.explanation.others
    assert "valor=100" in found.explanation.witness.call
    assert "valor=50" in other.call and other.obtained.startswith("ZeroDivisionError")


def test_tables_have_their_differing_cells_marked(lesson):
    witness = lesson.verdict("por_vara", ("> 30", ">= 30")).explanation.witness
    assert witness.brief == "por_vara(processos)" and len(witness.inputs[0].rows) == 3
    assert [grid.marked for grid in witness.results] == [[(0, 1), (0, 2)]] * 2


def test_each_side_has_its_own_words():
    truths = Value("logical", [True, None])
    assert (show(truths, R), show(truths, PYTHON)) == ("[TRUE, NA]", "[True, None]")
    assert (show(Value("null"), R), show(Value("null"), PYTHON)) == ("NULL", "None")


@given(st.floats(allow_nan=False), st.floats(allow_nan=False))
def test_unequal_numbers_never_look_equal(one, other):
    digits = digits_to_tell([(one, other)])
    assert one == other or show(one, PYTHON, digits) != show(other, PYTHON, digits)
