"""Find out what is wrong with a function that fails, trying it again where that tells more."""

from collections.abc import Iterator

from gd.checking.examiner import Examiner, Sweep
from gd.checking.verdicts import Note
from gd.explaining.mutants import behaves_like
from gd.explaining.symptoms import symptoms
from gd.sandbox.signature import same_default
from gd.suites.golden import Args
from gd.suites.trial import Trial
from gd.values.align import show


def mistakes(examiner: Examiner, sweep: Sweep, failures: list[Trial]) -> Iterator[Note]:
    """What the signature shows; then, with that put right, what the answers still show."""
    if changed := sorted({name for trial in failures for name in trial.changed}):
        yield Note("changes-input", {"names": ", ".join(changed)})
    yield from signature_mistakes(examiner, failures)
    unknown = {p.name for p in examiner.function.parameters} - examiner.matches.keys()
    trials = [trial for trial in sweep.trials if not unknown & trial.case.args.keys()]
    if trials and (defaults := _other_defaults(examiner, failures)):
        before = {trial.case.name: trial.obtained for trial in trials}
        affected = [trial.case for trial in trials if defaults.keys() - trial.case.args.keys()]
        again = examiner.sweep(affected, sweep.style, defaults).trials if affected else []
        trials = again + [trial for trial in trials if trial.case not in affected]
        for name, default in defaults.items():
            theirs = examiner.matches[name].parameter
            moved = (
                t for t in trials if t.obtained != before[t.case.name] and name not in t.case.args
            )
            if theirs.default and any(moved):
                details = {
                    "name": theirs.name,
                    "expected": show(default),
                    "obtained": show(theirs.default),
                }
                yield Note("wrong-default", details, f"wrong-default-{name}".replace("_", "-"))
    if any(trial.differs for trial in trials):
        yield from _explain(examiner, trials) or [_unexplained(examiner, sweep)]


def _unexplained(examiner: Examiner, sweep: Sweep) -> Note:
    for first in (sweep.trials[0], *sweep.failures[:2]):
        again = examiner.trial(first.case, sweep.style, quick=True).obtained
        if first.obtained.value and again.value and again.value != first.obtained.value:
            return Note("not-repeatable")
    return Note("cause-unknown")


def _explain(examiner: Examiner, trials: list[Trial]) -> list[Note]:
    like = behaves_like(trials, examiner.function.mutants, examiner.reading)
    if like and like[0].code != "behaves-like":
        return like
    given = {name for trial in trials if trial.differs for name in trial.case.args}
    idle = [
        m.parameter.name for n, m in examiner.matches.items() if n in given and not m.parameter.used
    ]
    if not idle:
        common = symptoms(trials, examiner.reading)
        # A trap's hint teaches more than a changed operator does.
        return (
            common if common and common[0].code in ("level-order", "index-base") else like or common
        )
    details = {"names": ", ".join(idle), "globals": ", ".join(examiner.signature.global_data)}
    vectors = {
        examiner.matches[p.name].parameter.name
        for p in examiner.function.parameters
        if p.vector and p.name in examiner.matches
    }
    if details["globals"] and vectors & set(idle):
        return [Note("uses-global-data", details)]
    return [Note("ignores-parameter", details, f"ignores-{'-'.join(idle)}".replace("_", "-"))]


def signature_mistakes(examiner: Examiner, failures: list[Trial]) -> Iterator[Note]:
    for ours in examiner.function.parameters:
        match = examiner.matches.get(ours.name)
        given = [ours.name in trial.case.args for trial in failures]
        if match is None and any(given):
            yield Note("missing-parameter", {"name": ours.name})
        listed = match and match.parameter in examiner.signature.parameters
        if match and listed and ours.optional and not (match.parameter.default or all(given)):
            yield Note("no-default", {"name": match.parameter.name})


def _other_defaults(examiner: Examiner, failures: list[Trial]) -> Args:
    """R's defaults, for the parameters that have another in Python."""
    return {
        ours.name: ours.default
        for ours in examiner.function.parameters
        if ours.default and len(ours.default) == 1 and ours.name in examiner.matches
        if not same_default(ours, examiner.matches[ours.name].parameter)
        if any(ours.name not in trial.case.args for trial in failures)
    }
