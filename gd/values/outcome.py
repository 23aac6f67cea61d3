"""What one call came to."""

from typing import Literal

from gd.values.codec import Data
from gd.values.value import Value


class Outcome(Data):
    """A value, an error or a time-out, in R or in Python."""

    kind: Literal["value", "error", "timeout"] = "value"
    value: Value | None = None
    message: str = ""  # the error, or R's warning
    passes: int = 0  # of the function's main loop
    path: Value | None = None  # the loop's variables at the start of each pass, as a frame
    flags: tuple[str, ...] = ()  # "random" and "clock" in R; "delegates" and "crashed" in Python
    changed: tuple[str, ...] = ()  # the arguments that the call altered
