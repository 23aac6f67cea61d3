"""A worker's jobs for explaining: run a function with edits in it, or watch it."""

from collections.abc import Callable
from typing import Any

from gd.values.codec import Data

JOBS: dict[type[Data], Callable[[Any, Any], Data]] = {}
