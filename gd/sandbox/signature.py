"""Match R's parameters to a Python function's."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from gd.suites.cases import Parameter
from gd.text import simplified
from gd.values.codec import Data
from gd.values.value import Value


class PythonParameter(Data):
    name: str
    default: Value | None = None
    used: bool = True


class Signature(Data):
    parameters: list[PythonParameter] = []
    open_ended: bool = False  # takes **kwargs
    global_data: list[str] = []  # tables and vectors that it reads from outside
    name: str = ""  # as the student spells it


class Match(NamedTuple):
    parameter: PythonParameter
    by: str  # "name", "alias", "default" or "position"


def same_default(ours: Parameter, theirs: PythonParameter) -> bool:
    return bool(ours.default and theirs.default and ours.default.items == theirs.default.items)


def bind(
    parameters: list[Parameter], signature: Signature, aliases: Mapping[str, list[str]]
) -> dict[str, Match]:
    """By name, then alias, then an equal default that no other has, then position."""
    matches: dict[str, Match] = {}
    free = list(signature.parameters)

    def known_as(ours: Parameter, theirs: PythonParameter) -> bool:
        return simplified(theirs.name) in map(simplified, aliases.get(ours.name, ()))

    def only_equal_default(ours: Parameter, theirs: PythonParameter) -> bool:
        rivals = [p for p in parameters if p.name not in matches and same_default(p, theirs)]
        return rivals == [ours] and sum(same_default(ours, other) for other in free) == 1

    rules: list[tuple[str, Callable[[Parameter, PythonParameter], bool]]] = [
        ("name", lambda ours, theirs: ours.name == theirs.name),
        ("name", lambda ours, theirs: simplified(ours.name) == simplified(theirs.name)),
        ("alias", known_as),
        ("default", only_equal_default),
        ("position", lambda _ours, _theirs: True),
    ]
    for by, fits in rules:
        for ours in parameters:
            theirs = next((other for other in free if fits(ours, other)), None)
            if theirs is not None and ours.name not in matches:
                matches[ours.name] = Match(theirs, by)
                free.remove(theirs)
    if signature.open_ended:
        return {p.name: Match(PythonParameter(p.name), "name") for p in parameters} | matches
    return matches
