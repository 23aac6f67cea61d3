"""Normal quantiles by Wichura's algorithm AS 241 (Applied Statistics 37, 1988), as R has them."""

import math

import numpy as np
from numpy.lib.introspect import opt_func_info

from gd.r.generator import Doubles

# Each a numerator and a denominator, from the highest power down.
_CENTRE = (
    (2509.0809287301227, 33430.57558358813, 67265.7709270087, 45921.95393154987,
     13731.69376550946, 1971.5909503065513, 133.14166789178438, 3.3871328727963665),
    (5226.495278852854, 28729.085735721943, 39307.89580009271, 21213.794301586597,
     5394.196021424751, 687.1870074920579, 42.31333070160091, 1.0),
)  # fmt: skip
_TAIL = (
    (0.0007745450142783414, 0.022723844989269184, 0.2417807251774506, 1.2704582524523684,
     3.6478483247632045, 5.769497221460691, 4.630337846156546, 1.4234371107496835),
    (1.0507500716444169e-09, 0.0005475938084995345, 0.015198666563616457, 0.14810397642748008,
     0.6897673349851, 1.6763848301838038, 2.053191626637759, 1.0),
)  # fmt: skip
_FAR_TAIL = (
    (2.0103343992922881e-07, 2.7115555687434876e-05, 0.0012426609473880784, 0.026532189526576124,
     0.29656057182850487, 1.7848265399172913, 5.463784911164114, 6.657904643501103),
    (2.0442631033899397e-15, 1.421511758316446e-07, 1.8463183175100548e-05, 0.0007868691311456133,
     0.014875361290850615, 0.1369298809227358, 0.599832206555888, 1.0),
)  # fmt: skip

# R calls the C library's logarithm. So does NumPy, except with AVX-512, where last bits differ.
_LOG_TARGETS = [
    loop["current"] for loop in opt_func_info("^log$", "float64").get("log", {}).values()
]
_NUMPY_HAS_OWN_LOG = any("AVX512" in target or "X86_V4" in target for target in _LOG_TARGETS)


def quantiles(p: Doubles) -> Doubles:
    q = p - 0.5
    r = 0.180625 - q * q
    found = q * _polynomial(_CENTRE[0], r)
    found /= _polynomial(_CENTRE[1], r)
    if len(tails := np.flatnonzero(np.abs(q) > 0.425)):
        outer = p[tails]
        found[tails] = np.copysign(_beyond(np.minimum(outer, 1 - outer)), q[tails])
    return found


def _beyond(area: Doubles) -> Doubles:
    """The point beyond which lies this small area."""
    logs = np.fromiter(map(math.log, area.data), float) if _NUMPY_HAS_OWN_LOG else np.log(area)
    r = np.sqrt(-logs)
    found = _polynomial(_TAIL[0], r - 1.6) / _polynomial(_TAIL[1], r - 1.6)
    if (is_far := r > 5).any():
        far = r[is_far] - 5
        found[is_far] = _polynomial(_FAR_TAIL[0], far) / _polynomial(_FAR_TAIL[1], far)
    return found


def _polynomial(coefficients: tuple[float, ...], x: Doubles) -> Doubles:
    """Horner's rule, in place."""
    total = x * coefficients[0]
    for coefficient in coefficients[1:-1]:
        total += coefficient
        total *= x
    total += coefficients[-1]
    return total
