"""The cells of a script or a notebook, and the Python in them."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress

# Cell magics whose body is Python.
PYTHON_CELLS = ("time", "timeit", "capture", "prun", "python", "python3")
CELL_MAGIC = re.compile(r"\s*%%(\w+).*")
WRITES_MODULE = re.compile(r"\s*%%(?:write)?file +(\w+\.py) *\n")
TIMED = re.compile(r"^([ \t]*(?:[\w, ]+=[ \t]*)?)%time[ \t]+", re.M)
# On Python 3.12 and later, the IPython of Colab reads `a = !ls` only as its equal, `a = %sx ls`.
CAPTURED = re.compile(r"^([\w, \t]+=[ \t]*)!", re.M)
BARE_PIP = re.compile(r"^([ \t]*)(?=(?:pip3?|conda) install )", re.M)  # IPython supplies the %
DEFINED = re.compile(
    r"^[ \t]*(?:def[ \t]+(\w+)|(\w+)[ \t]*(?:=|<-)[ \t]*(?:lambda|function))", re.M
)


def cells(name: str, text: str) -> Iterator[tuple[str, str]]:
    """(where, source as typed) for each cell of Python; a script is one cell.

    Raises ValueError for a damaged notebook.
    """
    if not _is_notebook(name):
        yield name, text
        return
    for number, source in enumerate(_code_cells(text), 1):
        magic = CELL_MAGIC.match(source)
        if source and (not magic or magic[1] in PYTHON_CELLS or WRITES_MODULE.match(source)):
            yield f"{name}[{number}]", source


def parse(source: str) -> ast.Module:
    """The syntax tree of a cell, which may use IPython's additions."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source)
        except SyntaxError:
            return ast.parse(without_magics(source))


def without_magics(source: str) -> str:
    """A cell as IPython turns it into Python, but with every line where it was."""
    from IPython.core.inputtransformer2 import TransformerManager

    class LineKeeper(TransformerManager):
        def do_one_token_transform(self, lines: list[str]) -> tuple[bool, list[str]]:
            changed, new = super().do_one_token_transform(lines)  # type: ignore[no-untyped-call]
            if joined := len(lines) - len(new):
                after = next(i for i, line in enumerate(new) if line != lines[i]) + 1
                new[after:after] = ["\n"] * joined
            return changed, new

    while magic := CELL_MAGIC.match(source):
        source = "\n" * magic[0].count("\n") + source[magic.end() :]
    source = BARE_PIP.sub(r"\1%", CAPTURED.sub(r"\1%sx ", TIMED.sub(r"\1", source)))
    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")  # which IPython drops
    return "\n" * blank_lines + LineKeeper().transform_cell(source)  # type: ignore[no-untyped-call]


def defined_names(source: str) -> list[str]:
    """The functions that source seems to define, even if it does not parse."""
    return [a or b for a, b in DEFINED.findall(source)]


def written_files(name: str, text: str) -> Iterator[tuple[str, str]]:
    """The modules that a notebook saves with %%writefile, to import them afterwards."""
    with suppress(ValueError):
        for _, source in cells(name, text) if _is_notebook(name) else ():
            if found := WRITES_MODULE.match(source):
                yield found[1], source[found.end() :]


def _is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def _code_cells(text: str) -> list[str]:
    """Other cells are empty, so that all keep their numbers."""
    try:
        notebook = json.loads(text)
        if "cells" not in notebook:  # an older format; nbformat is too slow to load for nothing
            import nbformat

            notebook = nbformat.reads(text, as_version=4)  # type: ignore[no-untyped-call]
        listed = notebook["cells"]
        sources = ("".join(c["source"]) if c["cell_type"] == "code" else "" for c in listed)
        return [source.replace("\r\n", "\n") for source in sources]
    except Exception:  # nbformat has no one error for damage
        raise ValueError("the notebook is damaged; open it in Jupyter and save it again") from None
