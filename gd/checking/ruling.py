"""From a target's trials to its verdict."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Protocol

from gd.checking.unjudged import hindered, judgeable
from gd.checking.verdicts import Verdict, Word, because
from gd.explaining.evidence import Evidence, Explanation, Note
from gd.explaining.explain import explain
from gd.suites.cases import Case
from gd.suites.trial import Trial

FEW_CASES = 5
MOST_NAMES = 6


class Examiner(Protocol):
    """What ran a target: a function, or a script's result."""

    name: str
    exact: bool  # whether to demand R's bits

    def trials(self, cases: list[Case]) -> list[Trial]: ...

    def evidence(self, trials: list[Trial]) -> Evidence: ...

    def notes(self, *, faithful: bool) -> Iterator[Note]: ...


def rule(examiner: Examiner, trials: list[Trial]) -> Verdict:
    """Give the verdict on a target's trials, and explain it if it is not a pass."""
    if unjudged := hindered(examiner.name, trials):
        return unjudged
    trials = judgeable(trials)
    word, failures = word_for(trials), [trial for trial in trials if trial.failed]
    passed = sum(trial.passed for trial in trials)
    verdict = Verdict(examiner.name, word, passed=passed, cases=passed + len(failures))
    if any("delegates" in trial.obtained.flags for trial in trials):
        verdict.word, verdict.explanation = "unfaithful", Explanation([Note("delegates")])
        verdict.detail = "it calls gd-parity or R"
        return verdict
    if failures and word != "broken" and _draws_otherwise(trials):
        verdict = because(examiner.name, "not checked", Note("own-draws"))
        verdict.detail = "could not check: R draws random numbers here, and it does not use gd.r"
        return verdict
    if failures:
        # What fails inside the domain is explained without what lies beyond it.
        shown = [t for t in trials if word == "fragile" or t.case.role != "beyond"]
        first = next(trial for trial in shown if trial.failed)
        verdict.detail = f"{len(failures)} differ; case {first.case.name}: {first.complaint}"
        verdict.explanation = explain(examiner.evidence(shown))
    elif word == "not checked":
        verdict.explanation = Explanation([Note("no-evidence")])
        verdict.detail = "could not check: no case that it answered differs from the example"
    else:
        _measure(verdict, [trial for trial in trials if trial.passed])
    if word != "broken":
        verdict.notes += [*examiner.notes(faithful=word == "faithful"), *_assumed(trials)]
    if word == "faithful" and verdict.cases < FEW_CASES:
        verdict.notes.append(Note("few-cases"))
    return verdict


def word_for(trials: list[Trial]) -> Word:
    """The verdict alone. The first trial is the lesson's own example."""
    failures = [trial for trial in trials if trial.failed]
    if trials and trials[0].failed and trials[0].obtained.value is None:
        return "broken"
    if any(trial.case.role != "beyond" or trial.obtained.changed for trial in failures):
        return "unfaithful"
    if failures:
        return "fragile"
    # A pass needs evidence: at least that a constant would have failed.
    answers = [trial.case.expected.value for trial in trials if trial.passed]
    return "faithful" if any(answer != answers[0] for answer in answers) else "not checked"


def _draws_otherwise(trials: list[Trial]) -> bool:
    return all("own-draws" in t.obtained.flags for t in trials if t.obtained.value)


def _measure(verdict: Verdict, trials: list[Trial]) -> None:
    identical = all(trial.comparison.same_bits for trial in trials)
    verdict.closeness = "identical" if identical else "within rounding"
    verdict.ulps = max(trial.comparison.ulps for trial in trials)
    passes = sum(trial.case.expected.passes for trial in trials if trial.obtained.path)
    if passes and identical:
        verdict.detail = f"and at each of {passes:,} passes"


def _assumed(trials: list[Trial]) -> Iterator[Note]:
    about = defaultdict(list)
    for code, names in sorted(
        {a for trial in trials if trial.passed for a in trial.comparison.assumed}
    ):
        about[code].append(names)
    yield from (
        Note(code, {"names": ", ".join(names[:MOST_NAMES])}) for code, names in about.items()
    )
    if excused := sum(trial.excused for trial in trials):
        yield Note("raises-beyond", {"count": str(excused)})
