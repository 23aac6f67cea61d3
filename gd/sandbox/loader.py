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
from typing import Any, NamedTuple, Self

from gd.files import verbatim
from gd.sandbox.lacks import STUDENTS, lacks
from gd.sandbox.limits import OutOfTime, cpu_limit
from gd.sandbox.notebooks import PYTHON_CELLS, parse
from gd.sandbox.protocol import Problem
from gd.sandbox.stand_ins import Inert
from gd.sandbox.statements import Statement, bound_names, is_own, separate, statements

STATEMENT_SECONDS = 3
IMPORT_SECONDS = 30
IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (*IMPORTS, ast.FunctionDef, ast.ClassDef)


class Ran(NamedTuple):
    shown: Any = None  # the value of a bare expression
    problem: Problem | None = None


class Script:
    """A module that is being filled. Once `cautious`, it runs definitions only."""

    def __init__(self, module: ModuleType, problems: list[Problem], cautious: bool) -> None:
        self.functions: dict[str, Any] = {}  # the last of each name, even if later overwritten
        self.namespace, self.problems, self._cautious = vars(module), problems, cautious
        self._defined: set[str] = set()
        self._future = 0  # compiler flags, which must outlast the statement that sets them
        self.namespace[STUDENTS] = True
        self.namespace.update(display=print, get_ipython=lambda: _Shell(self.namespace))

    def run(self, name: str, text: str) -> Self:
        """Run a whole file."""
        self.namespace["__file__"] = name
        for statement in statements(name, text, main=self.namespace["__name__"] == "__main__"):
            if isinstance(statement, Problem):
                self.lose(statement)
                continue
            if isinstance(statement.node, ast.FunctionDef):
                self._defined.add(statement.node.name)
            if not self._cautious or _is_definition(statement.node, self._defined):
                self.run_statement(statement)
        return self

    def run_statement(self, statement: Statement, seconds: float = STATEMENT_SECONDS) -> Ran:
        """Run one statement for at most `seconds` of CPU; a failure also goes in `problems`."""
        if isinstance(statement.node, ast.Try):
            self._import_ahead(statement.cell, statement.node)
        ran = self._attempt(statement, seconds)
        if ran.problem:
            self.lose(ran.problem)
        self.functions.update({n: v for n, v in self.namespace.items() if _is_function(v)})
        return ran

    def lose(self, problem: Problem) -> None:
        """Note a failure. If it is the grader's, no earlier value may pass for the lost one."""
        self.problems.append(problem)
        for name in problem.defines if problem.lacks else ():
            lacks.unbound[name] = problem.lacks
            self.namespace.pop(name, None)
            self.functions.pop(name, None)

    def _import_ahead(self, cell: str, block: ast.Try) -> None:
        """Try each import of a `try` block by itself, so that one absent library loses no other."""
        for node in separate(block.body):
            if isinstance(node, IMPORTS):
                problem = self._attempt(Statement(cell, node), IMPORT_SECONDS).problem
                if problem and problem.lacks:
                    lacks.unbound |= dict.fromkeys(bound_names(block), problem.lacks)

    def _attempt(self, statement: Statement, seconds: float) -> Ran:
        cell, node = statement
        lacks.met = ""
        try:
            if isinstance(node, ast.Expr):
                code = compile(ast.Expression(node.value), cell, "eval", self._future)
            else:
                code = compile(ast.Module([node], []), cell, "exec", self._future)
            self._future |= code.co_flags & __future__.annotations.compiler_flag
            with cpu_limit(max(seconds, IMPORT_SECONDS) if isinstance(node, IMPORTS) else seconds):
                return Ran(eval(code, self.namespace))
        except BaseException as error:
            self._cautious |= isinstance(error, OutOfTime | MemoryError)
            if isinstance(error, SystemExit) and not error.code:
                return Ran()
            message = explain(error)
            lack = lacks.behind(error, message)
            lost = list(bound_names(node)) if lack or isinstance(node, ast.FunctionDef) else []
            return Ran(problem=Problem(statement.where, message, lost, lack))


class _Shell(Inert):
    """What `get_ipython()` gives: commands and magics do nothing."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace

    def __iter__(self) -> Iterator[str]:  # type: ignore[override]
        return iter(())  # a command's lines

    def run_cell_magic(self, magic: str, _line: str, body: str) -> None:
        """Jupyter writes this call for a cell's magic when it exports a script."""
        if magic in PYTHON_CELLS:
            exec(compile(parse(body), f"%%{magic}", "exec"), self._namespace)


def _is_function(value: object) -> bool:
    return callable(value) and not isinstance(value, Inert)


def _is_definition(statement: ast.stmt, own: Collection[str]) -> bool:
    """Also an assignment, unless it calls the student's code or the system."""
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        calls = (ast.unparse(n.func) for n in ast.walk(statement) if isinstance(n, ast.Call))
        risky = {call.partition(".")[0] for call in calls} & {*own, "os", "sys", "ctypes"}
        return not risky or isinstance(statement.value, ast.Lambda)
    if isinstance(statement, ast.Try):
        return all(_is_definition(inner, own) for inner in statement.body)
    return isinstance(statement, DEFINITIONS)


def load_imports_gently(problems: list[Problem], cautious: bool) -> None:
    """From now on the student's own modules, in the current folder, load as scripts do."""
    folder = verbatim(Path.cwd())

    class Loader(SourceFileLoader):
        def exec_module(self, module: ModuleType) -> None:
            file = Path(self.path)
            Script(module, problems, cautious).run(
                file.relative_to(folder).as_posix(), file.read_text("utf-8")
            )

    def find(path: str) -> FileFinder:
        if not verbatim(Path(path)).is_relative_to(folder):
            raise ImportError
        return FileFinder(str(verbatim(Path(path))), (Loader, [".py"]))

    sys.path_hooks.insert(0, find)
    sys.path.insert(0, str(folder))
    lacks.watch()


def explain(error: BaseException, *, with_line: bool = False) -> str:
    """An error in a line, and optionally the line of the student's that led to it."""
    if isinstance(error, OutOfTime):
        return "it did not finish in time"
    text = traceback.format_exception_only(error)[0].strip().replace(str(Path.cwd()), ".")
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", text)[:300]
    frames = traceback.walk_tb(error.__traceback__) if with_line else ()
    places = [(frame.f_code.co_filename, line) for frame, line in frames]
    for file, line in (place for place in reversed(places) if is_own(place[0])):
        return f"{text} ({file}:{line}: {linecache.getline(file, line).strip()})"
    return text
