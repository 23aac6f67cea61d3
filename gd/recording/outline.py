"""Find a lesson's results and inputs among its steps, and what its failing statements cost."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from gd.recording.lesson import Lesson
from gd.recording.scripts.flow import ATTACHED, CLOCK, MARKS, SEEDS, STREAM, Flow, Step
from gd.suites.spec import InputSpec, ResultSpec

MOST_ROWS_READ = 25  # of a result that the lesson shows


@dataclass
class Outline:
    script: str = ""  # the statements that the results depend on
    inputs: dict[str, InputSpec] = field(default_factory=dict)
    results: dict[str, ResultSpec] = field(default_factory=dict)


def candidates(lesson: Lesson, flow: Flow) -> tuple[list[str], list[str], dict[str, str]]:
    """The named results, the printed ones, and why other variables cannot be checked."""
    named: list[str] = []
    printed: list[str] = []
    set_aside = {}
    for name, at in sorted(flow.last_writer.items(), key=lambda item: item[1]):
        step, behind = flow.steps[at], [flow.steps[i] for i in flow.behind(name)]
        why = lesson.unfit.get(name, "constant")
        scratch = all(flow.steps[i].loops for i in flow.writers(name))
        only_data = step.literal or step.loads or (step.printed and step.draws)
        from_inputs = any(s.literal or s.draws or set(s.inputs) - {SEEDS} for s in behind)
        if why == "constant" or scratch or only_data or name in flow.positions:
            continue
        if not from_inputs or flow.failure_behind(name):
            continue
        if any(CLOCK in s.inputs for s in behind):
            why = "it reads today's date or the time"
        if not why:
            (printed if step.printed else named).append(name)
        elif not step.printed:
            set_aside[name] = why
    return named, printed, set_aside


def outline(lesson: Lesson, flow: Flow, results: list[str]) -> Outline:
    """The script, the inputs and the specification of these results."""
    kept = sorted(flow.slice(flow.last_writer[name] for name in results))
    steps = [flow.steps[at] for at in kept]
    found = Outline("\n\n".join(step.code for step in steps) + "\n")
    for at, step in enumerate(steps):
        for name in (name for name in step.inputs if name not in MARKS):
            found.inputs[name] = InputSpec("file" if name in lesson.files else "table")
        for variable in (v for v in _supplied_by(step, steps[:at]) if v not in flow.positions):
            count = sum(variable in earlier.writes for earlier in steps[: at + 1])
            name = f"{variable} {count}" if variable in found.inputs else variable
            found.inputs[name] = InputSpec("drawn" if step.draws else "typed", variable, count)
    found.results = result_specs(lesson, flow, results)
    return found


def result_specs(
    lesson: Lesson, flow: Flow, results: list[str], helpers: Collection[str] = ()
) -> dict[str, ResultSpec]:
    """A translation need not stop at each of R's steps, nor repeat a call to a function
    that it is asked for."""
    feeding = {at for name in results for at in flow.behind(name)[:-1]}
    specs = {}
    for name in results:
        at = flow.last_writer[name]
        step = flow.steps[at]
        # A longer table is only looked at.
        read = name in lesson.shown and lesson.heights[name] <= MOST_ROWS_READ
        # Beside what a loop makes for the lesson to show, the rest only carries it along.
        is_beside = {*step.writes} & {*lesson.shown} or name in step.controls
        carried = step.loops and name not in lesson.shown and is_beside
        repeats = step.own_call and not set(helpers).intersection(step.reads)
        specs[name] = ResultSpec(
            r=name,
            required=not (at in feeding or repeats or step.draws or carried),
            shown=at in feeding and read and not step.draws,
            points=0 if step.draws else 1,
        )
    return specs


def helpers(
    flow: Flow, functions: Collection[str], results: dict[str, ResultSpec]
) -> dict[str, bool]:
    """The functions that a script uses on the way to its results, where it asks for more results
    than it has functions; each with whether the lesson also calls it for its own value."""
    required = [name for name, spec in results.items() if spec.required]
    if len(required) <= len(functions):
        return {}
    behind = flow.slice(flow.last_writer[name] for name in results)
    used = {name for at in behind for name in flow.steps[at].reads}
    shown = {name for step in flow.steps if step.own_call for name in step.reads}
    return {name: name in shown for name in functions if name in used}


def _supplied_by(step: Step, earlier: list[Step]) -> list[str]:
    """The variables that a step types in or draws. A loop's own scratch names are neither."""
    if step.assigns:
        return [step.assigns] if step.literal or (step.draws and not step.printed) else []
    known = {name for other in earlier for name in other.writes} - {STREAM}
    return [name for name in step.writes if step.draws and name in known]


def skipped(lesson: Lesson, flow: Flow) -> list[str]:
    """A line for each statement that failed by itself, with the names that were lost with it."""
    lost = defaultdict(list)
    for name in flow.last_writer:
        if (cause := flow.failure_behind(name)) and not flow.steps[flow.last_writer[name]].printed:
            lost[id(cause)].append(name)
    lines, named = [], flow.last_writer.keys() - {STREAM, ATTACHED}
    for at, step in enumerate(flow.steps):
        if step.error and not any(flow.steps[i].error for i in flow.slice([at]) - {at}):
            cost = ", ".join(name for name in lost[id(step)] if name in named) or "nothing named"
            lines.append(f"line {step.line}: {re.sub('[‘’]', '`', step.error)}; that cost {cost}")  # noqa: RUF001
    return list(dict.fromkeys(lines))
