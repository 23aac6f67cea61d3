"""What real data may bring to a slot, beyond its domain."""

import math
import re

from gd.recording.inputs.domain import NUMERIC, Kind
from gd.recording.inputs.figures import without_cents
from gd.recording.inputs.profiles import Slot
from gd.recording.inputs.vocabulary import (
    COMPARING,
    COUNTING,
    EXTRACTING,
    OF_PROBABILITIES,
    PARSING,
)

AMOUNT = 100  # a whole number this large is more likely money than a count
ABSTRACT = r"[abmvxy]s?|nums|num(ber|ero)s|ve[ct](t?or)?|mat(ri[xz])?|lista?"  # names of no count


def real_data_brings(slot: Slot, kind: Kind) -> list[str]:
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
    is_code = bool(kind.codes) and slot.values[0].type == "character"
    unbounded = kind.at_most is None and kind.below is None and kind.total is None
    sentences = free_text and slot.is_prose and not is_code
    is_parsed = kind.sort == "text" and bool(slot.meets(PARSING))
    has_amounts = free_text and is_parsed
    is_percent = any(100 in meeting.others.numbers() for meeting in slot.meets("/", "near"))
    is_scale = slot.optional and any(meeting.at for meeting in slot.meets("/"))  # such as a margin
    is_a_part = numbers and slot.is_lone and bool(slot.meets(COUNTING))
    is_a_part &= bool(kind.upper) or any(not m.at for m in slot.meets(r"poisson\.test", "near"))
    is_a_score = kind.sort in NUMERIC and data and bool(slot.meets(".*mean|median", "near"))
    is_divided_up = all(any(not m.at for m in slot.meets(call)) for call in ("%%", "%/%"))
    is_a_part |= is_divided_up and slot.is_lone and kind.sort in NUMERIC and not slot.is_years
    may_be_zero = (measure or is_a_part or is_a_score or (numbers and data)) and not is_scale
    may_lack_a_match = kind.sort == "text" and not slot.is_prose and bool(slot.meets(EXTRACTING))
    is_abstract = any(re.fullmatch(ABSTRACT, name) for name in slot.names)
    may_be_signed = is_double and data and largest < AMOUNT and not slot.meets(OF_PROBABILITIES)
    may_be_signed &= measure or (is_abstract and not slot.meets(f"{COUNTING}|tabulate|log.*|sqrt"))
    names_a_row = is_key or is_serial or is_number_of or slot.orders_a_window
    brings = {
        "missing": data and not (kind.admits(None) or names_a_row),
        "zero": has_amounts or (may_be_zero and not (kind.admits(0) or numbers_things)),
        "negative": (may_be_signed or may_go_either_way) and not kind.admits(-1),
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
        "unsorted": kind.is_ordered,
        "reversed": bool(kind.upper) and not slot.is_lone,
        "unknown": (is_code and not slot.optional) or may_lack_a_match,
        "accent": open_labels or (sentences and "accents" not in kind.flags),
        "case": open_labels or (free_text and "any case" not in kind.flags),
        "hyphen": sentences and bool(slot.meets(r"strsplit|str_split.*|word|.*[tT]itle.*")),
        "cents": is_parsed and any(without_cents(text) != text for text in slot.items),
        "blanks": free_text
        and slot.is_prose
        and not {"outer blanks", "inner blanks"} <= kind.flags,
    }
    return [reason for reason, applies in brings.items() if applies]
