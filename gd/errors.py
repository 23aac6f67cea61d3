"""The errors and warnings that users see."""

import os


class InputError(ValueError):
    """Something that the user can mend; the message names the cause and the mend."""


class DescentError(InputError):
    """The descent met a NaN, where R stops with "missing value where TRUE/FALSE needed"."""


class ConvergenceWarning(UserWarning):
    """The answer is R's, but it is not a minimum."""


def is_debugging() -> bool:
    """Whether a fault in gd-parity itself should show its traceback."""
    return bool(os.environ.get("GD_PARITY_DEBUG"))
