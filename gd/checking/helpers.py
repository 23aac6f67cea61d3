"""Functions that are not required, since the lesson only uses them on the way to something else."""

import re
from collections.abc import Iterator

from gd.checking.verdicts import Run, Verdict, unchecked
from gd.explaining.evidence import Note
from gd.suites.r_source import callers
from gd.suites.trial import Trial


def excused(name: str, trials: list[Trial] | None, run: Run) -> Verdict | None:
    """The verdict "not checked" on a helper that a translation lacks, or has in its own manner.

    That is where it fails the lesson's example, and what R builds on it does not. `run` has the
    trials of all that is required.
    """
    if trials is None:
        detail = f"{name}: it is not there, and it is not required"
        return unchecked(name, Note("not-required"), detail, optional=True)
    passes = [run.trials[user][0].passed for user in _users(name, run) if run.trials.get(user)]
    # One that gives no answer cannot be behind any right one, but a wrong value may go unseen.
    if trials[0].failed and any(passes) and (all(passes) or trials[0].obtained.value is None):
        detail = f"{name}: it is a helper, written in its own manner"
        return unchecked(name, Note("other-step"), detail, optional=True)
    return None


def _users(name: str, run: Run) -> Iterator[str]:
    """The functions and the results that R computes with a function."""
    golden, spec = run.golden, run.suite.spec
    functions = callers(name, golden.functions, run.suite.source)
    yield from functions
    recipes = golden.script.recipes if golden.script else {}
    words = {n: set(re.findall(r"[\w.]+", recipe.source)) for n, recipe in recipes.items()}
    direct = {variable for variable in recipes if words[variable] & {name, *functions}}
    for result in golden.results:
        variable = spec.variable(result)
        if spec.results[result].required and direct & {variable, *recipes[variable].needs}:
            yield result
