"""Regression by gradient descent: a table and a formula in, R's coefficients out."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gd.regression.result import Fit, SeparationError, fit

__all__ = ["Fit", "SeparationError", "fit"]


def __getattr__(name: str) -> object:
    """Import on first use, so that reading a table does not load numba."""
    if name not in __all__:
        raise AttributeError(f"module 'gd.regression' has no attribute {name!r}")
    return getattr(import_module("gd.regression.result"), name)
