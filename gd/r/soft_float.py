"""x87 extended-precision addition in integers, for processors that lack it.

A number is (negative, significand, exponent), worth ±significand * 2**exponent, with the
significand zero or its 64th bit set. Only finite numbers come here. A Total keeps the others
apart. It is all plain Python that numba can compile.
"""

import math
import sys

import numpy as np

Extended = tuple[bool, np.uint64, int]
Total = tuple[Extended, float]  # of the finite terms, and of all others
ZERO, ONE, TOP = np.uint64(0), np.uint64(1), np.uint64(1 << 63)
LARGEST = sys.float_info.max


def from_double(value: float) -> Extended:
    fraction, exponent = math.frexp(abs(value))
    return value < 0, np.uint64(fraction * 2.0**64), exponent - 64


def add(a: Extended, b: Extended) -> Extended:
    if b[1] == ZERO:
        return a
    if a[1] == ZERO:
        return b
    if (a[2], a[1]) < (b[2], b[1]):
        a, b = b, a
    negative, high, exponent = a
    gap = exponent - b[2]
    if gap > 65:  # under a quarter of a's last place
        return a
    # The smaller number, lined up in a 128-bit (high, low) pair; a lost bit sticks to the end.
    if gap == 0:
        other, low = b[1], ZERO
    elif gap < 64:
        other, low = b[1] >> np.uint64(gap), b[1] << np.uint64(64 - gap)
    else:
        other, low = ZERO, (b[1] >> np.uint64(gap - 64)) | (b[1] & np.uint64(gap - 64))
    if negative == b[0]:
        high += other
        if high < other:
            high, low = TOP | (high >> ONE), (TOP * (high & ONE)) | (low >> ONE) | (low & ONE)
            exponent += 1
    else:
        high, low = high - other - np.uint64(low != ZERO), ZERO - low
        if high == ZERO and low == ZERO:
            return False, ZERO, 0
        while high < TOP:
            high, low, exponent = (high << ONE) | np.uint64(low >= TOP), low << ONE, exponent - 1
    if low > TOP or (low == TOP and high & ONE):  # to nearest, ties to even
        high += ONE
        if high == ZERO:
            high, exponent = TOP, exponent + 1
    return negative, high, exponent


def to_double(number: Extended) -> float:
    """Round once. As in R, anything beyond the largest double is infinite before rounding."""
    negative, significand, exponent = number
    beyond = (exponent, significand) > (960, np.uint64(0xFFFFFFFFFFFFF800))
    size = math.inf if beyond else math.ldexp(float(significand), exponent)
    return -size if negative else size


def start() -> Total:
    return from_double(0.0), 0.0


def accumulate(total: Total, term: float) -> Total:
    if abs(term) <= LARGEST:
        return add(total[0], from_double(term)), total[1]
    return total[0], total[1] + term


def finish(total: Total) -> float:
    return to_double(total[0]) if total[1] == 0 else total[1]


FUNCTIONS = from_double, add, to_double, start, accumulate, finish
