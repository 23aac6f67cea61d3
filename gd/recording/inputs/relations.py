"""Find the inputs that bound each other, as a start does an end."""

from collections.abc import Sequence
from itertools import permutations

from gd.recording.inputs.domain import NUMERIC, Domain, paired
from gd.recording.inputs.profiles import Slot
from gd.recording.inputs.slots import first_values
from gd.recording.inputs.vocabulary import COMPARING, CUTTING_OUT, ORDERING
from gd.suites.cases import Args

SPANNING = rf"-|while|:|seq|seq\.Date|difftime|interval|between|runif|{CUTTING_OUT}"
PROPORTIONS = r"(binom|prop|prop\.trend)\.test|[dp]binom"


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
    sized = size.meets(r":|\[\[?|seq|seq_len|embed|diff|filter|roll.*")
    uses = (m.use for m in sized if "%in%" not in m.use.args[m.at].through)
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

    def rivals(slot: Slot) -> set[tuple[str, bool]]:
        """What it is compared with: an input, or that input's total."""
        sides = (m.others for m in slot.meets(COMPARING) if m.use.args[m.at].far <= slot.names)
        return {(name, "sum" in side.through) for side in sides for name in side.far - names}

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
    """Whether R takes one as successes or events in the other, or their ratio from 1."""
    is_exposure = any("offset" in (m.use.call, m.use.labels[m.at]) for m in high.meets(".*"))
    if is_exposure and any(not meeting.at for meeting in low.meets("~", "near")):
        return True
    calls = (m for m in low.meets(rf"/|{PROPORTIONS}", "near") if m.at == 0)
    used = {m.use.call for m in calls if high.names & m.others.near}
    rests = (m for m in low.meets("-") if m.at == 1 and m.others.constants == (1,))
    has_a_rest = any(m.use.args[1].far == low.names | high.names for m in rests)
    return bool(used - {"/"} or (used and has_a_rest))


def _may_be_equal(low: Slot, high: Slot) -> bool:
    """Whether R tests the two, or something that is made of both, for equality."""
    tests = low.meets(r"[=!]=")
    return any(high.names & arg.far for test in tests for arg in test.use.args)
