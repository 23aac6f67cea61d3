"""Decide whether anyone can be held to R's answer on a made-up call, and how strictly."""

import math
import re

from gd.recording.functions.subject import Subject, Watched
from gd.recording.inputs.breaches import reason
from gd.recording.inputs.figures import is_impossible
from gd.recording.inputs.source import gaps_in
from gd.recording.inputs.uses import merged
from gd.recording.inputs.vocabulary import MATCHING, MODELS, OPAQUE
from gd.recording.watching import ACCIDENT, FULL_TIE, INEXACT_HALF
from gd.suites.cases import Args, Case
from gd.values.outcome import Outcome
from gd.values.value import Value

HUGE = 1e140  # a sum of such squares nears overflow, and Python's ** raises where R's gives Inf
LONG_ANSWER = 400  # values, beyond a few times those of the input
# Warnings that come with a real answer. Any other marks an accident, such as recycled lengths.
HARMLESS = "missing values|cannot compute exact|.*approximation may be incorrect|.*ties should not"
SPELLINGS = ("accent", "case")
NOT_A_NUMBER = "NaNs produced|NAs introduced|.*failed to parse"


def obstacle(outcome: Outcome) -> str:
    """Why no one can be asked for this answer, if so."""
    if "absent" in outcome.flags:
        return f"it needs something that this R lacks ({outcome.message})"
    if outcome.value is None:
        return f"R stops: {outcome.message}" if outcome.kind == "error" else "R does not finish"
    odd = [vector.items[0] for vector in outcome.value.vectors() if vector.type == "other"]
    if odd:
        return f"it returns a {odd[0]}, which cannot be compared"
    return "it reads today's date or the time" if "clock" in outcome.flags else ""


def fair_case(subject: Subject, args: Args, outcome: Watched, brings: str = "") -> Case | None:
    """The case for a call, with its role; `brings` is what takes it beyond the domain."""
    case = Case("", args, outcome.bare())
    if "refused" in outcome.flags:
        guarded = any("refused" in kind.beyond for kind in subject.domain.values())
        return _beyond(case, "refused") if guarded and "absent" not in outcome.flags else None
    if brings == "refused" or outcome.value is None or _is_accident(subject, case, outcome):
        return None
    gaps = gaps_in(outcome.value) - _expected_gaps(subject, case, outcome)
    if gaps and subject.source.mentions(MODELS):
        return None  # too few rows for the model
    # A made-up text may start with a separator, or have two in a row.
    is_empty_piece = "split" in _accidents(subject, outcome) and not _minds_empty_text(subject)
    if is_empty_piece and brings != "blanks":
        return None
    if brings:
        is_plain = brings not in SPELLINGS or not gaps  # or it has left the domain in two ways
        return _beyond(case, brings) if is_plain else None
    if _has_impossible_figure(case) and not any(map(_has_impossible_figure, subject.examples)):
        return _beyond(case, "impossible")
    if case.has_na and _has_unforeseen_group(subject, outcome.value):
        return _beyond(case, "missing")
    if any(mark.what == INEXACT_HALF for mark in outcome.reached()):
        # Out of a statistic it is a chance of the last bit, and nothing that real data brings.
        return None if subject.source.mentions(OPAQUE) else _beyond(case, "half")
    if any(mark.what == FULL_TIE for mark in outcome.reached() - subject.usual_marks):
        return _beyond(case, "tie")
    if any(re.search(r"\de[+-]\d\d", text) for text in _texts(outcome.value)):
        return _beyond(case, "scientific")
    if outcome.message != subject.examples[0].expected.message and re.match(
        NOT_A_NUMBER, outcome.message
    ):
        return _beyond(case, "no-answer")
    if gaps == {"NA"} and outcome.value.type == "frame":  # one cell must not excuse a whole table
        case.may_raise = True
    elif gaps:
        return _beyond(case, "no-answer")
    case.may_raise |= _is_left_with_no_row(case, outcome.value)
    return case


def _beyond(case: Case, what: str) -> Case:
    case.role, case.reason = "beyond", reason(what)
    return case


def _is_accident(subject: Subject, case: Case, outcome: Watched) -> bool:
    """Whether R's answer is one that the lesson's author cannot have meant."""
    answer, source = outcome.value, subject.source
    if answer is None or obstacle(outcome) or ("random" in outcome.flags and not subject.is_random):
        return True
    if any(HUGE < abs(number) < math.inf for number in answer.numbers()):
        return True
    usual = max(
        example.expected.value.size() for example in subject.examples if example.expected.value
    )
    if answer.size() > LONG_ANSWER + 4 * case.size + usual:
        return True
    if "accident" in _accidents(subject, outcome):
        return True  # as 2:n counts down where n is 1, or paste0 takes no text for an empty one
    if case.has_na and any(re.search(r"(\b|\d)NA(\b|\d)", text) for text in _texts(answer)):
        return True  # NA pasted into text
    if source.mentions("sd|var|cor|scale") and any(map(_is_flat, case.args.values())):
        return True
    if outcome.message in ("", *(example.expected.message for example in subject.examples)):
        return False
    foreseen = source.mentions(r"is\.(na|nan|finite)") and re.match(NOT_A_NUMBER, outcome.message)
    return not (foreseen or re.match(HARMLESS, outcome.message))


def _has_impossible_figure(case: Case) -> bool:
    return any(is_impossible(text) for value in case.args.values() for text in _texts(value))


def _is_left_with_no_row(case: Case, answer: Value) -> bool:
    """Whether a table is empty because an input has nothing but missing values."""
    inputs = (vector for value in case.args.values() for vector in value.vectors())
    is_empty = answer.type == "frame" and not answer.height
    return is_empty and any(vector.items and not vector.known() for vector in inputs)


def _accidents(subject: Subject, outcome: Watched) -> set[str]:
    """The kinds of site at which a call meets an accident that no example does."""
    marks = outcome.reached() - subject.usual_marks
    return {subject.sites[mark.site - 1].kind for mark in marks if mark.what == ACCIDENT}


def _minds_empty_text(subject: Subject) -> bool:
    source = subject.source
    tested = (text for use in source.calls(MATCHING) for text in merged(use.args).texts())
    return "" in tested or source.mentions("nchar|nzchar|str_length")


def _has_unforeseen_group(subject: Subject, answer: Value) -> bool:
    """Whether a table has a row for a missing key, which neither the lesson nor its code has."""

    def lacks_a_key(table: Value | None) -> bool:
        keys = table.items[:1] if table and table.type == "frame" else ()
        return any(key.type in ("character", "factor") and key.has_na() for key in keys)

    foreseen = any(lacks_a_key(example.expected.value) for example in subject.examples)
    return lacks_a_key(answer) and not (foreseen or subject.source.mentions("NA|useNA|addNA"))


def _texts(answer: Value) -> list[str]:
    return [t for vector in answer.vectors() if vector.type == "character" for t in vector.known()]


def _is_flat(value: Value) -> bool:
    """Whether a vector repeats one fraction: its spread is 0 in R, and rounding noise in numpy."""
    columns = (vector.known() for vector in value.vectors() if vector.type == "double")
    return any(len(items) > 2 and len(set(items)) == 1 and items[0] % 0.25 for items in columns)


def _expected_gaps(subject: Subject, case: Case, outcome: Watched) -> set[str]:
    """The gaps that the example has, that the source writes, or that a missing input explains."""
    example, source = subject.examples[0].expected.value, subject.source
    spelled = {way for way in ("NULL", "NA", "NaN", "Inf") if way in source.names}
    writers = {n for n, site in enumerate(subject.sites, 1) if site.kind == "gap"}
    if writers and writers.isdisjoint(mark.site for mark in outcome.reached()):
        spelled.discard("NA")  # it does so only in a branch that this call does not take
    return spelled | (gaps_in(example) if example else set()) | ({"NA"} if case.has_na else set())
