"""Positions from 0, drawn with unequal chances `p`, which add up to 1."""

import numpy as np

from gd.r import indices
from gd.r.generator import Doubles, Integers, blocks, stream, to_uniform
from gd.r.hot import HotLoop

MOST_TO_SEARCH = 200  # with more likely items than this, R turns to the alias method


def with_replacement(p: Doubles, size: int) -> Integers:
    if np.count_nonzero(len(p) * p > 0.1) > MOST_TO_SEARCH:
        return _by_aliases(p, size)
    chances, order = _likeliest_first(p)
    edges = np.cumsum(chances)[:-1]
    # A table of equal cells spares the search for all uniforms but those in a cell with an edge.
    cells = 2 ** min(size.bit_length(), 12)
    ranks = np.searchsorted(edges, np.arange(cells + 1) / cells)
    table = np.where(ranks[:-1] == ranks[1:], order[ranks[:-1]], -1)
    found = np.empty(size, np.int64)
    for block in blocks(found):
        uniforms = stream.uniforms(len(block))
        block[:] = table[(uniforms * cells).astype(np.int64)]
        unsure = np.flatnonzero(block < 0)
        block[unsure] = order[np.searchsorted(edges, uniforms[unsure])]
    return found


def without_replacement(p: Doubles, size: int) -> Integers:
    found = np.empty(size, np.int64)
    _draw_and_remove(*_likeliest_first(p), stream.uniforms(size), found, steps=size * len(p))
    return found


@HotLoop
def _draw_and_remove(chances: Doubles, order: Integers, uniforms: Doubles, found: Integers) -> None:
    remaining = 1.0
    for i, uniform in enumerate(uniforms):
        target = remaining * uniform
        place, mass = i, chances[i]
        while mass < target and place < len(chances) - 1:
            place += 1
            mass += chances[place]
        found[i] = order[place]
        remaining -= chances[place]
        for j in range(place, i, -1):  # those still in the draw start at i + 1
            chances[j], order[j] = chances[j - 1], order[j - 1]


def _likeliest_first(p: Doubles) -> tuple[Doubles, Integers]:
    order = np.arange(len(p))
    _heapsort(p, order, steps=len(p) * len(p).bit_length())
    return p[order], order


@HotLoop
def _heapsort(p: Doubles, order: Integers) -> None:
    """Williams's heapsort, largest first. No other sort leaves equal chances in R's order."""
    end = len(order)
    unheaped = end // 2
    while end > 1:
        if unheaped:
            unheaped -= 1
        else:
            end -= 1
            order[0], order[end] = order[end], order[0]
        parent, item = unheaped, order[unheaped]
        while 2 * parent + 1 < end:
            child = 2 * parent + 1
            if child + 1 < end and p[order[child + 1]] < p[order[child]]:
                child += 1
            if p[item] <= p[order[child]]:
                break
            order[parent] = order[child]
            parent = child
        order[parent] = item


def _by_aliases(p: Doubles, size: int) -> Integers:
    """Walker's method: draw a cell, then keep it or take its alias (as in Ripley, 1987)."""
    n = len(p)
    shares, aliases = p * n, np.arange(n)
    queue = np.concatenate([aliases[shares < 1], aliases[shares >= 1][::-1]])
    _level(shares, aliases, queue, int(np.count_nonzero(shares < 1)), steps=n)
    if stream.rounding:
        points = stream.uniforms(size) * n
        cells = points.astype(np.int64)
        return np.where(points < shares[cells] + cells, cells, aliases[cells])
    words = np.empty(size, np.int64)
    cells = indices.one_by_one(n, size, following=words)
    return np.where(to_uniform(words) < shares[cells], cells, aliases[cells])


@HotLoop
def _level(shares: Doubles, aliases: Integers, queue: Integers, first_full: int) -> None:
    """Top up each short cell from a full one, which may then be short in its turn."""
    for turn, short in enumerate(queue):
        if turn == first_full or first_full == len(queue):
            break
        aliases[short] = donor = queue[first_full]
        shares[donor] += shares[short] - 1
        if shares[donor] < 1:
            first_full += 1
