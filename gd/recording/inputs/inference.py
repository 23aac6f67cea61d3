"""Infer a domain: keep what all the examples share, unless the source speaks of the other case."""

import math
from collections.abc import Collection, Sequence
from itertools import combinations, permutations, product

from gd.recording.inputs.domain import NUMERIC, Domain, Kind, paired
from gd.recording.inputs.figures import without_cents
from gd.recording.inputs.kinds import kind_of
from gd.recording.inputs.probing import Answer, loosen
from gd.recording.inputs.profiles import Slot
from gd.recording.inputs.slots import first_values
from gd.recording.inputs.survey import slots_of, spare_columns
from gd.recording.inputs.uses import Source
from gd.recording.inputs.vocabulary import COMPARING, COUNTING, GROUPING, MODELS, ORDERING, PARSING
from gd.suites.cases import Args

ROWS_FOR_A_MODEL, ROWS_FOR_A_TEST = 12, 3
ODDS = 20  # to one, against a pattern in the examples being chance
AMOUNT = 100  # a whole number this large is more likely money than a count
SPANNING = r"-|while|:|seq|seq\.Date|difftime|interval|between|runif|substr|substring|str_sub"
PROPORTIONS = r"(binom|prop)\.test|[dp]binom"
STOPS = "stop|stopifnot|abort|cli_abort|assert_that"


def infer(
    examples: Sequence[Args],
    source: Source,
    optional: Collection[str] = (),
    answer: Answer | None = None,
) -> Domain:
    """The domain of some examples. `answer` runs R, to learn what order and pairing it ignores."""
    slots = slots_of(examples, source, optional)
    domain = {name: kind_of(slot) for name, slot in slots.items()}
    for name, slot in slots.items():
        _bound_length(slot, domain[name])
    _link_lengths(slots, domain, examples)
    relate(slots, domain, examples)
    _find_keys(slots, domain)
    if answer:
        free = [n for n, slot in slots.items() if not slot.holds_limits]
        loosen(domain, free, examples, source, answer)
        _find_keys(slots, domain)  # a key that need not be sorted is a key still
    _find_dependencies(slots, domain)
    limits = {name for name in slots if _is_ordered(domain[name]) and slots[name].holds_limits}
    for name, slot in slots.items():
        link = domain[name].link
        is_data = name not in limits and not (link and link[0] in limits)
        domain[name].beyond = _real_data_brings(slot, domain[name]) if is_data else []
        if spare_columns(name, slots, domain):
            domain[name].beyond.append("missing")
        if source.mentions(STOPS) and domain[name].sort != "as given":
            domain[name].beyond.append("refused")
    return domain


def _is_ordered(kind: Kind) -> bool:
    return bool(kind.flags & {"increasing", "decreasing"})


def _bound_length(slot: Slot, kind: Kind) -> None:
    if not slot.resizable or kind.sort == "as given":
        return
    source, shortest = slot.source, min(value.height for value in slot.values)
    tests = source.meetings(slot.names, COMPARING, "lengths")
    tests_for_none = (
        any(set(test.others.numbers()) & {0, 1, 2} for test in tests)
        or source.meetings(slot.names, "!|if", "lengths")
        or slot.meets("is_empty")
    )
    if "[]" in slot.name or "." in slot.name.removeprefix(slot.parameter):
        kind.fewest = 2  # inside a list, Python would take one item for a lone value
    elif tests_for_none:
        kind.fewest = 0
    elif source.mentions(MODELS):
        kind.fewest = ROWS_FOR_A_MODEL
    else:
        kind.fewest = ROWS_FOR_A_TEST if source.mentions(r"cor|.*\.test") else 1
    kind.fewest = min(max(kind.fewest, 2) if slot.values[0].dim else kind.fewest, shortest)
    if slot.has_row_names:
        kind.most = max(value.height for value in slot.values)


def _link_lengths(slots: dict[str, Slot], domain: Domain, examples: Sequence[Args]) -> None:
    """Link each length to an earlier one that it follows in every example."""
    values = [first_values(example) for example in examples]
    free = [n for n, slot in slots.items() if not (slot.is_column or slot.is_lone or "[]" in n)]
    free = [name for name in free if domain[name].sort != "list" or slots[name].resizable]
    free.sort(key=lambda name: slots[name].resizable)  # a fixed length leads
    for first, second in combinations(free, 2):
        both = [v for v in values if first in v and second in v]
        gaps = {v[second].height - v[first].height for v in both}
        kind = domain[second]
        if len(gaps) != 1 or kind.link or domain[first].link or not slots[second].resizable:
            continue
        brackets = slots[first].holds_limits or slots[second].holds_limits
        if gaps == {0}:
            kind.as_long_as = first
        elif gaps == {1} and brackets:
            kind.one_longer_than = first
        elif gaps == {-1} and brackets:
            kind.one_shorter_than = first
        if kind.link:
            kind.fewest = kind.most = None
    matrices = [slot for slot in slots.values() if slot.values[0].dim]
    widths = {value.dim[1] for slot in matrices for value in slot.values if value.dim}
    for name in free:
        if slots[name] not in matrices and {value.height for value in slots[name].values} <= widths:
            domain[name].fewest = None  # one for each column of a matrix
    heights = {value.height for n in free if slots[n] not in matrices for value in slots[n].values}
    for slot in matrices if widths.isdisjoint(heights) and len(matrices) == 1 else ():
        if slot.has_any_shape:
            domain[slot.name].flags.add("any width")


def relate(slots: dict[str, Slot], domain: Domain, examples: Sequence[Args]) -> None:
    """Note the slots that bound each other, and those that are places in another."""
    values = [first_values(example) for example in examples]
    for low, high in permutations(slots.values(), 2):
        kind, other = domain[low.name], domain[high.name]
        both = [(v[low.name], v[high.name]) for v in values if low.name in v and high.name in v]
        if not both:
            continue
        is_place = "a size" in kind.flags and low.is_lone and _indexes(low, high)
        if is_place and all(max(a.numbers(), default=0) <= b.height for a, b in both):
            kind.within = kind.within or high.name
        dates = kind.sort == other.sort == "dates"
        if kind.upper or not (dates or (kind.sort in NUMERIC and other.sort in NUMERIC)):
            continue
        aligned = low.is_lone or high.is_lone or all(len(a) == len(b) for a, b in both)
        pairs = [pair for a, b in both for pair in paired(a, b)] if aligned else []
        below = any(a < b for a, b in pairs) and all(a <= b for a, b in pairs)
        if below and any(low.items) and _bound_each_other(low, high):
            is_closed = _may_be_equal(low, high) or _is_part_of(low, high)
            if dates or is_closed or any(a == b for a, b in pairs):
                kind.up_to = high.name
            else:
                kind.less_than = high.name


def _indexes(size: Slot, data: Slot) -> bool:
    if data.is_lone or data.is_column:
        return False
    if any(data.names & meeting.others.lengths for meeting in size.meets(COMPARING)):
        return False  # R itself sees to a size that is too large
    uses = (meeting.use for meeting in size.meets(r":|\[\[?|seq|seq_len|embed|diff|filter|roll.*"))
    return any(data.names & (arg.far | arg.lengths) for use in uses for arg in use.args)


def _bound_each_other(low: Slot, high: Slot) -> bool:
    """Whether R takes two slots as the ends of a span, and never asks which comes first."""
    names = low.names | high.names

    def face_to_face(calls: str) -> bool:
        return any(
            any(arg.far <= low.names for arg in use.args if arg.far)
            and any(arg.far <= high.names for arg in use.args if arg.far)
            for use in low.source.calls(calls)
        )

    def speaks_of_their_gap(calls: str, constant: set[float]) -> bool:
        return any(
            meeting.use.args[meeting.at].far == names and constant <= set(meeting.others.numbers())
            for meeting in low.meets(calls)
        )

    def rivals(slot: Slot) -> set[str]:
        alone = (m for m in slot.meets(COMPARING) if m.use.args[m.at].far <= slot.names)
        return {name for meeting in alone for name in meeting.others.far} - names

    if face_to_face(ORDERING) or speaks_of_their_gap(ORDERING, {0}):
        return False
    if speaks_of_their_gap(r"abs|sign|\^", set()):  # a distance has no direction
        return False
    if _is_part_of(low, high):
        return True
    if face_to_face(SPANNING):
        return low.is_lone or high.is_lone or low.is_dates or low.is_column
    return low.is_lone and high.is_lone and bool(rivals(low) & rivals(high))  # a floor, a ceiling


def _is_part_of(low: Slot, high: Slot) -> bool:
    """Whether R takes one as the successes in the other, or takes their ratio from 1."""
    calls = (m for m in low.meets(rf"/|{PROPORTIONS}", "near") if m.at == 0)
    used = {m.use.call for m in calls if high.names & m.others.near}
    rests = (m for m in low.meets("-") if m.at == 1 and m.others.constants == (1,))
    has_a_rest = any(m.use.args[1].far == low.names | high.names for m in rests)
    return bool(used - {"/"} or (used and has_a_rest))


def _may_be_equal(low: Slot, high: Slot) -> bool:
    """Whether R tests the two, or something that is made of both, for equality."""
    tests = low.meets(r"[=!]=")
    return any(high.names & arg.far for test in tests for arg in test.use.args)


def _find_keys(slots: dict[str, Slot], domain: Domain) -> None:
    """Find the columns that tell rows apart, alone or in pairs, and the lists of names."""
    columns = [slot for slot in slots.values() if slot.is_column and slot.could_be_key]
    for slot in columns:
        # If another table repeats a column of this name, R's words on repeats are for that one.
        shared = any(other.names == slot.names and other.repeats for other in columns)
        gathered = any(not slot.is_after_stacking(m.use) for m in slot.meets(GROUPING))
        gathered |= bool(slot.meets_with_its_table(GROUPING))
        if not slot.repeats and (shared or not gathered):
            domain[slot.name].flags.add("no repeats")
    for slot in slots.values():
        is_list_of_names = slot.sort == "labels" and not (slot.is_column or slot.is_lone)
        if is_list_of_names and slot.could_be_key and not (slot.repeats or slot.meets(GROUPING)):
            domain[slot.name].flags.add("no repeats")
    steps = [slot for slot in slots.values() if slot.is_column and slot.is_a_step]
    for step, group in product(steps, columns):
        is_settled = domain[step.name].key_with or "no repeats" in domain[step.name].flags
        if step is not group and not is_settled and _make_a_key(step, group):
            domain[step.name].key_with = group.name


def _make_a_key(step: Slot, group: Slot) -> bool:
    """Whether each group has each step once, and R never gathers the rows of such a pair."""
    if step.parameter != group.parameter or not (step.is_used and group.is_used and group.repeats):
        return False
    tables = (
        list(zip(a.items, b.items, strict=False))
        for a, b in zip(step.values, group.values, strict=False)
    )
    together = any(meeting.others.far & group.names for meeting in step.meets(GROUPING))
    counted = group.meets("n_distinct|unique")  # which R does since a group may come again
    return not (together or counted) and all(len(set(rows)) == len(rows) > 3 for rows in tables)


def _find_dependencies(slots: dict[str, Slot], domain: Domain) -> None:
    """Find the columns that another's value settles, as a judge does a court, if not by chance."""
    columns = [slot for slot in slots.values() if slot.is_column and slot.is_used]
    for key, slot in permutations(columns, 2):
        kind, is_name = domain[slot.name], key.sort == "labels" or key.is_identifier
        is_free = not (kind.fixed_by or kind.upper or kind.key_with or _is_ordered(kind))
        if key.parameter == slot.parameter and is_name and is_free and _settles(key, slot):
            kind.fixed_by = key.name


def _settles(key: Slot, slot: Slot) -> bool:
    repeats = 0
    for keys, values in zip(key.values, slot.values, strict=False):
        if len(set(zip(keys.items, values.items, strict=False))) > len(set(keys.items)):
            return False
        repeats = max(repeats, len(keys.known()) - len(set(keys.known())))  # examples share tables
    # Amounts are often round, and so alike by chance; an age, or any other count, less so.
    is_count = slot.sort == "whole numbers" and max(slot.items) < AMOUNT
    choices = max(slot.items) - min(slot.items) + 1 if is_count else len(set(slot.items))
    return bool(min(choices, ODDS) ** min(repeats, ODDS) >= ODDS)


def _real_data_brings(slot: Slot, kind: Kind) -> list[str]:
    if not slot.is_used or kind.sort in ("as given", "table", "list") or slot.names_a_column:
        return []
    numbers = kind.sort in NUMERIC and not (kind.codes or "a size" in kind.flags or slot.is_years)
    largest = max((abs(n) for n in slot.items if math.isfinite(n)), default=0) if numbers else 0
    measure = numbers and (kind.sort == "numbers" or largest >= AMOUNT)
    data = not (slot.is_lone or slot.optional)
    is_key = "no repeats" in kind.flags and slot.could_be_key
    numbers_things = slot.is_column and slot.could_be_key
    is_number_of = numbers_things and (slot.is_identifier or slot.is_years)
    may_go_either_way = slot.optional and kind.sort == "numbers" and 0 in slot.items
    lettered = kind.sort in ("labels", "text") and any(map(str.isalpha, "".join(slot.items)))
    free_text = lettered and kind.sort == "text"
    is_serial = kind.sort == "labels" and not slot.is_prose  # such as a case number
    open_labels = lettered and "other labels too" in kind.flags and data and not is_serial
    is_double = numbers and not numbers_things and slot.values[0].type == "double"
    banded = any(meeting.others.numbers() for meeting in slot.meets(COMPARING, "near"))
    is_measured = largest >= 10 * AMOUNT or (data and not slot.is_column and not banded)
    is_measured &= not slot.meets(COUNTING)
    is_code = kind.sort == "labels" and bool(kind.codes) and slot.values[0].type == "character"
    unbounded = kind.at_most is None and kind.below is None and kind.total is None
    sentences = free_text and slot.is_prose
    has_amounts = free_text and bool(slot.meets(PARSING))
    has_cents = (
        kind.sort == "text"
        and bool(slot.meets(PARSING))
        and any(without_cents(text) != text for text in slot.items)
    )
    is_percent = any(100 in meeting.others.numbers() for meeting in slot.meets("/", "near"))
    is_scale = slot.optional and any(meeting.at for meeting in slot.meets("/"))  # such as a margin
    may_be_zero = (measure or (numbers and data)) and not is_scale
    names_a_row = is_key or is_serial or is_number_of or slot.orders_a_window
    brings = {
        "missing": data and not (kind.admits(None) or names_a_row),
        "zero": has_amounts or (may_be_zero and not (kind.admits(0) or numbers_things)),
        "negative": ((is_double and measure and data and largest < AMOUNT) or may_go_either_way)
        and not kind.admits(-1),
        "fraction": kind.sort == "whole numbers" and is_double and is_measured,
        "integer": kind.sort == "whole numbers" and is_double and data and not slot.is_column,
        "large": numbers
        and data
        and not slot.is_column
        and largest < AMOUNT
        and unbounded
        and not is_percent,
        "repeat": "no repeats" in kind.flags or bool(kind.key_with),
        "conflict": bool(kind.fixed_by),
        "unsorted": _is_ordered(kind),
        "reversed": bool(kind.upper) and not slot.is_lone,
        "unknown": is_code and not slot.optional,
        "accent": open_labels or (sentences and "accents" not in kind.flags),
        "case": open_labels or (free_text and "any case" not in kind.flags),
        "hyphen": sentences and bool(slot.meets(r"strsplit|str_split.*|word|.*[tT]itle.*")),
        "cents": has_cents,
        "blanks": sentences and not {"outer blanks", "inner blanks"} <= kind.flags,
    }
    return [reason for reason, applies in brings.items() if applies]
