"""Find where a script holds a result: by its name, or else by its value."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from gd.checking.runs import Sighting
from gd.sandbox.script_protocol import Site
from gd.sandbox.sketches import Sketches
from gd.suites.cases import Case
from gd.suites.trial import Trial, tried
from gd.text import simplified
from gd.values.labels import Reading
from gd.values.outcome import Outcome

NEAR = 0.5  # of R's number: a variable no farther off may be meant as the result


def by_name(sketches: Sketches, names: Iterable[str]) -> Site | None:
    """The last value of the variable that has one of these names, in any spelling."""
    variables = sketches.variables()
    for name in filter(None, names):
        alike = (other for other in variables if simplified(other) == simplified(name))
        if found := name if name in variables else next(alike, None):
            return sketches.final(found)
    return None


def trial_at(site: Site, case: Case, sighting: Sighting, reading: Reading) -> Trial:
    """A site held to R's answer. If it fails after an error, the error is what counts."""
    trial = tried(case, sighting.value_at(site), case.slack, reading)
    error = sighting.error_behind(site) if trial.failed else None
    return tried(case, error, case.slack, reading) if error else trial


class Finder:
    """Looks for one result in the runs of a script on its cases, of which the given is first."""

    def __init__(self, runs: Sequence[tuple[Case, Sighting]], reading: Reading) -> None:
        self._runs, self._reading = runs, reading
        self.cases = [case for case, _ in runs]
        self._samples = runs[1:] or runs  # which are quick to compare

    def trials(self, site: Site | None) -> list[Trial]:
        return [trial_at(site, *run, self._reading) for run in self._runs] if site else []

    def by_value(self, name: str = "") -> Site | None:
        """A value that agrees with R on every case; with a `name`, one of that variable."""
        for site in (site for site in self._sites() if name in ("", site.name)):
            runs = (run for run in (*self._runs[1:], *self._runs[:1]) if run[0].role == "graded")
            trials = (trial_at(site, *run, self._reading) for run in runs)
            if all(not t.failed for t in trials) and any(t.passed for t in self.trials(site)):
                return site
        return None

    def nearest(self, taken: Collection[Site]) -> Site | None:
        """The value that was most likely meant as a result which none equals."""
        scored = {site: self._likeness(site) for site in self._sites() if site not in taken}
        best = max(scored, key=scored.__getitem__, default=None)
        if best is None:
            return None
        on_given, agreeing, closeness = scored[best]
        return best if on_given or 2 * agreeing > len(self._runs) or closeness > -NEAR else None

    def of_its_kind(self) -> Iterator[Site]:
        """The variables that have the result's shape and columns, whatever their values."""
        for site in (site for site in self._sites() if site.name and not site.part):
            trial = trial_at(site, *self._samples[0], self._reading)
            if trial.obtained.value and not is_something_else(trial):
                yield site

    def _likeness(self, site: Site) -> tuple[bool, int, float]:
        trials = self.trials(site)
        return trials[0].passed, sum(trial.passed for trial in trials), -_distance(trials[0])

    def _sites(self) -> list[Site]:
        """Variables as they end, their earlier values, then what is shown; later ones first."""
        sites = {site for _, sighting in self._samples for site in sighting.values}
        sketches = self._runs[0][1].sketches if sites else Sketches([])
        finals = set(map(sketches.final, sketches.variables()))
        return sorted(sites, key=lambda site: (site not in finals, not site.name, -site.at, site))


def _distance(trial: Trial) -> float:
    """How far a value is from R's: none with R's labels, and 1 for something else."""
    ours, theirs, found = (
        trial.case.expected.value,
        trial.obtained.value,
        trial.comparison.differences,
    )
    if not (ours and theirs):
        return 1.0
    if ours.flavour == theirs.flavour == "model" or (
        ours.names and {*ours.names} <= {*(theirs.names or ())}
    ):
        return 0.0
    if ours.type == "frame" and all(d.place for d in found):  # the share of columns that differ
        return NEAR * len({d.place[0] for d in found}) / len(ours)
    return max(
        (d.size / abs(d.expected) if d.size and d.expected else 1.0 for d in found), default=0.0
    )


def is_something_else(trial: Trial) -> bool:
    """Whether a variable with the result's name holds something of another kind altogether."""
    first = next(iter(trial.comparison.differences), None)
    if first is None or first.place:
        return False
    return first.kind == "shape" or (
        first.kind == "labels" and not {*first.expected} & {*first.obtained}
    )


def has_grown(trial: Trial) -> bool:
    """Whether a table has more columns than R's."""
    ours, differences = trial.case.expected.value, trial.comparison.differences
    wider = (d for d in differences if d.kind == "labels" and len(d.obtained) > len(d.expected))
    return bool(ours and ours.type == "frame" and any(not d.place for d in wider))


def has_wrong_numbers(trials: list[Trial]) -> bool:
    """Whether a value is R's kind of thing with other numbers: not R's in another order, nor a
    position that counts from 0."""
    failures = [trial for trial in trials if trial.differs]
    wrong = [t for t in failures if t.comparison.differences[0].size and not _is_rearranged(t)]
    return 2 * len(wrong) > len(failures) and 2 * sum(map(_is_one_less, wrong)) <= len(wrong)


def is_only_reordered(trials: list[Trial]) -> bool:
    """Whether a value has R's labels with R's values on every case, but in another order."""
    graded = (trial for trial in trials if trial.case.role == "graded")
    return all(d.kind == "order" for trial in graded for d in trial.comparison.differences)


def lacks_only_columns(trials: list[Trial]) -> bool:
    """Whether a table is R's but for some columns, which the script may keep elsewhere."""
    given, graded = trials[0].case.expected.value, (t for t in trials if t.case.role == "graded")
    found = (difference for trial in graded for difference in trial.comparison.differences)
    is_table = given is not None and given.type == "frame"
    return is_table and all(d.kind in ("labels", "length") and not d.place for d in found)


def slips_now_and_then(trials: list[Trial]) -> bool:
    """Whether a value is R's on the given data, and on other data but for a few of its cells."""
    failures = [trial for trial in trials if trial.differs and trial.case.role == "graded"]
    in_cells = (t for t in failures if t.comparison.differences[0].kind == "value")
    return trials[0].passed and any(_items(t.case.expected) - _items(t.obtained) for t in in_cells)


def slips_aside(trials: list[Trial], used: Collection[str]) -> bool:
    """Whether a table is R's but for a few cells, in columns that nothing `used` can vouch for."""
    given = trials[0].case.expected.value
    graded = [trial for trial in trials if trial.case.role == "graded"]
    differences = [d for trial in graded for d in trial.comparison.differences]
    in_cells = all(d.kind in ("value", "missing") and len(d.place) == 2 for d in differences)
    if not (given and given.type == "frame" and differences and in_cells):
        return False
    on_given = Counter(d.place[0] for d in trials[0].comparison.differences)
    are_few = 2 * max(on_given.values(), default=0) < given.height
    return are_few and not any(difference.place[0] in used for difference in differences)


def _items(outcome: Outcome) -> Counter[object]:
    vectors = outcome.value.vectors() if outcome.value else ()
    items = (item for vector in vectors for item in vector.items if item is not None)
    return Counter(i if isinstance(i, str) else f"{i:.9g}" for i in items if i == i)


def _is_rearranged(trial: Trial) -> bool:
    def numbers(outcome: Outcome) -> Counter[str]:
        return Counter(f"{n:.9g}" for n in (outcome.value.numbers() if outcome.value else ()))

    return numbers(trial.case.expected) <= numbers(trial.obtained)


def _is_one_less(trial: Trial) -> bool:
    return all(d.size == 1 and d.expected > d.obtained for d in trial.comparison.differences)
