"""Turn a call into a case: R's answer, its tolerance, and whether anyone can be held to it."""

import math
import re
from random import Random

from gd.live_r.session import RSession
from gd.recording import tolerance
from gd.recording.traits import Traits
from gd.suites.cases import JUMP, Case
from gd.values.outcome import Outcome

FLAG_REASONS = {"random": "it draws random numbers", "clock": "it reads today's date or the time"}
HUGE = 1e100  # squaring it overflows, and Python's ** raises where R's gives Inf


def obstacle(outcome: Outcome) -> str:
    """Why no one can be asked for this answer, if so."""
    if outcome.value is None:
        return f"R stops: {outcome.message}" if outcome.kind == "error" else "R does not finish"
    odd = [vector.items[0] for vector in outcome.value.vectors() if vector.type == "other"]
    if odd:
        return f"it returns a {odd[0]}, which cannot be compared"
    return next((FLAG_REASONS[flag] for flag in outcome.flags if flag in FLAG_REASONS), "")


def undefined(case: Case) -> bool:
    """Whether R itself has no answer here, as for 0/0 or an unknown key."""
    value = case.expected.value
    return value is not None and (
        value.type == "null"
        or not all(map(math.isfinite, value.numbers()))
        or (value.has_na() and not case.has_na)
    )


def is_fair(case: Case, examples: list[Case]) -> bool:
    """Whether a made-up call is one that the lesson's author could have meant."""
    outcome = case.expected
    if outcome.value is None or obstacle(outcome):
        return False
    if case.dear and not all(abs(number) < HUGE for number in outcome.value.numbers()):
        return False
    texts = (t for v in outcome.value.vectors() if v.type == "character" for t in v.items if t)
    if case.has_na and any(re.search(r"(\b|\d)NA(\b|\d)", text) for text in texts):
        return False  # NA pasted into text
    # Any other warning marks an accident, such as lengths that are recycled.
    usual = {"", *(example.expected.message for example in examples)}
    return outcome.message in usual or outcome.message.startswith("missing values")


def calibrate(r: RSession, name: str, case: Case, source: Traits) -> bool:
    """Set the case's tolerance; False if rounding decides its answer."""
    random = Random(case.name)
    sizes = [parameter.name for parameter in source.parameters if parameter.counts]
    nudges = [tolerance.nudged(case.args, random, sizes) for _ in range(tolerance.NUDGES)]
    spread = tolerance.spread(case, r.run(name, nudges, ["plain"]))
    if spread > JUMP * case.scale() and not case.dear:
        # On a tie, the inputs are exact for everyone; what matters is the arithmetic before it.
        repeats = r.run(name, [case.args], ["jittered"] * tolerance.NUDGES)
        spread = tolerance.spread(case, repeats)
    measured = tolerance.tolerance(case, spread) if math.isfinite(spread) else None
    case.tolerance = measured or 0.0
    return measured is not None
