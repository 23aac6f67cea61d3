"""Find the part of a program that a function depends on."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from gd.explaining.code import Code, Piece, file_and_cell, parsed
from gd.text import simplified

DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def around_function(code: Code, file: str, name: str) -> tuple[Code, str]:
    """The code cut down to a function's statement and those that it reads, and its name there."""
    statements = [pair for pair in _statements(code) if file_and_cell(pair[0].where)[0] == file]
    defined = [
        (at, bound)
        for at, (_, statement) in enumerate(statements)
        for bound in names_set(statement)
        if simplified(bound) == simplified(name)
    ]
    # A later `fi = fi(x, y)` hides the function from no one.
    functions = [pair for pair in defined if isinstance(statements[pair[0]][1], DEFINITIONS)]
    if not defined:
        return replace(code, pieces=()), name
    start, name = (functions or defined)[-1]
    reached, wanted = {start}, names_read(statements[start][1]) - {name}
    while fresh := {
        at for at, (_, s) in enumerate(statements) if at not in reached and names_set(s) & wanted
    }:
        reached |= fresh
        wanted = set().union(*(names_read(statements[at][1]) for at in fresh)) - {name}
    pieces = dict.fromkeys(statements[at][0] for at in sorted(reached))
    return replace(code, pieces=tuple(piece for piece in pieces if parsed(piece.text))), name


def names_set(statement: ast.stmt) -> set[str]:
    """The global names that a top-level statement binds or alters, imports aside."""
    if isinstance(statement, DEFINITIONS):
        return {statement.name}
    names = set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name):
                names.add(name)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                names.add(_root(node))
            case ast.Expr(ast.Call(ast.Attribute() as method)):  # such as `df.dropna(inplace=True)`
                names.add(_root(method))
    return names


def names_read(statement: ast.AST) -> set[str]:
    """The global names that a top-level statement reads."""
    nodes = list(ast.walk(statement))
    read = {node.id for node in nodes if isinstance(node, ast.Name)}
    if isinstance(statement, DEFINITIONS):
        read -= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    read -= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return read.union(*(node.names for node in nodes if isinstance(node, ast.Global)))


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _statements(code: Code) -> Iterator[tuple[Piece, ast.stmt]]:
    """Each top-level statement, with its lines as a piece."""
    for piece in code.pieces:
        lines = piece.text.split("\n")
        for statement in piece.tree.body:
            decorators = getattr(statement, "decorator_list", ())
            first = min(node.lineno for node in (statement, *decorators))
            last = statement.end_lineno or first
            yield Piece(piece.where, first, last, "\n".join(lines[first - 1 : last])), statement
