"""Notice when a translation hands its work to this package or to R."""

import builtins
import re
import sys
from collections.abc import Iterable
from typing import Any

PACKAGES = {"gd", "rpy2", "pyper", "pyRserve", "ryp"}
R_PROGRAM = re.compile(r"""(?:^|[\s/\\'"])(?:R|Rscript)(?:\.exe)?(?=$|[\s'"])""")


class Decoys:
    """Stand in for those packages. Importing one is harmless; calling into it is noted."""

    def __init__(self, functions: Iterable[str], own_modules: Iterable[str]) -> None:
        self.used = False
        watch, packages, real_import = self, PACKAGES - set(own_modules), builtins.__import__

        class StandIn:
            __all__ = tuple(functions)

            def __call__(self, *_: object, **__: object) -> Any:
                watch.used = True
                return self

            def __getattr__(self, name: str) -> Any:
                if name.startswith("__"):
                    raise AttributeError(name)
                return self

            def __iter__(self) -> Any:
                return iter((self(), self()))

            __getitem__ = __call__

        def guarded_import(name: str, *args: Any, **options: Any) -> Any:
            level = args[3] if len(args) > 3 else options.get("level")
            if name.partition(".")[0] in packages and not level:
                return StandIn()
            return real_import(name, *args, **options)

        for name in [name for name in sys.modules if name.partition(".")[0] == "gd"]:
            del sys.modules[name]
        sys.modules.update(dict.fromkeys(packages, StandIn()))  # type: ignore[arg-type]
        builtins.__import__ = guarded_import
        sys.addaudithook(self._audit)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event in ("subprocess.Popen", "os.system", "os.exec") and R_PROGRAM.search(
            str(args[:2])
        ):
            self.used = True
            raise PermissionError("a translation cannot run R")
