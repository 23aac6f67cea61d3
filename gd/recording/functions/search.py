"""Search a domain for calls that reach every branch and edge."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from gd.recording.functions.aiming import Aiming, Shot
from gd.recording.functions.fairness import HUGE, fair_case
from gd.recording.functions.finds import Find
from gd.recording.functions.subject import Subject, key_of
from gd.recording.inputs.domain import fits
from gd.recording.inputs.slots import first_values
from gd.recording.inputs.steering import halfway
from gd.recording.inputs.vocabulary import COUNTING
from gd.recording.watching import FALSE, OUTCOMES, TRUE, Mark
from gd.suites.cases import LONG_LOOP, Args

BATCH, REDRAWS = 20, 8
LEAST_CALLS, MOST_CALLS = 300, 1500
PATIENCE = 200  # calls with nothing new, while something is still unreached
MIDDLING = (18, 30)  # rows
LARGE = (60, 130, 1100)  # past the sizes at which R's tests, and students' shortcuts, change
LARGEST = 2500  # values in a case
TRIES_AT_LARGE = 24
TRIES_AT_BORDERS, HALVINGS, EACH_BORDER, MOST_BORDERS = 150, 16, 2, 24
LONG_WORK, LONG_RUNS = 20_000, 16  # each such run may take a student's loops a thousand passes


class Search:
    """Each step goes on until the subject's work reaches a given amount."""

    def __init__(self, subject: Subject, seed: str) -> None:
        self.subject, self.variation = subject, subject.variation(seed)
        self.random = self.variation.random
        self.inside: list[Find] = []
        self.large: list[Find] = []
        self.borders: list[Find] = []  # pairs, on either side of where a test changes
        self.beyond: dict[tuple[str, str], list[Find]] = defaultdict(list)  # by slot and reason
        self.stops: dict[str, Args] = {}  # where R stops by accident, by what real data brought
        self.by_mark: dict[Mark, list[Find]] = defaultdict(list)
        self.by_edge: dict[int, list[Find]] = defaultdict(list)  # aimed at a site
        self._seen = {key_of(case.args) for case in subject.examples}
        self._aiming = Aiming(subject, self.random)

    def explore(self, until: float) -> None:
        """Draw calls; go on from those that reach something rare; and aim at edges."""
        calls = quiet = 0
        while self.subject.work < until and calls < MOST_CALLS * self.subject.effort:
            patience = PATIENCE * (2 if self._has_rare_marks() else 0.5)
            if calls >= LEAST_CALLS and quiet >= patience:
                break
            known = len(self.by_mark)
            self._round()
            calls += BATCH
            quiet = 0 if len(self.by_mark) > known else quiet + BATCH

    def further(self, until: float) -> Iterator[Find]:
        """Go on exploring, for as long as more finds are asked for."""
        for _ in range(int(MOST_CALLS * self.subject.effort) // BATCH):
            if self.subject.work >= until:
                break
            yield from self._round()

    def _round(self) -> list[Find]:
        """Try a batch of calls, and give what it finds inside the domain."""
        shots = [
            *self._aiming.at_ties(BATCH // 5),
            *self._aiming.at_borders(BATCH // 7),
            *self._near_the_rare(BATCH // 5),
        ]
        lengths: list[int | None] = []
        if self.subject.is_heavy or self.subject.source.mentions(COUNTING):
            # More rows cost it little, and a group's total or a cell's count may need them.
            lengths += MIDDLING
        lengths += [None] * (BATCH - len(shots) - len(lengths))
        shots += (Shot(self._unseen(length)) for length in lengths)
        origins, known = {id(shot.args): shot for shot in shots}, len(self.inside)
        for find in self.tried([shot.args for shot in shots], fuel=self._fuel()):
            self._keep(find, origins[id(find.case.args)])
        return self.inside[known:]

    def _unseen(self, length: int | None) -> Args:
        """A new call, if a few draws find one: a lone number soon repeats."""
        for _ in range(REDRAWS):
            if key_of(args := self.subject.draw(self.variation, length)) not in self._seen:
                break
        return args

    def long_work(self) -> int:
        """The work past which a call has gone round its loops many times."""
        least = min((find.case.expected.work for find in self.inside), default=0)
        by_passes = (
            e.expected.work * LONG_LOOP // e.expected.passes
            for e in self.subject.examples
            if e.dear
        )
        return min([max(LONG_LOOP * least, LONG_WORK), *(2 * work for work in by_passes)])

    def _fuel(self) -> int:
        """Once there are enough long runs, another is cut short: a short one tells as much."""
        long_work = self.long_work()
        long_runs = sum(find.case.expected.work > long_work for find in self.inside)
        return long_work if long_runs >= LONG_RUNS else 0

    def close_in(self, until: float) -> None:
        """Find where each test changes, by halving the way between two calls that differ in it."""
        found: Counter[Mark] = Counter()
        for _ in range(TRIES_AT_BORDERS if self.inside else 0):
            if self.subject.work >= until or len(self.borders) >= MOST_BORDERS:
                break
            start = self.random.choice(self.inside)
            one = self.subject.defaults | start.case.args
            other = self.variation.near(one)
            if not halfway(one, other, self.subject.domain):
                continue
            changed = [m for m in start.marks ^ self._reached(other) if m.what in (TRUE, FALSE)]
            mark = min(sorted(changed), key=found.__getitem__, default=None)
            if mark is None or found[mark] >= EACH_BORDER:
                continue
            found[mark] += 1
            for _ in range(HALVINGS):
                if not (middle := halfway(one, other, self.subject.domain)):
                    break
                like_the_start = (mark in self._reached(middle)) == (mark in start.marks)
                one, other = (middle, other) if like_the_start else (one, middle)
            self.borders += self.tried([one, other])

    def _reached(self, args: Args) -> frozenset[Mark]:
        return self.subject.run([args], [self.subject.watcher])[0].reached()

    def stretch(self) -> None:
        """Take each rate of a looping example to where the loop crawls, and nearly overflows."""
        example = self.subject.examples[0]
        args = self.subject.defaults | example.args
        for name in self._rates(args) if example.expected.passes > 1 else ():
            tame, wild = args, self._scaled(args, [name], 1000)
            self.borders += self.tried([self._scaled(args, [name], 0.01)])
            if not self._overflows(wild):
                continue
            for _ in range(HALVINGS):
                if not (middle := halfway(tame, wild, self.subject.domain)):
                    break
                tame, wild = (tame, middle) if self._overflows(middle) else (middle, wild)
            self.borders += self.tried([tame])

    def _rates(self, args: Args) -> list[str]:
        lone = {name: value.numbers() for name, value in args.items() if len(value) == 1}
        return [name for name, numbers in lone.items() if numbers and 0 < numbers[0] < 0.5]

    def _scaled(self, args: Args, names: list[str], factor: float) -> Args:
        """With some rates multiplied, up to just under a half, if the domain allows it."""
        rates = {name: min(args[name].items[0] * factor, 0.49) for name in names}
        scaled = args | {name: args[name].replace([float(f"{r:.2g}")]) for name, r in rates.items()}
        return scaled if fits(scaled, self.subject.domain) else args

    def _overflows(self, args: Args) -> bool:
        answer = self.subject.run([args], ["plain"])[0].value
        return answer is None or not all(abs(number) < HUGE for number in answer.numbers())

    def enlarge(self, until: float) -> None:
        """Find a case or two of each large size that no written case has."""
        written = max(_rows(case.args) for case in self.subject.examples)
        for length in (length for length in LARGE if length > written):
            found, wanted = len(self.large), len(self.large) + (2 if length < LARGE[-1] else 1)
            for turn in range(TRIES_AT_LARGE):
                args = self.subject.defaults | self.subject.draw(self.variation, length)
                if _rows(args) < length / 2 or sum(v.size() for v in args.values()) > LARGEST:
                    return
                if len(self.large) >= wanted or (turn > 1 and self.subject.work >= until):
                    break
                if turn % 2 and self.subject.examples[0].expected.passes > 1:
                    args = self._scaled(args, self._rates(args), 0.1 / length)  # or it overflows
                for find in self.tried([args]):
                    answer = find.case.expected.value
                    if find.case.role == "graded" and answer and answer.size() < LARGEST / 4:
                        self.large.append(find)
            if len(self.large) == found:  # a still larger one would be no better, and far slower
                return

    def tried(self, calls: list[Args], brings: str = "", fuel: int = 0) -> list[Find]:
        new = {text: args for args in calls if (text := key_of(args)) not in self._seen}
        self._seen.update(new)
        outcomes = self.subject.run(list(new.values()), [self.subject.watcher], fuel)
        for args, outcome in zip(new.values(), outcomes, strict=True):
            if outcome.kind == "error" and not outcome.flags and brings not in ("", "refused"):
                self.stops.setdefault(brings, args)
        return [
            Find(case, outcome.reached(), outcome.gaps())
            for args, outcome in zip(new.values(), outcomes, strict=True)
            if (case := fair_case(self.subject, args, outcome, brings))
        ]

    def _keep(self, find: Find, shot: Shot) -> None:
        if find.case.role == "beyond":
            self.beyond["", find.case.reason].append(find)
            return
        self.inside.append(find)
        for mark in find.marks:
            self.by_mark[mark].append(find)
        if shot.site:
            self.by_edge[shot.site].append(find)
        self._aiming.note(find, shot.parent)

    def _has_rare_marks(self) -> bool:
        sites = enumerate(self.subject.sites, 1)
        tests = (number for number, site in sites if TRUE in OUTCOMES.get(site.kind, ()))
        outcomes = (Mark(site, 0, what) for site in tests for what in (TRUE, FALSE))
        return any(len(self.by_mark.get(mark, ())) < 2 * BATCH for mark in outcomes)

    def _near_the_rare(self, count: int) -> list[Shot]:
        marks = sorted(self.by_mark)
        if not marks:
            return []
        weights = [len(self.by_mark[mark]) ** -1.5 for mark in marks]
        parents = (
            self.random.choice(self.by_mark[m])
            for m in self.random.choices(marks, weights, k=count)
        )
        return [Shot(self.variation.near(find.case.args), find) for find in parents]


def _rows(args: Args) -> int:
    return max((value.height for value in first_values(args).values()), default=0)
