"""What R computes on the way to its answer, kept for students who have no R."""

from gd.values.codec import Data
from gd.values.value import Value

MOST_ITEMS = 24  # of a step, over all the passes that reach it


class Step(Data):
    """An assignment, a condition, a result, or one column after a stage of a pipeline."""

    code: str
    name: str = ""  # of the variable or column
    looped: bool = False


class Workings(Data):
    """R's steps on a few small cases."""

    steps: list[Step] = []
    values: list[Value] = []  # each stands once, since most stages leave most columns alone
    # In the order first reached: a step, its value, and how many items its first pass gave.
    cases: dict[str, list[tuple[int, int, int]]] = {}
