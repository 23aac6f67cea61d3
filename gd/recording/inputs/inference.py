"""Infer a domain: keep what all the examples share, unless the source speaks of the other case."""

from collections.abc import Collection, Sequence
from itertools import combinations, permutations, product

from gd.recording.inputs.domain import Domain, Kind, squared
from gd.recording.inputs.kinds import kind_of
from gd.recording.inputs.probing import Answer, loosen, widen_size
from gd.recording.inputs.profiles import Slot
from gd.recording.inputs.real_data import AMOUNT, real_data_brings
from gd.recording.inputs.relations import relate
from gd.recording.inputs.slots import first_values
from gd.recording.inputs.survey import slots_of, spare_columns
from gd.recording.inputs.uses import Source
from gd.recording.inputs.vocabulary import COMPARING, GROUPING, INTERPOLATING, LIKE_MODELS, MODELS
from gd.suites.cases import Args

ROWS_FOR_A_MODEL, ROWS_FOR_A_TEST = 12, 3
ODDS = 20  # to one, against a pattern in the examples being chance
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
    _find_shapes(slots, domain)
    relate(slots, domain, examples)
    _find_keys(slots, domain)
    if answer:
        free = [n for n, slot in slots.items() if not (slot.holds_limits or slot.holds_knots)]
        loosen(domain, free, examples, source, answer)
        widen_size(domain, examples[0], answer)
        _find_keys(slots, domain)  # a key that need not be sorted is a key still
    _find_dependencies(slots, domain)
    limits = {name for name in slots if domain[name].is_ordered and slots[name].holds_limits}
    for name, slot in slots.items():
        link = domain[name].link
        is_data = name not in limits and not (link and link[0] in limits)
        domain[name].beyond = real_data_brings(slot, domain[name]) if is_data else []
        if not is_data and "no repeats" in domain[name].flags and slot.meets("==", "near"):
            domain[name].beyond.append("repeat")  # it is searched, and no table of brackets
        if spare_columns(name, slots, domain):
            domain[name].beyond.append("missing")
        if (slot.members and slot.sort == "table") or slot.may_be_wider:
            domain[name].beyond.append("columns")
        if source.mentions(STOPS) and domain[name].sort != "as given":
            domain[name].beyond.append("refused")
    return domain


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
    elif source.mentions(f"{MODELS}|{LIKE_MODELS}"):
        kind.fewest = ROWS_FOR_A_MODEL
    else:
        kind.fewest = ROWS_FOR_A_TEST if source.mentions(rf"cor|.*\.test|{INTERPOLATING}") else 1
    kind.fewest = min(max(kind.fewest, 2) if slot.values[0].dim else kind.fewest, shortest)
    if slot.has_row_names:
        kind.most = max(value.height for value in slot.values)


def _link_lengths(slots: dict[str, Slot], domain: Domain, examples: Sequence[Args]) -> None:
    """Link each length to an earlier one that it follows in every example."""
    values = [first_values(example) for example in examples]
    free = [name for name, slot in slots.items() if _has_a_length(slot)]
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


def _find_shapes(slots: dict[str, Slot], domain: Domain) -> None:
    """Free the width of a matrix, and the names of a vector, where nothing is fitted to them."""
    matrices = [slot for slot in slots.values() if slot.values[0].dim]
    widths = {value.dim[1] for slot in matrices for value in slot.values if value.dim}
    others = [s for s in slots.values() if _has_a_length(s) and s not in matrices]
    for slot in others:
        if {value.height for value in slot.values} <= widths:
            domain[slot.name].fewest = None  # one for each column of a matrix
    is_fitted = len(matrices) > 1 or any(v.height in widths for s in others for v in s.values)
    for slot in slots.values():
        shapes = {
            "any width": slot.has_any_shape and not is_fitted,
            "any square": slot.is_any_square and not is_fitted,
            "any names": bool(slot.members) and slot.sort != "table" and not matrices,
        }
        domain[slot.name].flags.update(flag for flag, holds in shapes.items() if holds)
        for flag in ("symmetric", "fixed diagonal") if slot in matrices else ():
            kind = Kind(slot.sort, {flag})
            if all(
                v.dim == (v.height,) * 2 > (2, 2) and squared(v, kind) == v for v in slot.values
            ):
                domain[slot.name].flags.add(flag)


def _has_a_length(slot: Slot) -> bool:
    is_record = slot.sort == "list" and not slot.resizable
    return not (slot.is_column or slot.is_lone or "[]" in slot.name or is_record)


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
        is_free = not (kind.fixed_by or kind.upper or kind.key_with or kind.is_ordered)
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
