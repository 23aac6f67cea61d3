"""Find where a script holds a result: by its name, or else by its value."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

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


def is_something_else(trial: Trial) -> bool:
    """Whether a variable with the result's name holds something of another kind altogether."""
    first = next(iter(trial.comparison.differences), None)
    if first is None or first.place:
        return False
    return first.kind == "shape" or (
        first.kind == "labels" and not {*first.expected} & {*first.obtained}
    )


def has_grown(trial: Trial) -> bool:
    """Whether a table differs only by columns that were added to it."""
    match trial.comparison.differences:
        case [only] if only.kind == "labels" and trial.case.expected.value:
            return trial.case.expected.value.type == "frame" and len(only.obtained) > len(
                only.expected
            )
    return False


def is_rearranged(trial: Trial) -> bool:
    """Whether a value has R's items, in another order."""

    def items(outcome: Outcome) -> Counter[str]:
        cells = (
            cell for v in (outcome.value.vectors() if outcome.value else ()) for cell in v.items
        )
        return Counter(f"{c:.9g}" if isinstance(c, int | float) else str(c) for c in cells)

    return items(trial.case.expected) == items(trial.obtained)


def is_one_less(trial: Trial) -> bool:
    """Whether each number is R's less one, as a position from 0 is."""
    ours, theirs = trial.case.expected.value, trial.obtained.value
    if not (ours and theirs and ours.numbers()):
        return False
    return [number - 1 for number in ours.numbers()] == theirs.numbers()


def by_value(
    cases: Sequence[Case], sightings: Sequence[Sighting], reading: Reading, name: str = ""
) -> Site | None:
    """A value that agrees with R on every case; with a `name`, an earlier one of that variable."""
    sites = [site for site in _by_preference(sightings[0]) if not name or site.name == name]
    for site in sites:
        trials = (_trial(c, s, site, reading) for c, s in zip(cases, sightings, strict=True))
        if not any(trial.failed and trial.case.role == "graded" for trial in trials):
            return site
    return None


def nearest(
    cases: Sequence[Case], sightings: Sequence[Sighting], reading: Reading, taken: Collection[Site]
) -> Site | None:
    """The value that was most likely meant as a result which none equals."""

    def likeness(site: Site) -> tuple[bool, int, float]:
        trials = [_trial(c, s, site, reading) for c, s in zip(cases, sightings, strict=True)]
        first, expected = trials[0], cases[0].expected.value
        assert expected
        gaps = [
            d.size / abs(d.expected) if d.size and d.expected else 1.0
            for d in first.comparison.differences
        ]
        theirs = first.obtained.value
        same_labels = theirs and expected.names and {*expected.names} <= {*(theirs.names or ())}
        same_kind = theirs and expected.flavour == theirs.flavour == "model"
        distance = 0.0 if same_labels or same_kind else max(gaps, default=0.0)
        return first.passed, sum(trial.passed for trial in trials), -distance

    scored = {site: likeness(site) for site in _by_preference(sightings[0]) if site not in taken}
    best = max(scored, key=scored.__getitem__, default=None)
    if best is None:
        return None
    on_given, agreeing, closeness = scored[best]
    return best if on_given or 2 * agreeing > len(cases) or closeness > -NEAR else None


def _by_preference(sighting: Sighting) -> list[Site]:
    """Variables as they end, then their earlier values, then what is shown; later ones first."""
    finals = set(map(sighting.sketches.final, sighting.sketches.variables()))
    sites = (site for site in sighting.values if 0 <= site.at < len(sighting.sketches.all))
    return sorted(sites, key=lambda site: (site not in finals, not site.name, -site.at))


def _trial(case: Case, sighting: Sighting, site: Site, reading: Reading) -> Trial:
    return tried(case, sighting.value_at(site), case.slack, reading)
