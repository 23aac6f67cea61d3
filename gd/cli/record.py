"""`gd-parity record`."""

from typing import TYPE_CHECKING, Any

import click

from gd.cli import options

if TYPE_CHECKING:
    from gd.recording.recorder import Recording
    from gd.suites.suite import Suite


@click.command()
@click.argument("suite", required=False)
@options.as_json
def record(suite: str | None, as_json: bool) -> None:
    """Write a suite's golden from live R, and show what changed.

    SUITE is a folder or a bundled suite's name; by default, everything bundled.
    """
    from gd.recording.recorder import STEPS
    from gd.recording.recorder import record as run
    from gd.suites.suite import chosen_suites

    done = []
    for found in chosen_suites(suite):
        with options.progress("Recording", len(found.spec.functions) * STEPS) as step:
            recording = run(found, step)
        recording.changes = recording.changes or ["no answer changed"]
        done.append((found, recording))
    show(done, as_json)


def show(done: list[tuple["Suite", "Recording"]], as_json: bool, more: Any = ()) -> None:
    from msgspec.structs import asdict

    from gd.reports import terminal
    from gd.suites.strength import strengths

    summaries: list[dict[str, Any]] = []
    for suite, recording in done:
        golden, found = recording.golden, strengths(suite, recording.golden)
        set_aside = suite.spec.set_aside | golden.set_aside
        notes = [f"set aside: {name}: {why}" for name, why in set_aside.items()]
        notes += [
            f"not graded: {name}, case {case.name}: {case.reason}"
            for name, function in golden.functions.items()
            for case in function.cases
            if case.reason and case.name in suite.spec.functions[name].cases
        ]
        notes += more
        if recording.cut_short:
            late = ", ".join(sorted(recording.cut_short))
            notes.append(
                f"the time budget cut short {late}; raise `seconds` in suite.toml for more cases"
            )
        counts = {name: len(function.graded()) for name, function in golden.targets.items()}
        summaries.append(
            {"suite": suite.name, "cases": counts, "changes": recording.changes, "notes": notes}
            | {"set_aside": set_aside, "strengths": list(map(asdict, found))}
        )
        if not as_json:
            terminal.say(
                (suite.name, "bold"),
                f": {sum(counts.values())} graded cases, from R {golden.r.version}",
            )
            for strength in found:
                terminal.say(str(strength))
                for survivor in strength.survivors:
                    terminal.say(f"  survives: {survivor}")
            mutated = {strength.function for strength in found}
            for name in [n for n in counts if n not in mutated]:
                terminal.say(f"{name}: {counts[name]} cases")
            if any(strength.survivors for strength in found):
                terminal.say(
                    "To expose a survivor, add a case to suite.toml and run `gd-parity record`."
                )
            for line in recording.changes + notes:
                terminal.say(line)
    if as_json:
        options.print_json({"suites": summaries})
