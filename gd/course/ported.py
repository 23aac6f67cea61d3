"""Hidden cases for a bundled lesson, whose files anyone can read.

They are seeded by the submission's own text, so no table in that text can hold them, and a
regrade draws them again. The answers come from the bundled port, which `verify` holds to R.
"""

import warnings
from collections.abc import Callable, Iterable, Sized
from random import Random
from typing import Any, NamedTuple

import gd
from gd.errors import DescentError
from gd.recording.functions.tolerance import nudged
from gd.suites.cases import JUMP, Args, Case, Target
from gd.suites.golden import Golden
from gd.suites.hidden import Hidden, as_hidden
from gd.suites.sealed import FORMAT
from gd.suites.suite import Suite, chosen_suites
from gd.values.outcome import Outcome
from gd.values.value import Value

COUNT = 8  # for each function
MOST_DRAWS = 200
LARGEST_INPUT = 100  # values
LARGEST_ANSWER = 1e30  # beyond it the descent has diverged
STEADY = JUMP / 1000  # the share of its scale by which rounding may move an answer


class Port(NamedTuple):
    function: Callable[..., Any]
    trace: Callable[..., Sized] | None  # which gives a row for each pass


def ports_for(suite: Suite) -> dict[str, Port]:
    """The port of each graded function, if the suite has the R source of a bundled one."""
    for bundled in chosen_suites(None):
        if bundled.source.rstrip() == suite.source.rstrip():
            # Many descents stop at their cap, as they do in R.
            warnings.simplefilter("ignore", gd.ConvergenceWarning)
            functions = bundled.spec.functions
            return {
                name: Port(getattr(gd, name), getattr(gd, spec.trace, None))
                for name, spec in functions.items()
                if spec.graded
            }
    return {}


def draw_from_ports(ports: dict[str, Port], golden: Golden, seed: int) -> Hidden:
    """Public cases with other numbers in their data, the same for the same seed."""
    functions = {
        name: _cases(ports[name], target, Random(f"{name} {seed}"))
        for name, target in golden.functions.items()
        if name in ports
    }
    return Hidden(FORMAT, seed, golden.digests, functions)


def _cases(port: Port, target: Target, random: Random) -> list[Case]:
    models = [
        case
        for case in target.graded()
        if case.size <= LARGEST_INPUT and not (case.has_na or case.may_raise)
    ]
    models = [case for case in models if not case.dear] or models  # a short run defeats a table too
    data = {parameter.name for parameter in target.parameters if not parameter.optional}
    cases: list[Case] = []
    for model in random.choices(models, k=MOST_DRAWS) if models else ():
        args = {n: _moved(value, random) if n in data else value for n, value in model.args.items()}
        if case := _steady_case(port, model, args, random):
            cases.append(case)
        if len(cases) == COUNT:
            break
    return as_hidden(cases)


def _moved(value: Value, random: Random) -> Value:
    if value.type != "double" or set(value.items) <= {0, 1}:  # yes and no
        return value
    return value.replace(float(f"{n * random.uniform(0.8, 1.2):.5g}") for n in value.items)


def _steady_case(port: Port, model: Case, args: Args, random: Random) -> Case | None:
    """The case, unless its answer is the model's, or one that rounding could change."""
    like = model.expected.value
    assert like
    unmoved = [name for name, value in args.items() if value == model.args[name]]
    try:
        answer, *repeats = (
            _shaped_like(like, port.function(**_keywords(call)))
            for call in (args, *nudged(args, random, unmoved))
        )
    except (DescentError, gd.InputError):
        return None
    # Edited code is stopped by how much R would have done, and other numbers take other passes.
    usual = model.expected
    passes = len(port.trace(**_keywords(args))) if port.trace else usual.passes
    work = usual.work * (passes + 1) // (usual.passes + 1)
    case = Case("", args, Outcome(value=answer, passes=passes, work=work))
    case.tolerance = JUMP * case.scale()
    steady = all(_within(answer, repeat, STEADY * case.scale()) for repeat in repeats)
    new = not _within(answer, like, 1000 * case.tolerance)
    return case if steady and new and case.scale() < LARGEST_ANSWER else None


def _keywords(args: Args) -> dict[str, Any]:
    return {name: _plain(value) for name, value in args.items()}


def _plain(value: Value) -> Any:
    """A vector's numbers, or a matrix's rows."""
    height = value.dim[0] if value.dim else 0
    return [value.items[row::height] for row in range(height)] or value.items


def _shaped_like(like: Value, result: Any) -> Value:
    """The port's result, as R would give it."""
    if like.type == "list":
        return like.replace(_shaped_like(v, getattr(result, n)) for n, v in like.fields().items())
    return like.replace(map(float, result) if isinstance(result, Iterable) else [result])


def _within(one: Value, other: Value, gap: float) -> bool:
    ours, theirs = one.numbers(), other.numbers()
    return len(ours) == len(theirs) and all(
        abs(a - b) <= gap for a, b in zip(ours, theirs, strict=True)
    )
