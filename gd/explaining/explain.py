"""Explain a failing target, by each way in turn."""

from gd.explaining import arguments, mutants, pointing, repair, steps, symptoms, witness
from gd.explaining.evidence import Evidence, Explanation, Note, Way

# The line that the first ways point at guides the search for a change, which may then move it.
WAYS: tuple[Way, ...] = (
    witness.smallest,
    pointing.at_error,
    steps.first_parting,
    repair.tested_change,
    pointing.at_result,
    symptoms.constant,
    arguments.mishandled,
    mutants.known_mistake,
)
# For as long as nothing else says what is wrong.
LAST_RESORTS: tuple[Way, ...] = (symptoms.plain_fact, arguments.ignored, symptoms.not_repeatable)


def explain(evidence: Evidence) -> Explanation:
    explanation = Explanation()
    for way in WAYS:
        way(evidence, explanation)
    if fix := explanation.fix:
        if any(reason.code == "wrong-variable" for reason in fix.reasons):
            arguments.ignored(evidence, explanation)
        explanation.clues = []
        if len(explanation.causes) >= len(fix.reasons):  # each mistake is told once
            fix.reasons = []
        return explanation
    for way in LAST_RESORTS:
        if not explanation.causes:
            way(evidence, explanation)
    if not explanation.causes:
        symptoms.clue(evidence, explanation)
        explanation.causes.append(Note("cause-unknown"))
    return explanation
