"""R's default generator, the Mersenne Twister. `stream` is all the state that gd.r has."""

import os
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gd.errors import InputError
from gd.r.vectors import Numbers, scalar

BLOCK = 2**15  # draws at a time, so that the work on them stays in the processor's cache
Integers = NDArray[np.int64]
Doubles = NDArray[np.float64]


class Stream:
    """The twister's 32-bit words, in R's order.

    A checker calls `reset` before a piece of code, and `seed` if R was seeded for it. Afterwards,
    `drawn` tells whether the code drew here, and `drawn_unseeded` whether it did so by chance.
    """

    def __init__(self) -> None:
        self._twister = np.random.MT19937()
        self.reset()

    def reset(self) -> None:
        """As in a new R session."""
        self.last_seed: int | None = None
        self.rounding = False  # whether `sample` follows the rule from before R 3.6
        self.drawn = self.drawn_unseeded = 0  # in words
        self._ahead: Integers | None = None

    def seed(self, seed: int | None) -> None:
        """Start again from `seed`; with None, from chance."""
        self.last_seed = seed
        start = int.from_bytes(os.urandom(4)) if seed is None else seed % 2**32
        # The state is terms 52 to 675 of Marsaglia's x -> 69069 x + 1, modulo 2**32.
        powers = np.cumprod([1] + [69069] * 675, dtype=np.uint32)
        terms = powers[1:] * np.uint32(start) + np.cumsum(powers[:-1], dtype=np.uint32)
        self._twister.state = {"bit_generator": "MT19937", "state": {"key": terms[51:], "pos": 624}}
        self._ahead = np.empty(0, np.int64)

    def peek(self, count: int) -> Integers:
        """The next words, left in the stream for `skip` to take as many as proved needed."""
        if self._ahead is None:
            self.seed(None)
        assert self._ahead is not None
        if (short := count - len(self._ahead)) > 0:
            more = self._twister.random_raw(max(short, 624)).view(np.int64)
            self._ahead = np.concatenate([self._ahead, more]) if len(self._ahead) else more
        return self._ahead[:count]

    def skip(self, count: int) -> None:
        assert self._ahead is not None
        self._ahead = self._ahead[count:]
        self.drawn += count
        if self.last_seed is None:
            self.drawn_unseeded += count

    def take(self, count: int) -> Integers:
        words = self.peek(count)
        self.skip(count)
        return words

    def uniforms(self, count: int) -> Doubles:
        found = np.empty(count)
        for block in blocks(found):
            block[:] = to_uniform(self.take(len(block)))
        return found


def to_uniform(words: Integers) -> Doubles:
    """Each word as a fraction strictly between 0 and 1."""
    fractions = words.astype(float)
    fractions *= 2.0**-32
    if not fractions.all():
        fractions[fractions == 0] = 0.5 * 2.328306437080797e-10  # half of 1 / (2**32 - 1)
    return fractions


def blocks(array: Numbers) -> list[Numbers]:
    return [array[first : first + BLOCK] for first in range(0, len(array), BLOCK)]


stream = Stream()


def set_seed(
    seed: int | None, *, sample_kind: Literal["Rejection", "Rounding"] | None = None
) -> None:
    """R's `set.seed`. With "Rounding", `sample` draws as before R 3.6, until told otherwise."""
    if sample_kind not in (None, "Rejection", "Rounding"):
        raise InputError(
            f'`sample_kind` is {sample_kind!r}; give "Rejection", or "Rounding" for R before 3.6.'
        )
    if seed is not None and not abs(scalar("seed", seed)) < 2**31:
        raise InputError(f"R takes a seed between -2147483647 and 2147483647, not {seed}.")
    stream.seed(None if seed is None else int(scalar("seed", seed)))
    if sample_kind:
        stream.rounding = sample_kind == "Rounding"
