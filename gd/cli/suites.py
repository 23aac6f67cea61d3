"""`gd-parity init` and `gd-parity record`."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gd.cli import shared

if TYPE_CHECKING:
    from gd.recording.record import Recording
    from gd.suites.suite import Suite


@click.command()
@click.argument("lesson", type=shared.PATH)
@click.option("--out", type=shared.PATH, metavar="SUITE", required=True, help="A new folder.")
@click.option(
    "--seconds",
    type=click.FloatRange(1, 86400),
    default=55,
    show_default=True,
    help="The time budget for finding cases, and the limit for running the lesson.",
)
@shared.as_json
def init(lesson: Path, out: Path, seconds: float, as_json: bool) -> None:
    """Make a recorded suite from an .R, .Rmd or .qmd LESSON. Needs R."""
    from gd.recording.init import init as run
    from gd.recording.record import STEPS
    from gd.suites.suite import find_suite

    with ExitStack() as stack:

        def progress(functions: int) -> Callable[[], None]:
            return stack.enter_context(shared.progress("Recording", functions * STEPS))

        recording = run(lesson, out, seconds, progress)
    recording.changes = []
    _show([(find_suite(out), recording)], as_json)
    if not as_json:
        click.echo(f"Next: gd-parity check FILE --suite {out}")


@click.command()
@click.argument("suite", required=False)
@shared.as_json
def record(suite: str | None, as_json: bool) -> None:
    """Write a suite's golden from live R, and show what changed.

    SUITE is a folder or a bundled suite's name; by default, everything bundled.
    """
    from gd.recording.record import STEPS
    from gd.recording.record import record as run
    from gd.suites.suite import chosen_suites

    done = []
    for found in chosen_suites(suite):
        with shared.progress("Recording", len(found.spec.functions) * STEPS) as step:
            recording = run(found, step)
        recording.changes = recording.changes or ["no answer changed"]
        done.append((found, recording))
    _show(done, as_json)


def _show(done: list[tuple["Suite", "Recording"]], as_json: bool) -> None:
    from msgspec.structs import asdict

    from gd.recording.mutation import strengths
    from gd.reports import terminal

    summaries: list[dict[str, Any]] = []
    for suite, recording in done:
        golden, found = recording.golden, strengths(suite, recording.golden)
        notes = [f"set aside: {name}: {why}" for name, why in golden.set_aside.items()]
        notes += [
            f"not graded: {name}, case {case.name}: {case.reason}"
            for name, function in golden.functions.items()
            for case in function.cases
            if case.reason and case.name in suite.spec.functions[name].cases
        ]
        if recording.cut_short:
            late = ", ".join(sorted(recording.cut_short))
            notes.append(
                f"the time budget cut short {late}; raise `seconds` in suite.toml for more cases"
            )
        counts = {name: len(function.graded()) for name, function in golden.functions.items()}
        summaries.append(
            {"suite": suite.name, "cases": counts, "changes": recording.changes, "notes": notes}
            | {"set_aside": golden.set_aside, "strengths": list(map(asdict, found))}
        )
        if not as_json:
            terminal.say(
                (suite.name, "bold"),
                f": {sum(counts.values())} graded cases, from R {golden.r.version}",
            )
            terminal.strengths(found)
            mutated = {strength.function for strength in found}
            for name in [n for n in counts if n not in mutated and suite.spec.functions[n].graded]:
                terminal.say(f"{name}: {counts[name]} cases, and no mutant to expose")
            if any(strength.survivors for strength in found):
                terminal.say(
                    "To expose a survivor, add a case to suite.toml and run `gd-parity record`."
                )
            for line in recording.changes + notes:
                terminal.say(line)
    if as_json:
        shared.print_json({"suites": summaries})
