"""Positions from 0, drawn with equal chances.

Since 3.6, R takes 16 bits from each word until it has more than enough, keeps as many as the limit
needs, and tries again if that number is too large. Before, it scaled a uniform and rounded down.
"""

import math

import numpy as np

from gd.r.generator import BLOCK, Integers, stream
from gd.r.hot import HotLoop
from gd.r.vectors import LONGEST

LARGEST_POOL = 10**7  # past this, R draws a small sample by discarding repeats
MOST_WORDS = 5  # that one try can take: four for the position, and one to follow it


def with_replacement(n: int, size: int) -> Integers:
    if stream.rounding or not size:
        return _rounded(n, size)
    bits = math.ceil(math.log2(n))
    width = bits // 16 + 1
    found, done = np.empty(size, np.int64), 0
    while done < size:
        enough = int(1.1 * (size - done) * 2**bits / n) + 8
        words = stream.peek(min(enough, BLOCK) * width)
        tries = words[::width] >> 16
        for place in range(1, width):
            tries <<= 16
            tries |= words[place::width] >> 16
        tries &= (1 << bits) - 1
        kept = (tries < n).nonzero()[0][: size - done]
        found[done : done + len(kept)] = tries[kept]
        done += len(kept)
        stream.skip(int(kept[-1] + 1) * width if done == size else len(words))
    return found


def _rounded(n: int, size: int) -> Integers:
    if n <= LONGEST:
        return (stream.uniforms(size) * n).astype(np.int64)
    pairs = stream.uniforms(2 * size)  # one uniform has too few bits
    return ((np.floor(pairs[::2] * 2**25) + pairs[1::2]) / 2**25 * n).astype(np.int64)


def without_replacement(n: int, size: int) -> Integers:
    if size < 2:
        return with_replacement(n, size)
    if n > LARGEST_POOL and size <= n / 2:
        return _discarding_repeats(n, size)
    if stream.rounding:
        picks = (stream.uniforms(size) * np.arange(n, n - size, -1)).astype(np.int64)
    else:
        picks = one_by_one(n, size, shrink=1)
    _deal(np.arange(n, dtype=np.int32 if n <= LONGEST else np.int64), picks, steps=size)
    return picks


def _discarding_repeats(n: int, size: int) -> Integers:
    found, seen, done = np.empty(size, np.int64), np.full(2 * size, -1), 0
    while done < size:
        tries = with_replacement(n, size - done)
        done += _keep_new(tries, seen, found[done:], steps=2 * len(tries))
    return found


@HotLoop
def _keep_new(tries: Integers, seen: Integers, found: Integers) -> int:
    """Copy the tries that the hash table `seen` lacks to it and to `found`; returns how many."""
    kept = 0
    for position in tries:
        slot = position % len(seen)
        while seen[slot] != position and seen[slot] != -1:
            slot = (slot + 1) % len(seen)
        if seen[slot] == -1:
            seen[slot] = found[kept] = position
            kept += 1
    return kept


@HotLoop
def _deal(pool: Integers, picks: Integers) -> None:
    """Replace each pick with the item at that place, whose gap the pool's last item fills."""
    last = len(pool) - 1
    for i, place in enumerate(picks):
        picks[i] = pool[place]
        pool[place] = pool[last - i]


def one_by_one(n: int, size: int, shrink: int = 0, following: Integers | None = None) -> Integers:
    """Positions by the rule of 3.6, where a try depends on the fate of those before it.

    The limit falls by `shrink` after each. With `following`, each takes one more word into that.
    """
    found, done = np.empty(size, np.int64), 0
    following = found[:0] if following is None else following
    while done < size:
        words = stream.peek(min(3 * (size - done), 4 * BLOCK) + MOST_WORDS)
        rest = found[done:], following[done:]
        kept, used = _try_in_turn(words, n - shrink * done, shrink, *rest, steps=len(words))
        stream.skip(used)
        done += kept
    return found


@HotLoop
def _try_in_turn(
    words: Integers, limit: int, shrink: int, found: Integers, following: Integers
) -> tuple[int, int]:
    """Fill `found` while the words last; returns how many were kept, and the words used."""
    kept = used = 0
    bits = math.ceil(math.log2(limit))
    wanted, last_start, is_followed = len(found), len(words) - MOST_WORDS, len(following) > 0
    while kept < wanted and used <= last_start:
        if 2 * limit == 1 << bits:
            bits -= 1
        position = 0
        for _ in range(bits // 16 + 1):
            position = position << 16 | words[used] >> 16
            used += 1
        position &= (1 << bits) - 1
        if position < limit:
            found[kept] = position
            if is_followed:
                following[kept] = words[used]
                used += 1
            kept += 1
            limit -= shrink
    return kept, used
