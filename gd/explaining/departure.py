"""Find the pass, and the line, at which a translation leaves R's path."""

import math
from collections.abc import Mapping
from itertools import groupby

from gd.explaining.evidence import Evidence, Explanation, Note
from gd.explaining.witness import easiest
from gd.suites.cases import JUMP, Case
from gd.values.value import Value


def from_path(evidence: Evidence, explanation: Explanation) -> None:
    """Add to the witness where its loop parts from R's, if R's path was recorded."""
    trial = easiest(evidence)
    if explanation.witness and trial.differs and trial.obtained.value and trial.case.expected.path:
        names = {name: match.parameter.name for name, match in evidence.matches.items()}
        watched = evidence.watch(trial.case)
        if watched and (note := _departure(trial.case, watched, names)):
            explanation.witness.differences.append(note)


def _departure(case: Case, watched: Value, names: Mapping[str, str]) -> Note | None:
    """`watched` has each Python variable's values and lines; `names` maps R's names to Python's."""
    variables = {
        name: [part.items for part in seen.items] for name, seen in watched.fields().items()
    }
    found: list[tuple[int, Note]] = []
    for name, path in _paths(case).items():
        steps = [next(group) for _, group in groupby(enumerate(path), key=lambda step: step[1])]
        passes, ours = [at for at, _ in steps], [number for _, number in steps]
        slack = min(case.tolerance, JUMP * (max(ours) - min(ours)))
        shared = {v: _shared(ours, seen[0], slack) for v, seen in variables.items()}
        moving = [v for v in variables if shared[v] and len(variables[v][0]) > 1]
        longest = [v for v in moving if shared[v] == max(map(shared.__getitem__, moving))]
        twin = names.get(name, name)
        if twin not in longest:
            if len(longest) != 1 or shared[longest[0]] < 2:
                continue
            twin = longest[0]
        (theirs, lines), at = variables[twin], shared[twin]
        details = {"variable": twin, "line": lines[min(at, len(lines) - 1)]}
        if at < min(len(ours), len(theirs)):
            details |= {"expected": repr(ours[at]), "obtained": repr(theirs[at])}
            found.append((passes[at], Note("leaves-path", details | {"pass": str(passes[at])})))
        elif len(ours) != len(theirs):
            details |= {"pass": str(passes[at - 1]), "updates": str(passes[-1])}
            code = "goes-on" if at == len(ours) else "stops-early"
            found.append((passes[at - 1] + 1, Note(code, details)))
    return min(found, key=lambda item: item[0])[1] if found else None


def _paths(case: Case) -> dict[str, list[float]]:
    """R's value of each variable after 0, 1, 2... updates."""
    path, result = case.expected.path, case.expected.value
    if path is None or result is None:
        return {}
    last = result.fields() if result.type == "list" else {}
    if len(path) == 1 and result.type == "double" and len(result) == 1:
        last = dict.fromkeys(path.fields(), result)
    return {
        n: [*column.items, *last[n].numbers()[:1]]
        for n, column in path.fields().items()
        if n in last
    }


def _shared(ours: list[float], theirs: tuple[float, ...], slack: float) -> int:
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next(
        (i for i, (a, b) in pairs if not abs(a - b) <= slack + 64 * math.ulp(a)),
        min(len(ours), len(theirs)),
    )
