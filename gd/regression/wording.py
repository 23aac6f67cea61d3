"""Users' text as formulas and messages show it."""

from collections.abc import Iterable

from gd.errors import InputError


def quote(text: str, mark: str = '"') -> str:
    """The text between marks, escaped as R does it."""
    escapes = {"\\": "\\\\", mark: "\\" + mark, "\n": "\\n", "\t": "\\t"}
    return mark + text.translate(str.maketrans(escapes)) + mark


def listing(items: Iterable[str], limit: int = 5) -> str:
    """The first items, and a count of the rest."""
    items = list(items)
    rest = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + rest


def choose(wanted: str | None, names: list[str], likely: list[str], kind: str) -> str:
    """The name that --sheet asks for, or else the only likely one."""
    if wanted is None and len(likely) == 1:
        return likely[0]
    if wanted is None or wanted not in names:
        problem = f"more than one {kind}" if wanted is None else f"no {kind} named {wanted}"
        raise InputError(f"it has {problem}. Choose with --sheet: {listing(names, limit=15)}.")
    return wanted
