"""Vary the data and the numbers that a script types in."""

from collections.abc import Iterator
from random import Random

from gd.recording.replay import Replayer
from gd.suites.cases import Args


def is_data(replayer: Replayer, name: str) -> bool:
    """Whether a typed value is an input, and not a label or an option."""
    return replayer.given.inputs[name].type in ("double", "integer", "date", "frame")


class TypedInputs:
    def __init__(self, replayer: Replayer, random: Random) -> None:
        self.replayer, self.random = replayer, random

    def inside(self) -> Args:
        return {}

    def beyond(self) -> Iterator[tuple[str, Args]]:
        yield from ()
