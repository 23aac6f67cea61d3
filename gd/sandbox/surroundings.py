"""What a student's script finds around it: the case's files by base name, and no real plots."""

import builtins
import io
import os
import re
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import unquote

import numpy as np
import pandas as pd

from gd.sandbox.protocol import DataFile
from gd.sandbox.stand_ins import Inert
from gd.text import simplified

TEXT_READERS = (pd, "read_csv"), (pd, "read_table"), (np, "loadtxt"), (np, "genfromtxt")
OTHER_READERS = ("read_excel", "read_parquet", "read_feather", "read_stata", "read_spss")
PLOTTING = ("matplotlib", "pylab", "seaborn")


class Files:
    """Serves the case's files, whatever folder or address the script names."""

    def __init__(self, files: list[DataFile]) -> None:
        self.opened = False  # whether one was, since this was last cleared
        self._files, self._read_csv = files, pd.read_csv
        for file in files:
            Path(file.name).write_bytes(file.content)
        for module, name in TEXT_READERS:
            setattr(module, name, self._redirected(getattr(module, name), guess=True))
        for name in OTHER_READERS:
            setattr(pd, name, self._as_table(getattr(pd, name)))
        builtins.open = io.open = self._redirected(builtins.open, guess=False)
        os.chdir = lambda path: None

    def mentioned(self, variable: str, code: str) -> DataFile | None:
        """The file that an assignment was meant to load, in some way that cannot work here."""
        texts = [text for _, text in re.findall(r"""(['"])(.*?)\1""", code)]
        for file in self._files:
            if simplified(variable) in map(simplified, file.names) or file in map(
                self._named, texts
            ):
                return file
        return self._files[0] if len(self._files) == 1 and ".read_" in code else None

    def table(self, file: DataFile) -> Any:
        decimal = "," if file.separator == ";" else "."
        options = {"sep": file.separator or ",", "decimal": decimal, "encoding": file.encoding}
        return self._read_csv(io.BytesIO(file.content), parse_dates=file.dates, **options)  # type: ignore[call-overload]

    def _named(self, place: str, part: object = "") -> DataFile | None:
        """The file of that base name, or with that name but for its suffix or a copy's "(1)"."""
        name = re.split(r"[/\\]", unquote(place).partition("?")[0])[-1]
        stem = simplified(re.sub(r" \(\d+\)$", "", PurePath(name).stem))
        stems = {simplified(PurePath(file.name).stem): file for file in self._files}
        exact = (file for file in self._files if file.name == name)
        return next(exact, None) or stems.get(stem + simplified(str(part))) or stems.get(stem)

    def _found(self, place: object, part: object = "", *, guess: bool) -> DataFile | None:
        """With `guess`, a place that is not there can only mean a lesson's one file."""
        text = os.fspath(place) if isinstance(place, str | os.PathLike) else None
        if not isinstance(text, str) and not isinstance(place, Inert):
            return None
        if text and os.path.exists(text) and all(text != file.name for file in self._files):  # noqa: PTH110
            return None
        file = self._named(text or "", part)
        if guess and not file and len(self._files) == 1:
            file = self._files[0]
        self.opened |= file is not None
        return file if guess or (file and str(text).endswith(file.name)) else None

    def _redirected(self, read: Callable[..., Any], *, guess: bool) -> Callable[..., Any]:
        @wraps(read)
        def redirected(*args: Any, **options: Any) -> Any:
            keyword = next((k for k in ("filepath_or_buffer", "fname", "file") if k in options), "")
            place, *rest = (options.pop(keyword), *args) if keyword else args
            file = self._found(place, guess=guess)
            return read(file.name if file else place, *rest, **options)

        return redirected

    def _as_table(self, read: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(read)
        def as_table(place: Any, sheet_name: Any = "", *args: Any, **options: Any) -> Any:
            if file := self._found(place, sheet_name, guess=True):
                return self.table(file)
            return read(place, *filter(None, [sheet_name]), *args, **options)

        return as_table


class Canvas(Inert):
    """Any part of a plotting library. Drawing takes most of a script's time, for no result."""

    __path__: list[str] = []

    def __iter__(self) -> Any:  # type: ignore[override]
        return iter(())

    def __format__(self, _: str) -> str:
        return ""

    def subplots(self, nrows: int = 1, ncols: int = 1, **_: Any) -> Any:
        axes = np.empty((nrows, ncols), object)
        axes.fill(self)
        return self, axes.squeeze()[()]

    def hist(self, x: Any = (), bins: Any = 10, range: Any = None, **options: Any) -> Any:
        """Scripts do use the counts."""
        try:
            return (*np.histogram(pd.Series(x).dropna(), bins, range, options.get("density")), self)
        except (TypeError, ValueError):
            return self, self, self

    def _same(self, *_: object) -> "Canvas":
        return self

    __sub__ = __mul__ = __radd__ = __rsub__ = __rmul__ = __neg__ = _same


def draw_nothing() -> None:
    """Put a canvas in place of each plotting library, and of pandas' plots."""
    canvas, real_import = Canvas(), builtins.__import__

    def import_canvas(name: str, *args: Any, **options: Any) -> Any:
        by_script = sys._getframe(1).f_globals.get("__name__") == "__main__"
        if by_script and name.partition(".")[0] in PLOTTING:
            return canvas
        return real_import(name, *args, **options)

    builtins.__import__ = import_canvas
    pd.plotting._core._get_plot_backend = lambda *_, **__: canvas  # type: ignore[attr-defined]
