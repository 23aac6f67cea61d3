"""Explain a failing target, by each way in turn."""

from gd.errors import InputError, is_debugging
from gd.explaining import arguments, mutants, pointing, repair, steps, symptoms, witness
from gd.explaining.evidence import Evidence, Explanation, Note, Way

# The line that the first ways point at guides the search for a change, which may then move it.
WAYS: tuple[Way, ...] = (
    witness.smallest,
    pointing.at_error,
    steps.first_parting,
    lambda evidence, explanation: evidence.own_way(evidence, explanation),
    repair.tested_change,
    pointing.at_result,
    symptoms.constant,
    arguments.mishandled,
    mutants.known_mistake,
)
# For as long as nothing else says what is wrong.
LAST_RESORTS: tuple[Way, ...] = (symptoms.plain_fact, arguments.ignored, symptoms.not_repeatable)


# What a cause says already, of the reasons that an edit can have.
TOLD_BY = {
    "changes-input": "needs-copy",
    "ignores-parameter": "wrong-variable",
    "wrong-default": "wrong-number",
}


def explain(evidence: Evidence) -> Explanation:
    explanation = Explanation()
    for way in WAYS:
        _attempt(way, evidence, explanation)
    if fix := explanation.fix:
        if any(reason.code in ("wrong-variable", "not-passed-on") for reason in fix.reasons):
            _attempt(arguments.ignored, evidence, explanation)
        explanation.clues = []
        fix.reasons = _untold(fix.reasons, explanation.causes)
        return explanation
    for way in LAST_RESORTS:
        if not explanation.causes:
            _attempt(way, evidence, explanation)
    if not explanation.causes:
        _attempt(symptoms.clue, evidence, explanation)
        explanation.causes.append(Note("cause-unknown"))
    return explanation


def _attempt(way: Way, evidence: Evidence, explanation: Explanation) -> None:
    """The verdict is already reached, so a fault of ours here must not cost anyone a mark."""
    try:
        way(evidence, explanation)
    except (InputError, OSError):
        raise
    except Exception as error:
        if is_debugging():
            raise
        explanation.clues.append(Note("explained-in-part", {"message": repr(error)}))


def _untold(reasons: list[Note], causes: list[Note]) -> list[Note]:
    """The reasons for a change that the causes leave unsaid, so that each mistake is told once."""
    told = {TOLD_BY.get(cause.code, cause.code) for cause in causes}
    return [] if len(causes) >= len(reasons) else [r for r in reasons if r.code not in told]
