"""Bring goldens and records of format 1 to today's format, in memory."""

import math
from collections.abc import Collection, Mapping

from gd.suites.sealed import Stored
from gd.values.value import Value


def golden(data: Stored, written: Mapping[str, Collection[str]]) -> None:
    """Migrate a golden. `written` has the names of each function's cases in suite.toml."""
    if data["format"] == 1:
        for name, function in data["functions"].items():
            _count_work(function)
            _mark_where_python_may_raise(function, written.get(name, ()))


def record(data: Stored) -> None:
    """Migrate a record. Its digest stays that of the claim as it was cited."""
    if data["format"] == 1:
        # It had one outcome for all the ungraded functions; each is now replayed by itself.
        outcomes = data["claim"]["outcomes"]
        for what in [what for what in outcomes if " other functions against " in what]:
            if outcomes[what] == "agrees":
                del outcomes[what]
        for suite in data["claim"].get("suites", ()):
            for function in suite["functions"].values():
                _count_work(function)
                _mark_where_python_may_raise(function, ())


def _count_work(function: Stored) -> None:
    """Format 1 took a loop's passes for a case's cost, and kept hints for draws on a parameter."""
    for case in function["cases"]:
        case["expected"]["work"] = case["expected"].get("passes", 0)
    for parameter in function.get("parameters", ()):
        parameter.pop("counts", None)
        parameter.pop("indexes", None)


def _mark_where_python_may_raise(function: Stored, written: Collection[str]) -> None:
    """Format 1 has no domains, so this is where R has less of an answer than on the example."""
    minds_na = function.pop("minds_na", False)
    answered = [case for case in function["cases"] if "value" in case["expected"]]
    gaps = [_gaps(Value.from_json(case["expected"]["value"])) for case in answered]
    for case, count in zip(answered, gaps, strict=True):
        if count > gaps[0] and case["name"] not in written:
            given_na = any(Value.from_json(arg).has_na() for arg in case["args"].values())
            numbers = Value.from_json(case["expected"]["value"]).numbers()
            case["may_raise"] = not (given_na and minds_na and all(map(math.isfinite, numbers)))


def _gaps(answer: Value) -> int:
    """How many of an answer's values are NULL, NA, NaN or infinite."""
    missing = sum(vector.items.count(None) for vector in answer.vectors())
    return missing + sum(not math.isfinite(n) for n in answer.numbers()) + (answer.type == "null")
