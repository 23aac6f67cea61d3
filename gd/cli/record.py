"""`gd-parity record`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from gd.cli import options

if TYPE_CHECKING:
    from gd.recording.recorder import Recording
    from gd.suites.strength import Strength
    from gd.suites.suite import Suite

MOST_LISTED = 8  # survivors, or outcomes not reached, of one function


@click.command()
@click.argument("suite", required=False)
@options.as_json
def record(suite: str | None, as_json: bool) -> None:
    """Write a suite's golden from live R, and show what changed.

    SUITE is a folder or a bundled suite's name; by default, everything bundled.
    """
    from gd.recording.functions.target import STEPS
    from gd.recording.recorder import record as run
    from gd.suites.suite import chosen_suites

    done = []
    for found in chosen_suites(suite):
        with options.progress("Recording", len(found.spec.functions) * STEPS) as step:
            recording = run(found, step)
        recording.changes = recording.changes or ["no answer changed"]
        done.append((found, recording))
    show(done, as_json)


def show(done: list[tuple["Suite", "Recording"]], as_json: bool, more: Sequence[str] = ()) -> None:
    """Say what was recorded. `more` are further notes."""
    from msgspec.structs import asdict

    from gd.reports import terminal
    from gd.suites.strength import strengths

    summaries = []
    for suite, recording in done:
        golden, found = recording.golden, strengths(suite, recording.golden)
        set_aside = suite.spec.set_aside | golden.set_aside
        notes = [f"set aside: {name}: {why}" for name, why in set_aside.items()]
        notes += [*_notes(suite, recording), *more]
        counts = {name: len(target.graded()) for name, target in golden.targets.items()}
        summaries.append(
            {"suite": suite.name, "cases": counts, "changes": recording.changes, "notes": notes}
            | {"set_aside": set_aside, "strengths": list(map(asdict, found))}
        )
        if not as_json:
            total = f": {sum(counts.values())} graded cases, from R {golden.r.version}"
            terminal.say((suite.name, "bold"), total)
            for line in (*_strength_lines(found, counts), *recording.changes, *notes):
                terminal.say(line)
    if as_json:
        options.print_json({"suites": summaries})


def _notes(suite: "Suite", recording: "Recording") -> Iterator[str]:
    for name, function in recording.golden.functions.items():
        for case in function.cases:
            if case.role == "noted" and case.name in suite.spec.functions[name].cases:
                yield f"not graded: {name}, case {case.name}: {case.reason}"
    if recording.cut_short:
        yield (
            f"The survivors of {', '.join(recording.cut_short)} were tried on only some of the "
            "cases. To try more, raise `effort` in suite.toml."
        )


def _strength_lines(found: list["Strength"], counts: dict[str, int]) -> Iterator[str]:
    for strength in found:
        yield str(strength)
        for word, gaps in (("not reached", strength.unreached), ("survives", strength.survivors)):
            yield from (f"  {word}: {gap}" for gap in gaps[:MOST_LISTED])
            if len(gaps) > MOST_LISTED:
                yield f"  and {len(gaps) - MOST_LISTED} more; `gd-parity record --json` lists them"
    mutated = {strength.function for strength in found}
    yield from (f"{name}: {count} cases" for name, count in counts.items() if name not in mutated)
    if any(strength.survivors or strength.unreached for strength in found):
        yield "To close a gap, add a case or widen a domain in suite.toml, and record again."
