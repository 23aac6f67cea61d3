"""Decide whether anyone can be held to R's answer on a made-up call, and how strictly."""

import math
import re

from gd.recording.functions.subject import Subject, Watched
from gd.recording.inputs.breaches import reason
from gd.recording.inputs.figures import is_impossible
from gd.recording.inputs.source import gaps_in
from gd.recording.inputs.uses import merged
from gd.recording.inputs.vocabulary import MATCHING, MENDING, MODELS, OPAQUE, UNDEFINING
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
    if case.has_na and (
        _has_unforeseen_group(subject, outcome.value) or _is_swamped(subject, case, outcome)
    ):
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
    if _repeats_a_name(outcome.value) and not _repeats_a_name(subject.examples[0].expected.value):
        return _beyond(case, "repeat")
    # One cell must not excuse a whole table, and to find nothing is an answer.
    if gaps == {"NA"} and (outcome.value.type == "frame" or _finds_nothing(subject, outcome)):
        case.may_raise = True
    elif gaps:
        return _beyond(case, "no-answer")
    case.may_raise |= _is_left_with_nothing(subject, case, outcome.value)
    case.may_raise |= _is_undefined_unawares(subject, outcome)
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
    if _accidents(subject, outcome) - {"split"}:
        return True  # as 2:n counts down where n is 1, or paste0 takes no text for an empty one
    if _has_pasted_na(subject, case, answer):
        return True
    if source.mentions("sd|var|cor|scale") and any(map(_is_flat, case.args.values())):
        return True
    if outcome.message in ("", *(example.expected.message for example in subject.examples)):
        return False
    foreseen = source.mentions(r"is\.(na|nan|finite)") and re.match(NOT_A_NUMBER, outcome.message)
    return not (foreseen or re.match(HARMLESS, outcome.message))


def _has_pasted_na(subject: Subject, case: Case, answer: Value) -> bool:
    """Whether a text of the answer has an NA that is no part of a word that R was given."""
    words = [word for text in _texts(answer) for word in re.findall(r"\w*NA\w*", text)]
    if not words:
        return False
    given = [*subject.source.spelled, *(t for value in case.args.values() for t in _texts(value))]
    known = " ".join(given).upper()
    if case.has_na:
        return any(word == "NA" or word.upper() not in known for word in words)
    # As from a place past a table's end.
    return "NA" not in known and any(re.fullmatch(r"(\d*NA)+\d*", word) for word in words)


def _has_impossible_figure(case: Case) -> bool:
    return any(is_impossible(text) for value in case.args.values() for text in _texts(value))


def _is_left_with_nothing(subject: Subject, case: Case, answer: Value) -> bool:
    """Whether an input has only gaps or empty texts, and R answers nothing or does not notice."""
    inputs = [(name, v) for name, value in case.args.items() for v in value.vectors() if v.items]
    if not answer.size():
        return any(set(vector.known()) <= {""} for _, vector in inputs)
    tests = (use.args[0] for use in subject.source.calls("if"))
    if any(test.lengths or test.through & {"is.na", "anyNA"} for test in tests):
        return False
    many = {parameter.name for parameter in subject.parameters if parameter.vector}
    return any(name in many and not vector.known() for name, vector in inputs)


def _repeats_a_name(answer: Value | None) -> bool:
    """Whether two items have one name, which a dict cannot hold."""
    return any(len(set(side)) < len(side) for side in (answer.labels() if answer else ()))


def _finds_nothing(subject: Subject, outcome: Watched) -> bool:
    """Whether an NA may be the first of no places, as in `which(x > k)[1]`."""
    picks = (use.args for use in subject.source.calls(r"\[|first"))
    return not outcome.undefined and any(args and "which" in args[0].through for args in picks)


def _is_undefined_unawares(subject: Subject, outcome: Watched) -> bool:
    """Whether R divides by zero or summarises too few values, and its author did not see to it."""
    if not outcome.undefined or subject.is_usually_undefined:
        return False
    guarded = (arg.through for use in subject.source.calls(MENDING) for arg in use.args)
    is_mended = any(re.fullmatch(UNDEFINING, call) for calls in guarded for call in calls)
    is_left_missing = bool(outcome.value and outcome.value.has_na())
    return not is_mended or (is_left_missing and not _writes_na(subject, outcome))


def _writes_na(subject: Subject, outcome: Watched) -> bool:
    """Whether the source has an NA, and not only in a branch that this call does not take."""
    writers = {n for n, site in enumerate(subject.sites, 1) if site.kind == "gap"}
    is_skipped = writers and writers.isdisjoint(mark.site for mark in outcome.reached())
    return "NA" in subject.source.names and not is_skipped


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


def _is_swamped(subject: Subject, case: Case, outcome: Watched) -> bool:
    """Whether a gap that R was to see to spoils all of its answer, as the first of a series may."""
    holed = (v for value in case.args.values() for v in value.vectors() if v.has_na())
    is_blank = outcome.value and outcome.value.size() and not _has_known(outcome.value)
    is_foreseen = _writes_na(subject, outcome) or not all(
        _has_known(example.expected.value) for example in subject.examples
    )
    return bool(is_blank) and not is_foreseen and all(vector.known() for vector in holed)


def _has_known(answer: Value | None) -> bool:
    return answer is not None and any(vector.known() for vector in answer.vectors())


def _texts(answer: Value) -> list[str]:
    return [t for vector in answer.vectors() if vector.type == "character" for t in vector.known()]


def _is_flat(value: Value) -> bool:
    """Whether a vector repeats one fraction: its spread is 0 in R, and rounding noise in numpy."""
    columns = (vector.known() for vector in value.vectors() if vector.type == "double")
    return any(len(items) > 2 and len(set(items)) == 1 and items[0] % 0.25 for items in columns)


def _expected_gaps(subject: Subject, case: Case, outcome: Watched) -> set[str]:
    """The gaps that the example has, that the source writes, or that a missing input explains."""
    example, source = subject.examples[0].expected.value, subject.source
    gaps = source.names & {"NULL", "NaN", "Inf"} | (gaps_in(example) if example else set())
    return gaps | ({"NA"} if case.has_na or _writes_na(subject, outcome) else set())
