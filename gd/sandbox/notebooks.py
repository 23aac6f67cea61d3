"""The Python in a script or a notebook, without IPython's additions."""

import ast
import json
import re
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import suppress

PYTHON_CELLS = ("time", "timeit", "capture", "prun", "writefile", "file", "python")
DEFINED = re.compile(
    r"^[ \t]*(?:def[ \t]+(\w+)|(\w+)[ \t]*(?:=|<-)[ \t]*(?:lambda|function))", re.M
)
TIMED = re.compile(r"^([ \t]*)%time[ \t]+", re.M)
MAGIC = re.compile(
    r"^([ \t]*)(?:(?:\w+[ \t]*=[ \t]*)?[%!]+[A-Za-z].*|\?*[\w.]+\?+|pip3? install .*)$", re.M
)


def cells(name: str, text: str) -> Iterator[tuple[str, str]]:
    """(where, source) for each piece that runs by itself; ValueError for a damaged notebook."""
    if not name.lower().endswith(".ipynb"):
        yield name, _without_magics(text)
        return
    for number, source in enumerate(_code_cells(text), 1):
        magic = re.match(r"\s*%%(\w+)", source)
        if source and (not magic or magic[1] in PYTHON_CELLS):
            yield f"{name}[{number}]", _without_magics(textwrap.dedent(source))


def _without_magics(source: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return MAGIC.sub(r"\1pass", TIMED.sub(r"\1", source))
    return source  # valid Python may start a line with % too


def defined_names(source: str) -> list[str]:
    """The functions that source seems to define, even if it does not parse."""
    return [a or b for a, b in DEFINED.findall(source)]


def written_files(name: str, text: str) -> Iterator[tuple[str, str]]:
    """The modules that a notebook saves with %%writefile, to import them afterwards."""
    with suppress(ValueError):
        for source in _code_cells(text) if name.lower().endswith(".ipynb") else ():
            if found := re.match(r"\s*%%(?:write)?file +(\w+\.py) *\n", source):
                yield found[1], source[found.end() :]


def _code_cells(text: str) -> list[str]:
    """Other cells are empty, so that all keep their numbers."""
    try:
        listed = json.loads(text)["cells"]
        return ["".join(c["source"]) if c["cell_type"] == "code" else "" for c in listed]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ValueError("the notebook is damaged; open it in Jupyter and save it again") from None
