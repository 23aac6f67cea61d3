import pytest

from gd.checking.ruling import word_for
from gd.checking.verdicts import Judgement, Verdict, not_run
from gd.suites.cases import Case
from gd.suites.trial import tried
from gd.values.labels import Reading
from gd.values.outcome import Outcome
from gd.values.value import plain


def trial(expected, obtained, **options):
    case = Case("a case", {}, Outcome(value=plain(expected)), **options)
    outcome = Outcome("error") if obtained is None else Outcome(value=plain(obtained))
    return tried(case, outcome, case.slack, Reading())


EXAMPLE, OTHER = trial(1, 1), trial(2, 2)


@pytest.mark.parametrize(
    ("trials", "word"),
    [
        ([EXAMPLE, OTHER], "faithful"),
        ([EXAMPLE, OTHER, trial(3, None, role="beyond")], "faithful"),
        ([EXAMPLE, OTHER, trial(3, 4, role="beyond")], "fragile"),
        ([EXAMPLE, trial(2, None), trial(3, 4, role="beyond")], "unfaithful"),
        ([EXAMPLE, OTHER, trial(3, 4, may_raise=True)], "unfaithful"),
        ([trial(1, None), OTHER], "broken"),
        ([], "not checked"),
        ([EXAMPLE, EXAMPLE], "not checked"),
        ([EXAMPLE, trial(2, None, may_raise=True)], "not checked"),
    ],
)
def test_verdicts(trials, word):
    assert word_for(trials) == word


@pytest.mark.parametrize(
    ("verdicts", "status"),
    [
        ([Verdict("f", "faithful"), not_run("f", "live R")], 0),
        ([Verdict("f", "fragile"), Verdict("g", "not checked")], 1),
        ([Verdict("f", "faithful"), Verdict("g", "not checked")], 2),
        ([not_run("f", "live R")], 2),
    ],
)
def test_what_did_not_run_is_never_a_pass(verdicts, status):
    assert Judgement("", verdicts).status == status
