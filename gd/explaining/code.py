"""The Python under judgement, as pieces of text that can be read and edited."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from gd.sandbox.notebooks import cells, without_magics

LONGEST_PIECE = 40_000  # characters; longer code is neither edited nor followed
DEEPEST = 80  # levels of a syntax tree


class Line(NamedTuple):
    where: str  # a file, or a notebook's cell, as `cells` names it
    number: int


class Piece(NamedTuple):
    """Whole statements of a file or cell, which first stood on its lines `first` to `last`."""

    where: str
    first: int
    last: int
    text: str

    @property
    def tree(self) -> ast.Module:
        return parsed(self.text) or ast.Module([], [])


@dataclass(frozen=True)
class Code:
    """A student's files, and the pieces of them that may be edited."""

    given: Mapping[str, str]  # file name: text, as handed in
    typed: Mapping[str, str]  # where: its text, as handed in
    sources: Mapping[str, str]  # the same lines, as plain Python
    pieces: tuple[Piece, ...]
    lines: Collection[Line] | None = None  # if known, all that the target depends on

    @classmethod
    def of(cls, files: Mapping[str, str], lines: Collection[Line] | None = None) -> "Code":
        """Each script and each notebook cell as a piece."""
        typed: dict[str, str] = {}
        for name, text in files.items():
            if name.lower().endswith((".py", ".ipynb")):
                with suppress(ValueError):  # a damaged notebook
                    typed |= {w: re.sub("\r\n?", "\n", code) for w, code in cells(name, text)}
        sources = {where: _as_python(code) for where, code in typed.items()}
        pieces = (Piece(where, 1, code.count("\n") + 1, code) for where, code in sources.items())
        return cls(files, typed, sources, tuple(p for p in pieces if _is_tame(p)), lines)

    def with_text(self, index: int, text: str) -> "Code":
        """The same code, with other text in one piece."""
        pieces = list(self.pieces)
        pieces[index] = pieces[index]._replace(text=text)
        return replace(self, pieces=tuple(pieces))

    def original(self, piece: Piece) -> list[str]:
        return self.sources[piece.where].split("\n")[piece.first - 1 : piece.last]

    def edited(self) -> Iterator[Piece]:
        return (piece for piece in self.pieces if piece.text.split("\n") != self.original(piece))

    @property
    def files(self) -> dict[str, str]:
        """The files with every edit made, ready to load."""
        changed: dict[str, list[str]] = {}
        for piece in sorted(self.edited(), reverse=True):
            lines = changed.setdefault(piece.where, self.sources[piece.where].split("\n"))
            lines[piece.first - 1 : piece.last] = [piece.text]
        files = dict(self.given)
        for where, lines in changed.items():
            (name, cell), source = file_and_cell(where), "\n".join(lines)
            files[name] = _with_cell(files[name], cell, source) if cell else source
        return files


def file_and_cell(where: str) -> tuple[str, int]:
    """The cell is 0 in a script."""
    found = re.fullmatch(r"(.*\.ipynb)\[(\d+)\]", where, re.IGNORECASE | re.DOTALL)
    return (found[1], int(found[2])) if found else (where, 0)


@lru_cache(maxsize=256)
def parsed(text: str) -> ast.Module | None:
    """The syntax tree, to be left unchanged; None for text that is invalid or too long."""
    if len(text) > LONGEST_PIECE:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _is_tame(piece: Piece) -> bool:
    """Whether it has statements, none too deep to walk."""
    level: list[ast.AST] = [piece.tree]
    for _ in range(DEEPEST):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    return bool(piece.tree.body) and not level


def _as_python(typed: str) -> str:
    if not parsed(typed) and len(typed) <= LONGEST_PIECE:
        with suppress(SyntaxError, ValueError, RuntimeError):
            return without_magics(typed)
    return typed


def _with_cell(notebook: str, cell: int, source: str) -> str:
    data = json.loads(notebook)
    data["cells"][cell - 1]["source"] = source
    return json.dumps(data)
