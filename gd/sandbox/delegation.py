"""Notice when a translation hands its work to this package or to R."""

import builtins
import re
import sys
from collections.abc import Iterable
from typing import Any

from gd import r

PACKAGES = {"gd", "rpy2", "pyper", "pyRserve", "ryp"}
LENT = re.compile(r"gd\.(errors|r|r\.\w+)")  # gd.r and what it needs: using it is not delegating
R_PROGRAM = re.compile(r"""(?:^|[\s/\\'"])(?:R|Rscript)(?:\.exe)?(?=$|[\s'"])""")


class Decoys:
    """Stand in for those packages. Importing one is harmless; calling into it is noted.

    From then on, this process can import no more of gd than gd.r.
    """

    def __init__(self, functions: Iterable[str], own_modules: Iterable[str]) -> None:
        self.used = False
        self._packages = PACKAGES - set(own_modules)
        self._real_import = builtins.__import__
        for name in [name for name in sys.modules if name.partition(".")[0] == "gd"]:
            if not LENT.fullmatch(name):
                del sys.modules[name]
        for name in self._packages:
            stand_in: Any = _StandIn(self, [*functions, "check"] if name == "gd" else functions)
            if name == "gd":
                stand_in.r, stand_in.check = r, _check
            sys.modules[name] = stand_in
        self._modules = {name: sys.modules[name] for name in self._packages}
        builtins.__import__ = self._import
        sys.addaudithook(self._audit)

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> Any:
        package = name.partition(".")[0]
        if package in self._packages and not level and not LENT.fullmatch(name):
            return self._modules[package]
        return self._real_import(name, globals, locals, fromlist, level)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        starts_program = event in ("subprocess.Popen", "os.system", "os.exec")
        if starts_program and R_PROGRAM.search(str(args[:2])):
            self.used = True
            raise PermissionError("a translation cannot run R")


class _StandIn:
    """Any attribute of a package, and whatever calling it gives."""

    def __init__(self, decoys: Decoys, functions: Iterable[str]) -> None:
        self._decoys, self.__all__ = decoys, tuple(functions)

    def __call__(self, *_: object, **__: object) -> Any:
        self._decoys.used = True
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __iter__(self) -> Any:
        return iter((self(), self()))

    __getitem__ = __call__


def _check(*_: object, **__: object) -> None:
    """A notebook's checking cell has nothing to do while the notebook is judged."""
