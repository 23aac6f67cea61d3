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
    work: int = 0  # as live_r/R/meter.R counts it
    path: Value | None = None  # the loop's variables at the start of each pass, as a frame
    # In R: "random", "clock", and for an error "refused" (the lesson's own `stop`) or "absent"
    # (something that R lacks). In Python: "delegates" and "crashed".
    flags: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()  # the arguments that the call altered
