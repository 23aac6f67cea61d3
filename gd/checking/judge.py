"""Is this translation faithful, and if not, why."""

from collections.abc import Iterator

import msgspec

from gd.checking.examiner import Examiner, Sweep
from gd.checking.verdicts import Assessment, Note, SuiteRun, Verdict, Witness
from gd.course.submissions import Submission, digest_of
from gd.explaining.departure import departure
from gd.explaining.mistakes import mistakes, signature_mistakes
from gd.explaining.symptoms import common_ground
from gd.recording.tolerance import scale
from gd.sandbox.candidate import Candidate
from gd.sandbox.pool import Pool
from gd.sandbox.protocol import Load, Loaded
from gd.suites.golden import Golden
from gd.suites.suite import Suite
from gd.suites.trial import Trial, answers
from gd.text import simplified
from gd.values.compare import describe
from gd.values.pasting import python_call

FEW_CASES = 5
MOST_SHOWN = 3  # top-level problems, and differences in one result
ARRAY_PROBES = 6


def assess(
    pool: Pool, suite: Suite, golden: Golden, submission: Submission, trouble: str = ""
) -> Assessment:
    """With `trouble`, nothing is run, and each function is broken for that reason."""
    names = [name for name in golden.functions if suite.spec.functions[name].graded]
    files, trouble = ({}, trouble) if trouble else submission.read()
    digests = golden.digests | {"candidate": digest_of(files)}
    assessment = Assessment(submission.name, [], SuiteRun(suite.name, digests, suite.bundled))
    if trouble or not files:
        why = Note("unreadable", {"message": trouble}) if trouble else Note("no-python-file")
        assessment.verdicts = [Verdict(n, "broken" if trouble else "missing", [why]) for n in names]
        return assessment
    with Candidate(
        pool, Load({name: name for name in names}, files, submission.entries)
    ) as candidate:
        loaded = candidate.loaded
        for name in names:
            if name not in loaded.signatures:
                assessment.verdicts.append(_absent(name, loaded))
                continue
            examiner = Examiner(candidate, name, golden.functions[name], suite.aliases(name))
            sweep = examiner.best_sweep(examiner.function.graded())
            assessment.verdicts.append(_judge(examiner, sweep))
            assessment.run.results[name] = answers(sweep.trials)
    if loaded.signatures:
        problems = loaded.problems[:MOST_SHOWN]
        assessment.notes = [
            Note("top-level", {"where": p.where, "message": p.message}) for p in problems
        ]
    return assessment


def _absent(name: str, loaded: Loaded) -> Verdict:
    for problem in loaded.problems:
        if "*" in problem.defines or simplified(name) in map(simplified, problem.defines):
            why = Note("does-not-load", {"where": problem.where, "message": problem.message})
            return Verdict(name, "broken", [why])
    others = ", ".join(other for other in loaded.others if other not in loaded.signatures)
    notes = [Note("other-functions", {"names": others})] if others else []
    return Verdict(name, "missing", [Note("not-defined", {"name": name})], notes=notes)


def _judge(examiner: Examiner, sweep: Sweep) -> Verdict:
    failures = sweep.failures or list(_changes_to_arrays(examiner, sweep))
    excused = sum(trial.excused for trial in sweep.trials)
    passed, total = len(sweep.trials) - len(failures), len(examiner.function.graded())
    verdict = Verdict(examiner.name, "faithful", passed=passed - excused, cases=total - excused)
    if any("delegates" in trial.obtained.flags for trial in sweep.trials):
        verdict.verdict, verdict.mistakes = "unfaithful", [Note("delegates")]
    elif sweep.broken:
        example = sweep.trials[0]
        why = Note("never-finishes" if example.obtained.kind == "timeout" else "fails-on-example")
        verdict.verdict, verdict.mistakes = (
            "broken",
            [*signature_mistakes(examiner, failures), why],
        )
        verdict.witness = _witness(examiner, _smaller(examiner, example, sweep.style), sweep.style)
    elif failures:
        smallest = min(failures, key=lambda trial: _awkwardness(examiner, trial))
        verdict.verdict = "unfaithful"
        verdict.mistakes = list(mistakes(examiner, sweep, failures)) or [Note("cause-unknown")]
        verdict.witness = _witness(examiner, smallest, sweep.style if sweep.failures else "arrays")
        unnamed = verdict.mistakes[-1].code in ("cause-unknown", "raises-error")
        data = [p.name for p in examiner.function.parameters if not p.optional]
        clues = common_ground(sweep.trials, data) if unnamed else []
        verdict.notes = [*clues, *_assumptions(examiner, sweep)]
    else:
        verdict.notes = [*_assumptions(examiner, sweep), *_where_r_stops(examiner, sweep.style)]
        verdict.notes += [Note("few-cases")] * (verdict.cases < FEW_CASES)
    return verdict


def _changes_to_arrays(examiner: Examiner, sweep: Sweep) -> Iterator[Trial]:
    """np.asarray copies a list but not an array, so lists alone would hide a change."""
    if sweep.style != "arrays":
        cases = [trial.case for trial in sweep.trials[1:] if trial.case.expected.passes != 1]
        for case in [case for case in cases if case.size > 5][:ARRAY_PROBES]:
            trial = examiner.trial(case, "arrays")
            if trial.changed and not trial.differs:
                yield trial
                return


def _smaller(examiner: Examiner, example: Trial, style: str) -> Trial:
    """In place of an example too long to read, the cheapest case, if it raises the same error."""
    if example.case.size < 50 or example.obtained.kind != "error":
        return example
    trial = examiner.trial(min(examiner.function.graded(), key=lambda case: case.cost), style)
    return trial if trial.obtained.message == example.obtained.message else example


def _awkwardness(examiner: Examiner, trial: Trial) -> tuple[object, ...]:
    """Sorts first the failure that is easiest to follow by hand."""
    case = trial.case
    negated = any(
        p.default and p.name in case.args and min(case.args[p.name].numbers(), default=0) < 0
        for p in examiner.function.parameters
    )
    return not trial.obtained.value, negated or scale(case) > 1e6, case.long, case.size, case.cost


def _witness(examiner: Examiner, trial: Trial, style: str) -> Witness:
    call = examiner.request(trial.case.args, style, examiner.patience / 5)
    notes = [
        Note(
            f"differs-{d.kind}", {"place": d.place, "expected": d.expected, "obtained": d.obtained}
        )
        for d in trial.comparison.differences[:MOST_SHOWN]
        if d.place != "result" or d.kind in ("order", "labels")
    ]
    if trial.differs and trial.obtained.value and trial.case.expected.path:
        watched = examiner.candidate.call(
            msgspec.structs.replace(call, watch=trial.case.expected.passes + 3)
        ).value
        names = {name: match.parameter.name for name, match in examiner.matches.items()}
        if watched and (left := departure(trial.case, watched, names)):
            notes.append(left)
    text = python_call(examiner.signature.name or examiner.name, call.args, style, call.vectors)
    return Witness(text, describe(trial.case.expected), describe(trial.obtained), notes)


def _assumptions(examiner: Examiner, sweep: Sweep) -> Iterator[Note]:
    if sweep.style != "lists":
        yield Note(f"style-{sweep.style}")
    for by in ("alias", "default", "position"):
        pairs = [f"{m.parameter.name} = {n}" for n, m in examiner.matches.items() if m.by == by]
        if pairs:
            yield Note(f"matched-by-{by}", {"names": ", ".join(pairs)})
    agreeing = [trial for trial in sweep.trials if not trial.differs]
    about: dict[str, list[str]] = {}
    for code, names in sorted(set().union(*(trial.comparison.assumed for trial in agreeing))):
        about.setdefault(code, []).append(names)
    yield from (Note(code, {"names": ", ".join(names[:6])}) for code, names in about.items())


def _where_r_stops(examiner: Examiner, style: str) -> Iterator[Note]:
    for case in examiner.function.cases:
        if case.role != "noted" or case.expected.kind != "error":
            continue
        trial = examiner.trial(case, style, quick=True)
        if trial.obtained.value:
            call = examiner.request(case.args, style, 0)
            details = {
                "call": python_call(examiner.name, call.args, style, call.vectors),
                "message": case.expected.message,
                "obtained": describe(trial.obtained),
            }
            yield Note("r-stops", details)
