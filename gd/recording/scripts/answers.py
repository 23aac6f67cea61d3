"""Turn a script's replays into cases of one result: which are fair, and how exact each is."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import median
from typing import Any

from gd.recording.inputs.breaches import reason
from gd.recording.inputs.vocabulary import APPROXIMATED, GROUPING, KEEPING_TIES, MODELS, SPREADING
from gd.recording.scripts.flow import FLAT, TIE
from gd.recording.scripts.replay import Replay, Replayer
from gd.recording.scripts.rows import FEW_LEVELS
from gd.recording.scripts.samples import Sample
from gd.suites.cases import Case
from gd.text import simplified
from gd.values.align import Place, part_of
from gd.values.compare import Tolerance, compare, is_missing
from gd.values.labels import Reading
from gd.values.outcome import Outcome
from gd.values.tree import Branch, tree
from gd.values.value import Value

# The share of a part's size that rounding may come to, by the functions behind it.
PLAIN = 1e-9
LOOSER = APPROXIMATED | {
    "lm|aov|solve|prcomp": 1e-7,
    "glm|nls": 1e-6,
    r"fisher\.test": 1e-5,
    r"optim|optimi[sz]e|uniroot|power\..*\.test": 1e-3,
}
MARGIN = 16  # times what a stopping rule moves an answer
UNSTABLE = 1e-3  # of an answer; a case in which it moves more is dropped
MINDS_NA = re.compile(r"is\.na|na\.rm|na\.omit|complete\.cases|useNA|coalesce|\w+_na")
SORTS = {"arrange", "order", "sort"}
GATHERING = rf"{GROUPING}|{SPREADING}|{MODELS}|summari[sz]e|reframe|tally|tabyl|for|.apply|map.*"
ON_MANY_ROWS = r"qnorm|.*\.test"
Z = 1.96
NOISE = 1e-9  # a part that is never larger is a zero, made of rounding


class Answers:
    """The cases of one result. No script can count on finding an `open_ended` label in it."""

    def __init__(self, replayer: Replayer, variable: str, open_ended: set[str]) -> None:
        self.variable, self.behind = variable, replayer.flow.behind(variable)
        self.given = replayer.given
        writers = replayer.flow.last_writer
        self._built_on = [n for n in self.given.results if writers.get(n) in self.behind]  # and it
        names = {name for at in self.behind for name in replayer.words[at].names}
        self._strings = {text for at in self.behind for text in replayer.words[at].strings}
        last = {*replayer.words[self.behind[-1]].names}
        self._minds_na = any(map(MINDS_NA.fullmatch, last))
        self._drops_na = any(re.fullmatch(rf"{MODELS}|.*\.test", name) for name in last)  # unasked
        self._minds_ties = any(re.fullmatch(KEEPING_TIES, name) for name in last)
        self._minds_ties |= ("==" in last and bool(last & {"max", "min"})) or bool(last & SORTS)
        self._spreads = not last.isdisjoint(("pivot_wider", "spread"))  # which means its gaps
        numbers = {number for at in self.behind for number in replayer.words[at].numbers}
        # Rows: for a normal interval, and for a test to have something in each of its groups.
        self._needs_many = Z in numbers or any(re.fullmatch(ON_MANY_ROWS, name) for name in names)
        is_solved = "fisher.test" in names and not names.isdisjoint(("estimate", "conf.int"))
        self.iterative = "glm" in names or is_solved
        loose = (s for calls, s in LOOSER.items() if any(re.fullmatch(calls, n) for n in names))
        self._share = max(loose, default=PLAIN)
        self._spread: dict[str, float] = defaultdict(float)  # as a share, by a part's first label
        self.cases: list[Case] = []
        self.varies = False  # on some sample, fair or not
        usual = self.given.results[variable]
        self._has_gaps, self._gappy = _has_gaps(usual), _parts_lacking_numbers(usual)
        self._skeleton = {p for p in _skeleton(usual) if simplified(str(p[1])) not in open_ended}
        self._ends_by_row = _is_by_row(last - {"distinct", "unique"})
        if _is_by_row(names):  # its cells are then just data
            self._skeleton = {part for part in self._skeleton if part[0] is None}
        drawn = (n for n in replayer.inputs_behind(variable) if replayer.specs[n].kind == "drawn")
        self._draws = list(drawn)

    def case(self, name: str, sample: Sample, replay: Replay, others: list[Replay]) -> Case | None:
        """The result's case in a replay, if it is fair. In `others`, solvers stop later."""
        value = replay.results[self.variable]
        self.varies = self.varies or value != self.given.results[self.variable]
        steps = [(replay.steps[at], self.given.steps[at]) for at in self.behind]
        if any(step.error or step.warned > first.warned for step, first in steps):
            return None
        if any(vector.type == "other" for vector in value.vectors()):
            return None
        if any(_degenerate(replay.results[n], self.given.results[n]) for n in self._built_on):
            return None
        case = Case(name, {}, Outcome(value=value), unprobed=True)
        others = others if self.iterative else []
        settled = self._measure(case, [other.results[self.variable] for other in others])
        settled &= not any(TIE in step.inputs for step, _ in steps)
        if replay is self.given:
            return case
        hollow = _has_gaps(value) and not self._has_gaps
        # "more gaps" are in columns that have some already, so every result must bear them.
        is_unforeseen = sample.way == "gaps" and not self._minds_na
        if (is_unforeseen and not self._drops_na) or ("gaps" in sample.way and hollow):
            return None
        beyond = reason("missing") if is_unforeseen else sample.beyond
        if sample.way == "ties" and not self._minds_ties:  # else their order is an accident
            return None
        # x[1:3] of two, or the mean of a group that a sample has emptied, is nobody's lesson.
        lacks_input = sample.way == "gaps" or sample.beyond == reason("missing")
        emptied = not lacks_input and not _parts_lacking_numbers(value) <= self._gappy
        if emptied and None in sample.made_up and self._ends_by_row and value.type == "frame":
            emptied, beyond = False, reason("unmatched")  # the gaps are those of the join
        has_empty_cell, emptied = emptied and self._spreads, emptied and not self._spreads
        is_bare = any(
            _is_empty(replay.results[n]) > _is_empty(self.given.results[n]) for n in self._built_on
        )
        is_bare |= any(FLAT in step.inputs for step, _ in steps)  # scipy then gives no interval
        if emptied or ((hollow or is_bare or self._needs_many) and sample.way == "tiny"):
            return None
        if self._is_led_astray(value, sample):
            return None
        if beyond or has_empty_cell or self.is_thin(replay):
            case.role, case.reason = "beyond", beyond or "beyond-thin"
        # Where R has less of an answer, honest code may look for it in vain.
        case.may_raise = sample.way == "tiny" or hollow
        # R may draw fewer rows than were asked for, where Python's libraries refuse.
        given = self.given.inputs
        case.may_raise |= any(replay.inputs[n].height < given[n].height for n in self._draws)
        return case if settled else None

    def _is_led_astray(self, value: Value, sample: Sample) -> bool:
        """Whether a summary has a group for a made-up or a missing label that R's code lacks.

        An honest script may list the given groups, and need not sort a new one as R does.
        """
        rows = max((table.height for table in sample.args.values()), default=0)
        new = _labels(value) - _labels(self.given.results[self.variable]) - self._strings
        return 2 * value.height < rows and not new.isdisjoint(sample.made_up)

    def variety(self) -> int:
        """How many different answers its graded cases have."""
        answers = [case.expected.value for case in self.cases if case.role == "graded"]
        return sum(answer not in answers[:at] for at, answer in enumerate(answers))

    def is_thin(self, replay: Replay) -> bool:
        """Whether its answer lacks a column or a category that the given one has."""
        return not _skeleton(replay.results[self.variable]) >= self._skeleton

    def lacks(self, new: Case) -> bool:
        """Whether no case has this one's answer yet."""
        return all(new.expected.value != case.expected.value for case in self.cases)

    def set_tolerances(self) -> None:
        """Each part may be off by a share of its size, or of its usual size if it is near zero."""
        sizes = [dict(_sizes(tree(case.expected.value or Value("null")))) for case in self.cases]
        for case, own in zip(self.cases, sizes, strict=True):
            for part, size in own.items():
                others = [other[part] for other in sizes if other.get(part, 0) > NOISE]
                share = max(self._share, MARGIN * self._spread[part.partition("/")[0]])
                slack = share * max(size, median(others or [0]) / 1000)
                case.tolerances[part] = float(f"{slack if others else NOISE:.2g}")

    def _measure(self, case: Case, others: list[Value]) -> bool:
        """Note how far the other answers lie; False if it is too far to hold anyone to."""
        sizes = dict(_sizes(tree(case.expected.value or Value("null")))) if others else {}
        shares: dict[str, float] = {}
        for other in others:
            found = compare(case.expected, Outcome(value=other), Tolerance(math.inf), Reading())
            moved = {part: gap / (sizes.get(part) or 1) for part, gap in found.gaps.items()}
            if found.differences or max(moved.values(), default=0) > min(
                UNSTABLE, 1000 * self._share
            ):
                return False
            shares |= moved
        for part, share in shares.items():
            first = part.partition("/")[0]
            self._spread[first] = max(self._spread[first], share)
        return True


def open_ended(tables: Iterable[Value]) -> set[str]:
    """The labels that are found only in columns with many, of which a sample has only some."""
    columns = [c for table in tables for c in table.items if c.type in ("character", "factor")]
    labels = [{simplified(str(cell)) for cell in set(column.items)} for column in columns]
    many = set[str]().union(*(some for some in labels if len(some) > FEW_LEVELS))
    return many.difference(*(some for some in labels if len(some) <= FEW_LEVELS))


def _is_by_row(names: set[str]) -> bool:
    calls = names - {"by"}  # which is a join's label far more often than a call
    return not any(re.fullmatch(GATHERING, name) for name in calls)


def _sizes(branch: Any, place: Place = ()) -> Iterator[tuple[str, float]]:
    """The largest finite double in each part."""
    largest: dict[str, float] = {}
    children = branch.children if isinstance(branch, Branch) else [branch]
    labels = (isinstance(branch, Branch) and branch.labels) or [None] * len(children)
    for label, child in zip(labels, children, strict=True):
        inner = (*place, label) if label else place
        if isinstance(child, Branch):
            for part, size in _sizes(child, inner):
                largest[part] = max(largest.get(part, 0), size)
        elif isinstance(child, float) and math.isfinite(child):
            part = part_of(inner)
            largest[part] = max(largest.get(part, 0), abs(child))
    return iter(largest.items())


def _skeleton(value: Value) -> set[tuple[str | None, object]]:
    """A result's columns and categories: what an honest script may take for granted."""
    found: set[tuple[str | None, object]] = set()
    for side in (value.names, *(value.dimnames or ())):
        if side and (value.type == "frame" or len(side) <= FEW_LEVELS):
            found.update((None, label) for label in side)
    for name, part in value.fields().items() if value.type in ("frame", "list") else ():
        levels = set(part.items) if part.type in ("character", "factor") else _skeleton(part)
        is_category = len(levels) < len(part) or part.type != "character"
        if len(levels) <= FEW_LEVELS and is_category:
            found.update((name, level) for level in levels)
    return found


def _labels(value: Value) -> set[object]:
    """The names and the texts in a result, at any depth."""
    found: set[object] = {n for side in (value.names, *(value.dimnames or ())) for n in side or ()}
    if value.type in ("frame", "list"):
        return found.union(*map(_labels, value.items))
    return found.union(value.items if value.type in ("character", "factor") else ())


def _is_empty(value: Value) -> bool:
    return not value.size()


def _has_gaps(value: Value) -> bool:
    return value.has_na() or not all(map(math.isfinite, value.numbers())) or not value.size()


def _parts_lacking_numbers(value: Value) -> set[str]:
    """The columns, or other parts, in which a number is missing."""
    if value.type in ("frame", "list"):
        names = value.names or [""] * len(value)
        return {
            str(n) for n, v in zip(names, value.items, strict=True) if _parts_lacking_numbers(v)
        }
    numeric = value.type in ("double", "integer")
    return {""} if numeric and any(map(is_missing, value.items)) else set()


def _degenerate(value: Value, usual: Value) -> bool:
    """Whether a model has lost a term or fits perfectly, or a test has no p-value."""
    if value.flavour == "model" and len(value.items[0]) != len(usual.items[0]):
        return True
    return value.flavour in ("model", "test") and _has_gaps(value) and not _has_gaps(usual)
