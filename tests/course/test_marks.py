import pytest

from gd.course.ledger import Entry, Result
from gd.course.marks import Scheme
from gd.course.sites import Student
from gd.suites.spec import FunctionSpec, Spec

WORTH = {"a": FunctionSpec(points=3), "b": FunctionSpec(), "free": FunctionSpec(points=0)}


def entry(*verdicts, file="t.py", suite="now"):
    results = [Result({"function": n, "verdict": v}) for n, v in zip(WORTH, verdicts, strict=False)]
    results.append(Result({"function": "aside", "verdict": "not checked"}, excused=True))
    return Entry(Student("Ana"), file, "", results, False, suite)


def mark(*versions, **spec):
    return Scheme(Spec(functions=WORTH, **spec), WORTH, "now").marks([list(versions)])[0]


@pytest.mark.parametrize(("verdicts", "total"), [
    (("faithful", "faithful", "missing"), 4),
    (("fragile", "unfaithful", "faithful"), 3),
    (("broken", "missing", "faithful"), 0),
    (("faithful", "faithful", "not checked"), 4),
    (("faithful", "not checked", "faithful"), None),
    (("faithful",), None),
])  # fmt: skip
def test_points_follow_the_verdict(verdicts, total):
    found = mark(entry(*verdicts))
    assert found.total == total
    assert [note.code for note in found.notes] == ["no-total", "not-counted"][total is not None :]


@pytest.mark.parametrize(
    ("other", "total"), [("faithful", 4), ("missing", 0), ("not checked", None)]
)
def test_an_excused_target_neither_costs_nor_earns(other, total):
    work = entry("not checked", other, "faithful")
    work.results[0].excused = True
    found = mark(work)
    assert found.total == total and "pro-rata" in [note.code for note in found.notes]


def test_a_suite_can_take_points_for_fragile():
    assert mark(entry("fragile", "faithful"), fragile=0.5).points == {"a": 1.5, "b": 1, "free": 0}


def test_the_best_version_counts_unless_an_unchecked_one_could_be_better():
    half, whole = (
        entry("faithful", "broken", file="half"),
        entry("faithful", "faithful", file="whole"),
    )
    unknown = entry("not checked", "not checked", file="packed")
    assert mark(half, unknown, whole).entry is whole
    assert mark(half, unknown).total is None


def test_a_mark_from_an_earlier_suite_says_so():
    assert mark(entry("faithful", "faithful", suite="then")).notes[-1].code == "earlier-suite"
