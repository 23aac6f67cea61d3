"""A student's file as a list of top-level statements, each with its true place."""

import ast
import linecache
from collections.abc import Iterator
from typing import NamedTuple

from gd.sandbox.notebooks import cells, defined_names, parse
from gd.sandbox.protocol import Problem
from gd.sandbox.versions import python_for

UNREADABLE = (SyntaxError, ValueError, RuntimeError, MemoryError)


class Statement(NamedTuple):
    cell: str  # the file's name, then for a notebook the cell's number: "work.ipynb[3]"
    node: ast.stmt  # its line numbers count from the cell's first line, as typed

    @property
    def where(self) -> str:
        return f"{self.cell}:{self.node.lineno}"


def statements(name: str, text: str, *, main: bool = True) -> list[Statement | Problem]:
    """A file's statements in order, with a Problem in place of each cell that does not parse.

    `import a, b` is two statements. In a `main` file, the body of `if __name__ == "__main__"` is
    at the top level. Each cell's lines are registered, so that errors and traces can quote them.
    """
    try:
        listed = list(cells(name, text))
    except ValueError as error:
        return [Problem(name, str(error), ["*"])]
    found: list[Statement | Problem] = []
    for cell, source in listed:
        lines = [f"{line}\n" for line in source.split("\n")]
        linecache.cache[cell] = (len(source), None, lines, cell)
        try:
            found += (Statement(cell, node) for node in separate(parse(source).body, main=main))
        except UNREADABLE as error:
            found.append(_unreadable(cell, source, error))
    return found


def separate(nodes: list[ast.stmt], *, main: bool = False) -> Iterator[ast.stmt]:
    """The smallest steps that can fail apart from each other."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
        elif main and isinstance(node, ast.If) and _is_main_guard(node.test):
            yield from separate(node.body)
        else:
            yield node


def bound_names(node: ast.AST) -> Iterator[str]:
    """The top-level names that a statement binds; "*" for all of a module's."""
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            yield name
        case ast.alias(name=name, asname=asname):
            yield asname or name.partition(".")[0]
        case ast.Name(id=name, ctx=ast.Store()):
            yield name
        case ast.comprehension():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from bound_names(child)


def is_own(filename: str) -> bool:
    """Whether code is the student's, which alone is registered with no time stamp."""
    entry = linecache.cache.get(filename, ())
    return len(entry) == 4 and entry[1] is None and not filename.startswith("<")


def _is_main_guard(test: ast.expr) -> bool:
    return ast.unparse(test) in ("__name__ == '__main__'", "'__main__' == __name__")


def _unreadable(cell: str, source: str, error: Exception) -> Problem:
    line = getattr(error, "lineno", None) or 1
    text = linecache.getline(cell, line).strip()
    message = f"{type(error).__name__}: {getattr(error, 'msg', error)}: {text}"
    return Problem(f"{cell}:{line}", message[:300], defined_names(source), python_for(error, text))
