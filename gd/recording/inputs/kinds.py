"""What each item of a slot may be, from its examples and what the R source does with it."""

import math
import re
from collections.abc import Iterator

from gd.recording.inputs.domain import Kind, tidied
from gd.recording.inputs.profiles import Slot
from gd.recording.inputs.uses import merged
from gd.recording.inputs.vocabulary import (
    CASELESS,
    COMPARING,
    CUTTING_OUT,
    GROUPING,
    LOOKUP,
    MISSING,
    ORDERING,
    SIZED_BY_ALL,
    SIZED_BY_THE_FIRST,
    SIZED_BY_THE_REST,
    SORTING,
    TEXT,
    TRIMMING,
)

MOST_CODES = 40
SMALL_SHARE = 0.25
TOP_SCORE, HEXADECIMAL = 10, 16
SEPARATORS = ("-", "/")
OTHER_CODE = "outro"


def kind_of(slot: Slot) -> Kind:
    """What each item may be, and how the items of one vector stand to each other."""
    kind = Kind(slot.sort)
    if slot.may_be_left_out:
        kind.flags.add("may be left out")
    if slot.sort in ("table", "list", "as given"):
        return kind
    if _may_be_missing(slot):
        kind.flags.add("may be missing")
    if slot.sort in ("numbers", "whole numbers"):
        _bound_numbers(slot, kind)
    elif slot.sort == "labels":
        _choose_labels(slot, kind)
    elif slot.sort == "text":
        kind.flags |= set(_freedoms_of_text(slot))
        if slot.is_only_tidied:
            _choose_labels(slot, kind)
    if slot.order and not kind.codes and not slot.meets(SORTING, "near"):
        kind.flags.add(slot.order)
        if not slot.repeats and not slot.meets(GROUPING):
            kind.flags.add("no repeats")
    return kind


def _may_be_missing(slot: Slot) -> bool:
    if any(len(value.known()) < len(value) for value in slot.values):
        return True
    if slot.names_a_column or slot.holds_limits:
        return False
    if slot.is_lone or slot.optional:
        return any(m.use.args[m.at].far <= slot.names for m in slot.meets(r"is\.na", "near"))
    # R may only be seeing to the gap that a shift, a search or a join leaves.
    direct = (m for m in slot.guards() if not m.use.args[m.at].has_own_gaps)
    if any(not slot.is_after_gaps(meeting.use) for meeting in direct):
        return True
    # Given a whole table, replace_na sees only to the columns in its list.
    lists = (use for use in slot.source.calls("list") if not slot.is_after_gaps(use))
    is_listed = any(slot.names.intersection(use.labels) for use in lists)
    whole = slot.meets_with_its_table(MISSING if is_listed else f"(?!replace_na)({MISSING})")
    return any(not slot.is_after_gaps(meeting.use) for meeting in whole)


def _bound_numbers(slot: Slot, kind: Kind) -> None:
    numbers = [n for n in slot.items if math.isfinite(n)]
    low, high = min(numbers), max(numbers)
    edges = [n for m in slot.meets(COMPARING, "near") for n in m.others.numbers()]
    if codes := _number_codes(slot):
        kind.codes = codes
        return
    if slot.sort == "whole numbers" and _is_a_size(slot):
        kind.flags.add("a size")
        kind.at_most = max([2 * high + 3, *(n + 1 for n in edges if n < 100 * high)])
    if slot.is_years:
        years = [n for n in edges if 1900 <= n <= 2100]
        kind.at_least, kind.at_most = min([low, *years]) - 5, max([high, *years]) + 5
        return
    if low < 0 or _speaks_of_negatives(slot):
        return
    if any(m.use.labels[m.at] == "n" for m in slot.meets(r"power\..*", "near")):
        kind.at_least = min(low, 2)  # a group of one has no variance
    elif 1 < (taken := _taken_off_a_width(slot)) < low:
        kind.above = taken
    elif low == 0 or _speaks_of_zero(slot):
        kind.at_least = 0
    else:
        kind.above = 0
    if slot.sort == "whole numbers" and (digits := _width_in_a_code(slot)):
        kind.at_most = max(10**digits - 1, high)
    if _is_a_radix(slot):
        kind.at_most = max(high, HEXADECIMAL)
    totals = {round(sum(value.known()), 9) for value in slot.values}
    if totals in ({1}, {100}) and min(map(len, slot.values)) > 1 and _is_shares(slot):
        kind.total = totals.pop()
    is_epsilon = high < 0.01 and slot.meets(f"{COMPARING}|while", "near")
    percent = any(100 in m.others.numbers() for m in slot.meets("[-/]", "near"))
    hundredfold = any(100 in merged(use.args).numbers() for use in slot.source.calls(r"\*"))
    percent |= (
        hundredfold and slot.is_lone and slot.optional and high > 1 and bool(slot.meets(ORDERING))
    )
    if percent and high <= 100 and max(edges, default=0) <= 100:
        kind.at_most = 100
    elif slot.sort == "numbers" and high <= 1 and max(edges, default=0) <= 1 and not is_epsilon:
        kind.at_most, kind.below = (1, None) if high == 1 or 1 in edges else (None, 1)
        # A setting such as a trim or a confidence level means something else across a half.
        if slot.is_lone and slot.optional and max([high, *edges]) <= SMALL_SHARE:
            kind.below = 0.5
        elif slot.is_lone and slot.optional and kind.below and min([low, *edges]) > 1 - SMALL_SHARE:
            kind.above = 0.5


def _is_a_radix(slot: Slot) -> bool:
    """Whether a remainder by it picks from a constant, as from a table of digits."""
    indexed = (m for m in slot.meets(rf"\[|{CUTTING_OUT}") if m.at)
    picks = (m for m in indexed if m.use.args[0].far <= {"letters", "LETTERS"})
    divides = slot.is_lone and any(meeting.at for meeting in slot.meets("%%", "near"))
    return divides and any("%%" in m.use.args[m.at].through for m in picks)


def _taken_off_a_width(slot: Slot) -> float:
    """What R subtracts from a lone number before it cuts a text by the rest."""
    is_a_width = slot.is_lone and any(meeting.at for meeting in slot.meets(CUTTING_OUT))
    taken = (n for m in slot.meets("-", "near") if not m.at for n in m.others.numbers())
    return max(taken, default=0) if is_a_width else 0


def _width_in_a_code(slot: Slot) -> int:
    """The digits that it has room for, where R writes it as one of several padded fields."""
    for use, at in slot.meets("sprintf", "near"):
        widths = re.findall(r"%(0\d)?[^a-z%]*[a-z]", "".join(use.args[0].texts()[:1]))
        if 0 < at <= len(widths) and sum(map(bool, widths)) > 1 and not use.args[at].through:
            return int(widths[at - 1] or len(str(int(max(slot.items)))))
    return 0


def _is_shares(slot: Slot) -> bool:
    """Whether R takes its total on trust."""
    sums = (m.use.args[m.at] for m in slot.meets("sum", "near"))
    return not any(arg.far <= slot.names for arg in sums) and not slot.meets(r"weighted\.mean")


def _number_codes(slot: Slot) -> list[float]:
    seen = set(slot.items)
    if slot.sort != "whole numbers":
        return []
    matched = [
        m for m in slot.meets(r"[=!]=|%in%|case_match", "near") if ":" not in m.others.through
    ]
    named = {n for m in matched if m.use.args[m.at].far <= slot.names for n in m.others.numbers()}
    # A lone 1 beside a default of 0 may as well be a count.
    both = (len(seen) == 2 or len(slot.items) > 3) and not (
        slot.is_lone and slot.meets("[-+]", "near")
    )
    if seen <= {0, 1} and (both or named == {1}):
        return [0, 1]
    if _has_a_sentinel(seen - named, named):
        return sorted({*range(1, int(max(seen - named)) + 1), *seen, *named})
    only_matched = not slot.meets(r"[-+*/^<>]=?|%[%/]%?|sum|.*mean|median|sd|:|seq_len", "near")
    codes = sorted(seen | named)
    return codes if named - {0} and only_matched and 1 < len(codes) <= MOST_CODES else []


def _has_a_sentinel(scores: set[float], named: set[float]) -> bool:
    """Whether R names a code that lies far off a short scale, as 99 does for "no answer"."""
    top = max(scores, default=math.inf)
    return top <= TOP_SCORE and min(named, default=0) > 2 * top


def _is_a_size(slot: Slot) -> bool:
    how = "far" if slot.is_lone else "near"
    by_the_rest = (meeting.at for meeting in slot.meets(SIZED_BY_THE_REST, "near"))
    labels = (m.use.labels[m.at] for m in slot.meets(".*", "near"))
    by_label = any(label in ("length.out", "digits", "size") for label in labels)
    by_the_first = (not meeting.at for meeting in slot.meets(SIZED_BY_THE_FIRST, "near"))
    is_top = slot.is_lone and bool(slot.meets("slice_m(in|ax)", "near"))  # and not what it ranks
    sized = [*by_the_rest, *by_the_first, by_label, is_top]
    return bool(slot.meets(SIZED_BY_ALL, how)) or any(sized)


def _tests(slot: Slot) -> Iterator[tuple[str, float]]:
    """Each test of it against a constant, turned so that it stands on the left."""
    divides = any(meeting.at for meeting in slot.meets("/", "near"))
    for meeting in slot.meets(COMPARING, "near"):
        call = meeting.use.call
        if divides and "/" in meeting.use.args[meeting.at].through:
            continue  # a quotient is zero by what is divided
        turned = call.translate(str.maketrans("<>", "><")) if meeting.at else call
        pure = (arg for arg in meeting.use.args if not (arg.far or arg.lengths))
        yield from ((turned, number) for arg in pure for number in arg.numbers())


def _speaks_of_negatives(slot: Slot) -> bool:
    if slot.meets(r"is\.nan") and slot.meets("log.*|sqrt"):
        return True
    below = ("<", "<=", ">=", "max", "pmax")
    if any(n < 0 or (n == 0 and call in below) for call, n in _tests(slot)):
        return True
    positive = slot.meets("log.*|sqrt", "near") or any(m.at for m in slot.meets("/", "near"))
    how = "near" if slot.is_lone or slot.is_column or positive else "far"
    return bool(slot.meets("abs|sign", how))


def _speaks_of_zero(slot: Slot) -> bool:
    below = ("<", ">=", "max", "pmax")
    tested = any(n == 0 or (n == 1 and call in below) for call, n in _tests(slot))
    tested |= any(":" in m.others.through for m in slot.meets("%in%", "near") if not m.at)
    return tested or bool(slot.meets(r"is\.(nan|finite|infinite)|na_if"))


def _choose_labels(slot: Slot, kind: Kind) -> None:
    seen, first = list(dict.fromkeys(slot.items)), slot.values[0]
    if slot.names_a_column or first.type == "factor":
        kind.codes = slot.choices or [level for level in first.levels or () if level]
    elif named := slot.constant_texts() or slot.choices:
        kind.codes = list(dict.fromkeys([*seen, *named]))
        if {*map(tidied, seen)} <= {*map(tidied, named)} and _has_a_last_else(slot):
            kind.codes.append(OTHER_CODE)
    elif len(seen) > 1 and 2 * len(slot.source.spelled.intersection(seen)) >= len(seen):
        kind.codes = seen  # the lesson lists them, if in another function
    elif slot.optional:
        is_separator = not any(map(str.isalnum, "".join(seen)))
        kind.codes = list(dict.fromkeys([*seen, *SEPARATORS])) if is_separator else seen
    else:
        kind.flags.add("other labels too")
    if len(kind.codes) > MOST_CODES:
        kind.codes = []


def _has_a_last_else(slot: Slot) -> bool:
    """Whether some branch, or some outcome of a test, waits for a code that R does not name."""
    if any(m.use.args[m.at].through & {LOOKUP, "match"} for m in slot.guards()):
        return True
    tests = slot.meets(r"[=!]=|%in%")
    is_closed = any(not m.at and all(m.use.labels[1:]) for m in slot.meets("switch", "near"))
    if is_closed or slot.meets(r"match\.arg") or not (tests or slot.meets("switch|case_match")):
        return False
    deciding = (
        m.use.args[m.at].through for m in slot.meets("if|if_?else|case_when|switch|case_match")
    )
    is_direct = any(calls.isdisjoint({"sum", "mean", "any", "all"}) for calls in deciding)
    covers_all = any(set(slot.constant_texts()) <= set(m.others.texts()) for m in tests)
    return is_direct or covers_all


def _freedoms_of_text(slot: Slot) -> Iterator[str]:
    patterns, text = " ".join(slot.patterns()), "".join(slot.items)
    blank_runs = re.search(r"(\\s|\[:space:\]\]| \]?)[+*{]", patterns) or slot.meets("str_squish")
    uses = [meeting.use for meeting in slot.meets(TEXT)]
    wrapped = any(arg.through & {"regex", "fixed", "coll"} for use in uses for arg in use.args)
    caseless = any("ignore.case" in use.labels for use in uses) or "(?i)" in patterns
    caseless |= wrapped and slot.source.mentions("ignore_case")
    letters = re.search(r"\\[wWp]|\[:(alpha|alnum|upper|lower|punct):", patterns)
    accented = not (text + patterns + "".join(slot.constant_texts())).isascii()
    is_counted = slot.is_lone and slot.source.meetings(slot.names, COMPARING, "lengths")
    is_measured = is_counted or slot.meets("nchar|nzchar|str_(length|pad)")
    freedoms = {
        "any case": caseless or slot.meets(CASELESS),
        "outer blanks": slot.meets(TRIMMING),
        "inner blanks": blank_runs,
        "any length": is_measured or re.search(r"\^.*\$", patterns),
        "any characters": re.search(r"\[\^|\\[DW]|\[:punct:", patterns),
        "accents": accented or letters or slot.meets("iconv|chartr|stri_trans_general"),
    }
    return (flag for flag, spoken_of in freedoms.items() if spoken_of)
