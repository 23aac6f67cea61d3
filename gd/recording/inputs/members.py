"""Vary which members a named vector, a list, a table or a matrix has, where R treats them alike."""

import re
from collections.abc import Collection, Sequence
from random import Random

from gd.recording.inputs.slots import columns_of, rows_of
from gd.recording.inputs.texts import new_label
from gd.suites.cases import Args
from gd.values.value import Value

FEWEST = 2
CHANGES = (-2, -1, -1, 1, 1, 2, 3)  # in their number


def with_other_members(
    args: Args, members: list[str], random: Random, changes: Sequence[int] = CHANGES
) -> Args:
    """The arguments with fewer or more of these members, in every one that has them all."""
    change = random.choice([by for by in changes if len(members) + by >= FEWEST])
    is_series = any(re.search(r"\d", name) for name in members)  # as years and questions are
    kept = members if is_series else random.sample(members, len(members))
    models = {name: name for name in kept[: len(kept) + change]}
    for _ in range(change):
        name = _next_name(list(models)[-1]) if is_series else new_label(list(models), random)
        models.setdefault(name, random.choice(members))
    return {
        name: _rebuilt(value, members, models) if set(members) <= set(value.names or ()) else value
        for name, value in args.items()
    }


def widened(matrix: Value, stays_square: bool, random: Random) -> Value:
    """A square matrix with another column, or with another row as well."""
    sides = [*range(matrix.height), random.randrange(matrix.height)]
    return columns_of(rows_of(matrix, sides) if stays_square else matrix, sides)


def _next_name(last: str) -> str:
    """As q6 follows q5, and 2024 follows 2023."""
    return re.sub(r"\d+(?=\D*$)", lambda found: f"{int(found[0]) + 1:0{len(found[0])}}", last)


def _rebuilt(value: Value, members: Collection[str], models: dict[str, str]) -> Value:
    """With each of `models` in the place of the members; a new one is like an old one."""
    old = dict(zip(value.names or (), value.items, strict=True))
    start = next(at for at, name in enumerate(old) if name in members)
    others = [(name, item) for name, item in old.items() if name not in members]
    new = [
        (name, old[model] if name == model else _turned(old[model], at))
        for at, (name, model) in enumerate(models.items())
    ]
    pairs = dict([*others[:start], *new, *others[start:]])
    return value.replace(pairs.values(), names=pairs)


def _turned(item: object, by: int) -> object:
    """A vector with its items in other rows, so that it is no copy."""
    if not isinstance(item, Value) or item.names:
        return item
    return rows_of(item, [(row + by) % item.height for row in range(item.height)])
