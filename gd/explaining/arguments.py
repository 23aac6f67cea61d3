"""Mistakes in how a function takes its arguments."""

from collections.abc import Iterator

from msgspec.structs import replace

from gd.explaining.evidence import Evidence, Explanation, Note
from gd.sandbox.signature import same_default
from gd.values.tree import show


def mishandled(evidence: Evidence, explanation: Explanation) -> None:
    """Name what the signature shows, and leave the trials that still fail with that put right."""
    if changed := sorted({name for trial in evidence.trials for name in trial.obtained.changed}):
        explanation.causes.append(Note("changes-input", {"names": ", ".join(changed)}))
    explanation.causes += _lacking(evidence)
    if evidence.broken:
        return
    unknown = {p.name for p in evidence.target.parameters} - evidence.matches.keys()
    evidence.trials = [trial for trial in evidence.trials if not unknown & trial.case.args.keys()]
    explanation.causes += _wrong_defaults(evidence)


def ignored(evidence: Evidence, explanation: Explanation) -> None:
    """Name the parameters that a failing call was given, and that the function never reads."""
    given = {name for trial in evidence.failures for name in trial.case.args}
    idle = {
        n: m.parameter.name
        for n, m in evidence.matches.items()
        if n in given and not m.parameter.used
    }
    if not idle:
        return
    global_data = evidence.signature.global_data
    details = {"names": ", ".join(idle.values()), "globals": ", ".join(global_data)}
    if global_data and any(p.vector and p.name in idle for p in evidence.target.parameters):
        explanation.causes.append(Note("uses-global-data", details))
    else:
        name = "-".join(["ignores", *idle.values()]).replace("_", "-")
        explanation.causes.append(Note("ignores-parameter", details, name))


def _lacking(evidence: Evidence) -> Iterator[Note]:
    for ours in evidence.target.parameters:
        match = evidence.matches.get(ours.name)
        given = [ours.name in trial.case.args for trial in evidence.failures]
        if match is None and any(given):
            yield Note("missing-parameter", {"name": ours.name})
        listed = match and match.parameter in evidence.signature.parameters
        if match and listed and ours.optional and not (match.parameter.default or all(given)):
            yield Note("no-default", {"name": match.parameter.name})


def _wrong_defaults(evidence: Evidence) -> Iterator[Note]:
    """Pass R's default where Python has another, and name it if that changes an answer."""
    for ours in evidence.target.parameters:
        match = evidence.matches.get(ours.name)
        if not (match and ours.default and len(ours.default) == 1):
            continue
        omitted = any(ours.name not in trial.case.args for trial in evidence.failures)
        if same_default(ours, match.parameter) or not omitted:
            continue
        before = evidence.trials
        evidence.trials = [
            trial
            if ours.name in trial.case.args
            else evidence.retry(
                replace(trial.case, args=trial.case.args | {ours.name: ours.default})
            )
            for trial in before
        ]
        moved = any(a.obtained != b.obtained for a, b in zip(before, evidence.trials, strict=True))
        if moved and (theirs := match.parameter.default):
            details = {
                "name": match.parameter.name,
                "expected": show(ours.default),
                "obtained": show(theirs),
            }
            yield Note("wrong-default", details, f"wrong-default-{ours.name}".replace("_", "-"))
