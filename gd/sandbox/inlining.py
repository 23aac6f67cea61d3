"""Open a function such as `main` out into top-level statements, so that each can fail by itself."""

import ast
from collections.abc import Collection, Iterator

from gd.sandbox.statements import bound_names, separate


def lone_call(node: ast.stmt) -> tuple[str, ast.Call] | None:
    """The name and the call, if a statement only calls a function, and perhaps keeps its value."""
    match node:
        case ast.Expr(ast.Call(ast.Name(name)) as call) | ast.Assign(
            _, ast.Call(ast.Name(name)) as call
        ):
            return name, call
    return None


def opened(
    node: ast.stmt, call: ast.Call, function: ast.FunctionDef, variables: Collection[str]
) -> list[ast.stmt]:
    """The statements that do what a call does; none if it is a helper's, or they would not.

    `variables` are the script's so far, which the function's own must not overwrite.
    """
    *body, last = function.body
    returned = last.value if isinstance(last, ast.Return) else None
    settings = _settings(call, function)
    if settings is None or function.decorator_list or _leaves_early(function):
        return []
    own = {*settings, *(name for inner in function.body for name in bound_names(inner))}
    if not (own - declared(function)).isdisjoint(variables):
        return []
    if isinstance(node, ast.Assign) and not isinstance(returned, ast.Dict):
        return []
    given = (_assignment([ast.Name(n, ast.Store())], v, function) for n, v in settings.items())
    if isinstance(node, ast.Assign) and returned:
        last = _assignment(node.targets, returned, last)
    inside = separate([*given, *body, last])
    return [inner for inner in inside if not isinstance(inner, ast.Return | ast.Global)]


def declared(function: ast.FunctionDef) -> set[str]:
    """The names that a function says are global."""
    return {name for n in ast.walk(function) if isinstance(n, ast.Global) for name in n.names}


def _settings(call: ast.Call, function: ast.FunctionDef) -> dict[str, ast.expr] | None:
    """Each parameter's value, if all are constants, such as a file's name. A helper gets data."""
    names = [parameter.arg for parameter in function.args.args]
    found = dict(zip(reversed(names), reversed(function.args.defaults), strict=False))
    found |= zip(names, call.args, strict=False)
    found |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    every = [n.arg for n in ast.walk(function.args) if isinstance(n, ast.arg)]
    fits = len(call.args) <= len(names) and sorted(found) == sorted(every)
    return found if fits and all(map(_is_constant, found.values())) else None


def _is_constant(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) or (isinstance(node, ast.Name) and node.id.isupper())


def _leaves_early(function: ast.FunctionDef) -> bool:
    """Whether it may not run to its last line, or calls itself."""
    return any(
        isinstance(n, ast.Return | ast.Yield | ast.Nonlocal)
        or getattr(n, "id", "") == function.name
        for n in _own_nodes(function)
        if n is not function.body[-1]
    )


def _own_nodes(function: ast.FunctionDef) -> Iterator[ast.AST]:
    """All that is in its body, but for what returns from a function inside it."""
    for statement in function.body:
        inner = isinstance(statement, ast.FunctionDef)
        yield from (n for n in ast.walk(statement) if not inner or isinstance(n, ast.Nonlocal))


def _assignment(targets: list[ast.expr], value: ast.expr, place: ast.stmt) -> ast.stmt:
    node = ast.copy_location(ast.Assign(targets, value), place)
    if isinstance(place, ast.FunctionDef):
        node.end_lineno = place.lineno
    return ast.fix_missing_locations(node)
