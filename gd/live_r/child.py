"""The process that embeds R, and the only module that imports rpy2.

It must not load numpy: numpy's libstdc++ can be too old for R.
"""

import json
from array import array
from functools import cache
from pathlib import Path
from typing import Any

from gd.live_r.confine import go_offline, keep_writes_in
from gd.processes import die_with_parent, serve
from gd.values.value import NA_REAL, Value

PACKAGES = ("methods", "stats", "graphics", "grDevices", "datasets")


class Bridge:
    def __init__(self) -> None:
        import rpy2.rinterface as r

        r.initr(interactive=False)
        self.r = r
        r.evalr(f"for (package in c{PACKAGES}) attachNamespace(package)")
        scope = r.baseenv["new.env"](parent=r.evalr("parent.env(globalenv())"))
        for file in sorted(Path(__file__).with_name("R").glob("*.R")):
            r.baseenv["sys.source"](str(file), envir=scope, **{"keep.source": False})
        self.decode, self.answer = scope["decode"], scope["answer"]

    def to_r(self, value: Value) -> Any:
        """Doubles cross as bytes and text as text; nothing is ever parsed as R code."""
        r, items = self.r, value.items
        if value.type == "null":
            return r.NULL
        if value.type == "double":
            doubles = array("d", [NA_REAL if item is None else item for item in items])
            vector = r.FloatSexpVector.from_memoryview(memoryview(doubles))
        elif value.type in ("integer", "logical"):
            kind = r.IntSexpVector if value.type == "integer" else r.BoolSexpVector
            numbers = array("i", [-(2**31) if item is None else item for item in items])
            vector = kind.from_memoryview(memoryview(numbers))
        elif value.type in ("list", "frame"):
            vector = r.ListSexpVector([self.to_r(item) for item in items])
        else:
            vector = self.strings(items)
        if value.type not in ("date", "time", "factor", "frame") and not (
            value.dim or value.flavour == "symbol"
        ):
            if value.names is not None:
                vector.do_slot_assign("names", self.strings(value.names))
            return vector
        return self.decode(
            value.type,
            vector,
            self.strings(value.names),
            r.IntSexpVector(value.dim) if value.dim else r.NULL,
            r.ListSexpVector(list(map(self.strings, value.dimnames))) if value.dimnames else r.NULL,
            self.strings(value.levels),
            value.flavour or r.NULL,
        )

    def strings(self, items: tuple[str | None, ...] | None) -> Any:
        if items is None:
            return self.r.NULL
        return self.r.StrSexpVector([self.r.NA_Character if s is None else s for s in items])


def main() -> None:
    die_with_parent()
    keep_writes_in(Path.cwd())
    connect = cache(Bridge)

    def answer(request: Any) -> str:
        if request["job"] == "go_offline":
            go_offline()
            return json.dumps({"result": None})
        try:
            bridge = connect()
        except Exception as error:  # rpy2 fails in many ways, even with a bare StopIteration
            return json.dumps({"problem": f"rpy2 could not start R ({error!r})"})
        return str(bridge.answer(request["job"], bridge.to_r(Value.from_json(request["args"])))[0])

    serve(answer)
