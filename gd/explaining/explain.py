"""Explain a failing target, by each way in turn."""

from gd.explaining import arguments, departure, mutants, symptoms, witness
from gd.explaining.evidence import Evidence, Explanation, Note, Way

ALWAYS: tuple[Way, ...] = (witness.smallest, departure.from_path, arguments.mishandled)
UNTIL_FOUND: tuple[Way, ...] = (
    symptoms.fails_at_once,
    mutants.known_mistake,
    arguments.ignored,
    symptoms.traps,
    mutants.small_change,
    symptoms.common,
    symptoms.not_repeatable,
)


def explain(evidence: Evidence) -> Explanation:
    explanation = Explanation()
    for way in ALWAYS:
        way(evidence, explanation)
    known = len(explanation.causes)
    if any(trial.differs for trial in evidence.trials) or not known:
        for way in UNTIL_FOUND:
            way(evidence, explanation)
            if len(explanation.causes) > known:
                break
        else:
            explanation.causes.append(Note("cause-unknown"))
    symptoms.clue(evidence, explanation)
    return explanation
