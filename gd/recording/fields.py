"""Tell the labels that name a result's parts from those that are data."""

from collections import Counter
from collections.abc import Iterable

from gd.suites.cases import Case


def fields(cases: Iterable[Case], spelled: set[str]) -> list[str]:
    """Labels that are `spelled` in the source or in every answer, unless their order varies."""
    graded = (case.expected.value for case in cases if case.role == "graded")
    answers = [
        {tuple(filter(None, side)) for side in answer.labels()} for answer in graded if answer
    ]
    found = [set().union(*rows) for rows in answers]
    orders = Counter(map(frozenset, set().union(*answers)))
    reordered = set().union(*(labels for labels, count in orders.items() if count > 1))
    return sorted(((set().union(*found) & spelled) | set.intersection(*found)) - reordered)
