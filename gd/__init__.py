"""Gradient descent as the R tutorial does it, and the tools to prove it."""

from importlib import import_module
from typing import TYPE_CHECKING

from gd.errors import ConvergenceWarning, DescentError, InputError

if TYPE_CHECKING:
    from gd.methods.descent import fi, gd, trace_fi, trace_gd
    from gd.methods.logistic_descent import logistic
    from gd.methods.steps import search_intercept
    from gd.notebook import check
    from gd.regression import fit

__version__ = "0.7.0"
__all__ = [
    "ConvergenceWarning",
    "DescentError",
    "InputError",
    "check",
    "fi",
    "fit",
    "gd",
    "logistic",
    "search_intercept",
    "trace_fi",
    "trace_gd",
]

# Imported on first use, because numba and pandas take a second to load.
_HOMES = {
    "check": "notebook",
    "fi": "methods.descent",
    "gd": "methods.descent",
    "trace_fi": "methods.descent",
    "trace_gd": "methods.descent",
    "logistic": "methods.logistic_descent",
    "search_intercept": "methods.steps",
    "fit": "regression",
}


def __getattr__(name: str) -> object:
    if name == "r":
        return import_module("gd.r")
    if name not in _HOMES:
        raise AttributeError(f"module 'gd' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"gd.{_HOMES[name]}"), name)
    return globals()[name]
