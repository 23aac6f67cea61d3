"""R's behaviour where Python has none: its random numbers, arithmetic, numerals and order.

Translations import this package inside the sandbox, so it uses nothing else of gd but its errors.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gd.r.collation import dictionary_key
    from gd.r.distributions import rnorm, runif
    from gd.r.generator import set_seed
    from gd.r.numerals import as_character
    from gd.r.rounding import round as round
    from gd.r.rows import slice_sample
    from gd.r.sampling import sample
    from gd.r.sequences import seq
    from gd.r.summation import sum as sum

# `from gd.r import *` leaves Python's own round and sum alone.
__all__ = [
    "as_character",
    "dictionary_key",
    "rnorm",
    "runif",
    "sample",
    "seq",
    "set_seed",
    "slice_sample",
]

# Imported on first use, because numpy takes a tenth of a second to load.
_HOMES = {
    "as_character": "numerals",
    "dictionary_key": "collation",
    "rnorm": "distributions",
    "round": "rounding",
    "runif": "distributions",
    "sample": "sampling",
    "seq": "sequences",
    "set_seed": "generator",
    "slice_sample": "rows",
    "sum": "summation",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"gd.r has no {name!r}; it has {', '.join(_HOMES)}.")
    globals()[name] = getattr(import_module(f"gd.r.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return list(_HOMES)
