"""Tell when the grader's set-up, and not the student's code, is why something fails.

A lack is written as a requirement: "sympy", "pandas==2.2.3" or "python>=3.12".
"""

import builtins
import sys
from difflib import get_close_matches
from importlib.util import find_spec
from typing import Any

import pandas as pd

from gd.sandbox.stand_ins import MENTION, stand_in
from gd.sandbox.versions import as_in_colab, differs_from_colab, version_for
from gd.values.value import Value

STUDENTS = "__student__"  # among the globals of a student's module
OFTEN_MISSPELT = ("numpy", "pandas", "math", "scipy", "matplotlib", "statistics", "statsmodels")


class Lacks:
    def __init__(self) -> None:
        self.met = ""  # the last lack that the code ran into, even with no error to show for it
        self.unbound: dict[str, str] = {}  # names that a lack left undefined; "*" for any
        self._real_import = builtins.__import__

    def watch(self) -> None:
        """From now on, give the student's code stand-ins, and notice what it lacks."""
        self._real_import, builtins.__import__ = builtins.__import__, self._import
        if differs_from_colab("pandas"):
            # `table["a"][0] = 1` now does nothing. Its warning is made even if it is filtered out.
            pd.errors.ChainedAssignmentError.__init__ = self._chained  # type: ignore[attr-defined]

    def behind(self, error: BaseException, text: str) -> str:
        """The lack that caused an error, if one did. `text` is the error's."""
        if isinstance(error, NameError):
            return self.unbound.get(error.name or "") or self.unbound.get("*", "")
        if isinstance(error, ImportError):
            # pandas words its own error around that for a library which it needs.
            return _absent(error) or _absent(error.__context__)
        return _mentioned(text) or version_for(error, text)

    def within(self, result: Value | None) -> str:
        """The library whose stand-in is part of a result, if any."""
        odd = (part for part in result.vectors() if part.type == "other") if result else ()
        return _mentioned(" ".join(part.items[0] for part in odd))

    def _chained(self, *_: object) -> None:
        changed = sys._getframe(1).f_locals.get("self")
        # `table[rows]["a"] = 1` changes a copy in every version, so that one is a mistake.
        if not isinstance(getattr(changed, "obj", changed), pd.DataFrame):
            self.met = as_in_colab("pandas")

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> Any:
        if level or STUDENTS not in (globals or ()):
            return self._real_import(name, globals, locals, fromlist, level)
        module = "google.colab" if name == "google" and "colab" in (fromlist or ()) else name
        try:
            return stand_in(module, absent=False) or self._real_import(
                name, globals, locals, fromlist
            )
        except ModuleNotFoundError as error:
            if other := stand_in(module, absent=True):
                return other
            self.met = _absent(error) or self.met
            raise


def _mentioned(text: str) -> str:
    found = MENTION.search(text)
    return found[1] if found else ""


def _absent(error: BaseException | None) -> str:
    """The library that an import did not find, unless the student misspelt its name."""
    if not isinstance(error, ModuleNotFoundError) or not error.name:
        return ""
    library = error.name.partition(".")[0]
    alike = get_close_matches(library.lower(), OFTEN_MISSPELT, cutoff=0.8)
    misspelt = library in ("np", "pd") or any(abs(len(library) - len(n)) < 2 for n in alike)
    return "" if misspelt or library in sys.modules or find_spec(library) else library


lacks = Lacks()  # a worker serves one submission
