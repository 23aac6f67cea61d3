"""Compute a record's claim again. It supplies inputs only, never code or a module's name."""

from collections.abc import Iterator
from pathlib import Path

from gd.checking.judge import assess
from gd.checking.verdicts import Reproduction
from gd.checking.verify import verify
from gd.citing import claims
from gd.citing.record import Record, SuiteClaim
from gd.course.submissions import digest_of, single
from gd.errors import InputError
from gd.recording.tolerance import JUMP, scale
from gd.sandbox.pool import Pool
from gd.suites.golden import FORMAT, Golden, read_golden
from gd.suites.suite import Suite, bundled_names, find_suite
from gd.values.align import Reading
from gd.values.compare import compare


def reproduce(record: Record, file: Path | None, suite: str | None, mode: str) -> Reproduction:
    what = {"check": "translation", "fit": "data file"}.get(record.claim.kind)
    what = "module" if any(claim.own_module for claim in record.claim.suites) else what
    if what and file is None:
        raise InputError(f"Give the {what} too: gd-parity reproduce RECORD FILE")
    if file and not what:
        raise InputError(f"The record is about the suite's own port; leave out {file}.")
    result = Reproduction(record.digest, [], [], record.claim.failures())
    if record.claim.fit and file:
        again = _fit_again(record, file, mode, result)
    else:
        suites = [_suite(claim, suite, result) for claim in record.claim.suites]
        if not suites:
            raise InputError("The record names no suite.")
        if file and record.claim.kind == "check":
            again = _check_again(record, *suites[0], file)
        else:
            suites = [(s.with_module(str(file) if file else None), g) for s, g in suites]
            again = claims.of_verification(verify(suites, mode), [golden for _, golden in suites])
        result.moved += _moved_results(record, again)
        for then, now in zip(record.claim.suites, again.claim.suites, strict=True):
            if then.digests.get("candidate") != now.digests.get("candidate"):
                result.circumstances.append("the port's source is not the recorded one")
    for what, then_outcome in record.claim.outcomes.items():
        if (now_outcome := again.claim.outcomes.get(what, "not run")) != then_outcome:
            result.moved.append(f"{what}: was {then_outcome}, is {now_outcome}")
    agreed = not result.failures
    differing = (c for c in again.checks if c.status == "different" and agreed)
    result.moved += [
        f"{check.subject} against {check.against}: {check.detail}" for check in differing
    ]
    before, after = (
        {"gd-parity": r.version, "commit": r.commit} | r.environment for r in (record, again)
    )
    result.circumstances += [
        f"{name}: was {before.get(name) or 'absent'}, is {after.get(name) or 'absent'}"
        for name in before | after
        if before.get(name) != after.get(name)
    ]
    result.circumstances = list(dict.fromkeys(result.circumstances))
    return result


def _suite(claim: SuiteClaim, given: str | None, result: Reproduction) -> tuple[Suite, Golden]:
    if claim.bundled in bundled_names():
        suite = find_suite(claim.bundled, bundled=True)
        golden = Golden(FORMAT, claim.recorded_with, claim.digests, claim.functions)
        if claim.functions.keys() - suite.spec.functions.keys() or not all(
            function.graded() for function in claim.functions.values()
        ):
            raise InputError(f"The record's functions are not those of the suite `{suite.name}`.")
        changed = suite.changed_since(claim.digests)
        if "data" in changed:
            result.moved.append(f"the data of `{suite.name}` changed")
        if "R source" in changed:
            result.circumstances.append(f"the R source of `{suite.name}` is not the recorded one")
        return suite, golden
    if given is None:
        raise InputError("The record is about a suite that is not bundled; give it with --suite.")
    # Another author's functions may do anything with their inputs, so these come from the suite.
    suite = find_suite(given)
    changed = suite.changed_since(claim.digests)
    result.moved += [f"the {part} of `{suite.name}` changed" for part in changed]
    return suite, read_golden(suite, stale_ok=True)


def _check_again(record: Record, suite: Suite, golden: Golden, file: Path) -> Record:
    submission = single(file)
    if digest_of(submission.read()[0]) != record.claim.suites[0].digests.get("candidate"):
        raise InputError(f"{file} is not the translation in the record: its digest differs.")
    with Pool(strangers=True, hidden=[suite.folder]) as pool:
        return claims.of_assessment(assess(pool, suite, golden, submission), golden)


def _fit_again(record: Record, file: Path, mode: str, result: Reproduction) -> Record:
    from gd.checking.crosschecks.regression import gaps
    from gd.checking.fitting import fit_file, verify_fit

    model, then = record.claim.fit, record.fit
    if not model or not then or model.options.keys() - {"sheet", "decimal"}:
        raise InputError("The record does not describe a fit.")
    fit, frame = fit_file(file, model.formula, model.family, model.options)
    again = claims.of_fit(fit, file, model.options, verify_fit(fit, frame, mode))
    now = fit.as_dict()
    result.moved += [f"the data in {file.name} changed"] * (claims.file_digest(file) != model.data)
    terms = [
        [name for name, v in side["coefficients"].items() if v is not None] for side in (then, now)
    ]
    if terms[0] != terms[1] or any(not gap <= most for gap, most in gaps(then, now)):
        result.moved += [
            f"{name}: was {was!r}, is {now['coefficients'].get(name)!r}"
            for name, was in then["coefficients"].items()
            if was != now["coefficients"].get(name)
        ] or ["the standard errors or the deviance"]
    return again


def _moved_results(record: Record, again: Record) -> Iterator[str]:
    for suite in record.claim.suites:
        for name, function in suite.functions.items():
            then, now = record.results.get(name, {}), again.results.get(name, {})
            for case in (case for case in function.cases if case.name in then.keys() & now.keys()):
                was, obtained = then[case.name], now[case.name]
                if "timeout" in (was.kind, obtained.kind) or (
                    case.role == "noted" and not suite.bundled
                ):
                    continue
                right = not compare(case.expected, was, case.tolerance, Reading()).differences
                slack = 2 * case.tolerance if right else JUMP * scale(case, was)
                comparison = compare(was, obtained, slack, Reading())
                for first in comparison.differences[:1]:
                    by = f" (by {first.size:.3g})" if first.size else ""
                    where = f"{name}, case {case.name}, {first.place}"
                    yield f"{where}: was {first.expected}, is {first.obtained}{by}"
