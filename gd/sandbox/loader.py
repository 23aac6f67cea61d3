"""Run a student's file a statement at a time, so that a failure loses only that statement."""

import __future__

import ast
import linecache
import re
import sys
import traceback
from collections.abc import Collection, Iterator
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from gd.sandbox.limits import OutOfTime, cpu_limit
from gd.sandbox.notebooks import cells, defined_names
from gd.sandbox.protocol import Problem

STATEMENT_SECONDS = 3
IMPORT_SECONDS = 30
IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (*IMPORTS, ast.FunctionDef, ast.ClassDef)


class Script:
    def __init__(self, module: ModuleType, problems: list[Problem], cautious: bool) -> None:
        self.functions: dict[str, Any] = {}  # the last of each name, even if later overwritten
        self.problems, self._module, self._cautious = problems, module, cautious
        self._defined: set[str] = set()
        self._future = 0  # compiler flags, which must outlast the statement that sets them

    def run(self, name: str, text: str) -> Self:
        vars(self._module).update(__file__=name, display=print)
        try:
            pieces = list(cells(name, text))
        except ValueError as error:
            self.problems.append(Problem(name, str(error), ["*"]))
            return self
        for where, source in pieces:
            self._run_piece(where, source)
        return self

    def _run_piece(self, where: str, source: str) -> None:
        # Registered so that errors and traces can quote the line.
        linecache.cache[where] = (len(source), None, source.splitlines(keepends=True), where)
        try:
            statements = ast.parse(source, where).body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line = getattr(error, "lineno", None) or 1
            text = linecache.getline(where, line).strip()
            message = f"{type(error).__name__}: {getattr(error, 'msg', error)}: {text}"
            self.problems.append(Problem(f"{where}:{line}", message[:300], defined_names(source)))
            return
        for statement in (
            _unguarded(statements) if self._module.__name__ == "__main__" else statements
        ):
            if isinstance(statement, ast.FunctionDef):
                self._defined.add(statement.name)
            if not self._cautious or _is_definition(statement, self._defined):
                self._run_statement(where, statement)

    def _run_statement(self, where: str, statement: ast.stmt) -> None:
        namespace = vars(self._module)
        try:
            code = compile(ast.Module([statement], []), where, "exec", self._future)
            self._future |= code.co_flags & __future__.annotations.compiler_flag
            with cpu_limit(IMPORT_SECONDS if isinstance(statement, IMPORTS) else STATEMENT_SECONDS):
                exec(code, namespace)
        except BaseException as error:
            self._cautious |= isinstance(error, OutOfTime | MemoryError)
            lost = [statement.name] if isinstance(statement, ast.FunctionDef) else []
            if not (isinstance(error, SystemExit) and not error.code):
                self.problems.append(Problem(f"{where}:{statement.lineno}", explain(error), lost))
        self.functions.update({n: v for n, v in namespace.items() if callable(v)})


def _unguarded(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """With the body of `if __name__ == "__main__"` brought to the top."""
    for statement in statements:
        guard = isinstance(statement, ast.If) and ast.unparse(statement.test)
        yield from statement.body if guard == "__name__ == '__main__'" else [statement]  # type: ignore[attr-defined]


def _is_definition(statement: ast.stmt, own: Collection[str]) -> bool:
    """Also an assignment, unless it calls the student's code or the system."""
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        calls = (ast.unparse(n.func) for n in ast.walk(statement) if isinstance(n, ast.Call))
        risky = {call.partition(".")[0] for call in calls} & {*own, "os", "sys", "ctypes"}
        return not risky or isinstance(statement.value, ast.Lambda)
    return isinstance(statement, DEFINITIONS)


def load_imports_gently(problems: list[Problem], cautious: bool) -> None:
    """From now on the student's own modules, in the current folder, load as scripts do."""
    folder = Path.cwd()

    class Loader(SourceFileLoader):
        def exec_module(self, module: ModuleType) -> None:
            file = Path(self.path)
            Script(module, problems, cautious).run(
                str(file.relative_to(folder)), file.read_text("utf-8")
            )

    def find(path: str) -> FileFinder:
        if not Path(path).is_relative_to(folder):
            raise ImportError
        return FileFinder(path, (Loader, [".py"]))

    sys.path_hooks.insert(0, find)
    sys.path.insert(0, str(folder))


def explain(error: BaseException, *, with_line: bool = False) -> str:
    if isinstance(error, OutOfTime):
        return "it did not finish in time"
    text = traceback.format_exception_only(error)[0].strip().replace(str(Path.cwd()), ".")
    text = re.sub(r" at 0x[0-9a-f]+", "", text)[:300]
    frames = traceback.extract_tb(error.__traceback__) if with_line else []
    own = [frame for frame in frames if is_own(frame.filename)]
    return f"{text} ({own[-1].filename}:{own[-1].lineno}: {own[-1].line})" if own else text


def is_own(filename: str) -> bool:
    """Whether code is the student's, which alone is registered with no time stamp."""
    entry = linecache.cache.get(filename, ())
    return len(entry) == 4 and entry[1] is None
