"""Choose, from all that a search found, the cases that a suite keeps."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import TypeVar

from gd.recording.functions.beyond import EACH_BREACH
from gd.recording.functions.calibration import calibrate
from gd.recording.functions.finds import Find
from gd.recording.functions.search import LONG_RUNS, Search
from gd.recording.functions.subject import Subject
from gd.recording.functions.tolerance import set_tolerances, sizes, tolerances
from gd.recording.inputs.breaches import reason
from gd.recording.watching import EQUAL, has_tie
from gd.suites.cases import Case

T = TypeVar("T")
MOST_BEYOND = 80
MOST_VALUES = 12_000  # in the inputs and answers of the usual cases, since every `check` reads them
ROUNDED_TIES = 12
COVER = 3  # cases for each thing reached


class Selection:
    """The cases kept so far. One is calibrated as it is taken, and refused if it is unstable."""

    def __init__(self, subject: Subject, search: Search, names_in_use: Iterable[str]) -> None:
        self.subject, self.search = subject, search
        self.kept: list[Find] = []
        self._judged: dict[Find, bool] = {}
        self._names = set(names_in_use)

    def take(self, find: Find) -> bool:
        if find not in self._judged:
            self._judged[find] = stable = self._settle(find)
            if stable:
                find.case.name = self._new_name(find.case)
                self.kept.append(find)
        return self._judged[find]

    def _settle(self, find: Find) -> bool:
        self.subject.traced(find.case)
        return calibrate(self.subject, find.case, on_a_tie=has_tie(find.marks))

    def rounded_ties(self) -> list[Find]:
        """The smallest calls that were refused because rounding may take them off an edge."""
        refused = (find for find, stable in self._judged.items() if not stable)
        tied = (find for find in refused if find.case.role == "graded" and has_tie(find.marks))
        return sorted(tied, key=lambda find: find.case.cost)[:ROUNDED_TIES]

    def take_as_beyond(self, find: Find) -> bool:
        """Keep such a call, on which the same sum in another order may give another answer."""
        usual = sizes(self.subject.examples[0].expected.value)
        set_tolerances(find.case, tolerances(find.case, usual, {}) or {})
        find.case.role, find.case.reason = "beyond", reason("edge")
        find.case.name = self._new_name(find.case)
        self._judged[find] = True
        self.kept.append(find)
        return True

    def _new_name(self, case: Case) -> str:
        number = len(self.kept) + 1
        while (name := f"{'beyond' if case.role == 'beyond' else 'case'} {number}") in self._names:
            number += 1
        self._names.add(name)
        return name

    def take_beyond(self, until: float) -> None:
        """Some of each breach, in turns; and two of each even when the work is spent."""
        groups = [finds[: 3 * EACH_BREACH] for finds in self.search.beyond.values() if finds]
        for turn, find in enumerate(in_turns(groups)):
            is_spent = turn >= 2 * len(groups) and self.subject.work >= until
            if is_spent or turn >= max(MOST_BEYOND, len(groups)):
                break
            self.take(find)

    def take_inside(self, most: int, until: float) -> None:
        """The large cases and the borders, a few for each thing reached, then a spread."""
        start = self.subject.work
        for find in self.search.large + self.search.borders:
            self.take(find)
        until += self.subject.work - start
        written, long_work = self.subject.examples, self.search.long_work()
        count, values = len(written), 0
        long_runs = sum(case.expected.work > long_work for case in written)
        at_edges = list(in_turns(self.search.by_edge.values()))[: most // 3]
        others = in_turns([at_edges, list(self._varied())])
        for find in dict.fromkeys(chain(self._covering(), others)):
            if count >= most or values >= MOST_VALUES or self.subject.work >= until:
                break
            is_long = find.case.expected.work > long_work
            if not (is_long and long_runs >= LONG_RUNS) and self.take(find):
                answer = find.case.expected.value
                count, long_runs = count + 1, long_runs + is_long
                values += find.case.size + (answer.size() if answer else 0)

    def spare(self) -> list[Find]:
        """What lies inside the domain and was not needed; first some of each thing reached."""
        rarest_first = sorted(self.search.by_mark.values(), key=len)
        finds = dict.fromkeys(chain(in_turns(rarest_first), self.search.inside))
        return [find for find in finds if find not in self._judged]

    def _covering(self) -> Iterator[Find]:
        rarest_first = sorted(self.search.by_mark.items(), key=lambda item: (len(item[1]), item[0]))
        return in_turns(
            [min(finds, key=lambda find: find.case.cost), *finds[: COVER - 1]]
            for _, finds in rarest_first
        )

    def _varied(self) -> Iterator[Find]:
        ways: dict[object, list[Find]] = defaultdict(list)
        for find in self.search.inside:
            outcomes = frozenset(mark for mark in find.marks if mark.what <= EQUAL)
            ways[outcomes, find.case.expected.work.bit_length()].append(find)
        return in_turns(ways.values())


def in_turns(groups: Iterable[list[T]]) -> Iterator[T]:
    """The first of each group, then the second of each, and so on."""
    return (item for row in zip_longest(*groups) for item in row if item is not None)
