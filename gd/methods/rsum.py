"""R's `sum` on x86-64: left to right, from +0, in a register with a 64-bit significand.

Compiled code calls `start`, `add` and `finish`. They use the x87 unit where there is one, and
`soft_float` elsewhere or when GD_PARITY_SUM=emulated; both give the same bits.
"""

import hashlib
import os
import platform
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic, models, register_jitable, register_model

from gd.methods import soft_float

EMULATED = (
    platform.machine().lower() not in ("x86_64", "amd64")
    or sys.platform == "win32"  # Windows sets the x87 unit to 53 bits
    or os.environ.get("GD_PARITY_SUM") == "emulated"
)


class _X87(ir.Type):  # type: ignore[misc]
    """LLVM's 80-bit float, which llvmlite has no class for."""

    null = "0xK00000000000000000000"

    def _to_string(self) -> str:
        return "x86_fp80"


class _Register(types.Type):
    pass


_X87_TYPE, _REGISTER = _X87(), _Register("x87")
register_model(_Register)(lambda manager, kind: models.PrimitiveModel(manager, kind, _X87_TYPE))


@intrinsic
def _start_x87(_: Any) -> Any:
    return _REGISTER(), lambda *_: ir.Constant(_X87_TYPE, None)


@intrinsic
def _add_x87(_: Any, total: Any, term: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.fadd(args[0], builder.fpext(args[1], _X87_TYPE))

    return _REGISTER(total, types.float64), emit


@intrinsic
def _finish_x87(_: Any, total: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        double = ir.DoubleType()
        result = builder.fptrunc(args[0], double)
        # R makes a total beyond the largest double infinite before it rounds.
        for beyond, sign in ((">", 1), ("<", -1)):
            edge = builder.fpext(double(sign * sys.float_info.max), _X87_TYPE)
            outside = builder.fcmp_ordered(beyond, args[0], edge)
            result = builder.select(outside, double(sign * float("inf")), result)
        return result

    return types.float64(total), emit


Emulated = tuple[soft_float.Extended, float]  # the finite terms, and the sum of all others


@register_jitable
def _start_emulated() -> Emulated:
    return soft_float.from_double(0.0), 0.0


@register_jitable
def _add_emulated(total: Emulated, term: float) -> Emulated:
    if abs(term) <= soft_float.LARGEST:
        return soft_float.add(total[0], soft_float.from_double(term)), total[1]
    return total[0], total[1] + term


@register_jitable
def _finish_emulated(total: Emulated) -> float:
    return soft_float.to_double(total[0]) if total[1] == 0 else total[1]


start: Any = _start_emulated if EMULATED else _start_x87
add: Any = _add_emulated if EMULATED else _add_x87
finish: Any = _finish_emulated if EMULATED else _finish_x87


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile and cache a function that sums.

    numba watches only the function's own file, so the cache's name also tells which sum is in it.
    """
    sources = b"".join(Path(file).read_bytes() for file in (__file__, soft_float.__file__))
    function.__qualname__ += f"_{EMULATED:d}{hashlib.sha256(sources).hexdigest()[:8]}"
    return njit(cache=True, nogil=True)(function)
