"""Run an .R, .Rmd or .qmd lesson in a copy of its folder."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gd.errors import InputError
from gd.files import read_text
from gd.live_r.session import RError, RSession
from gd.values.codec import Data, from_plain

COPIED_FILES, COPIED_BYTES = 2000, 512 * 2**20
CHUNK = re.compile(
    r"^([ \t>]*)(```+)[ \t]*\{[rR]([ ,].*)?\}[ \t]*\n((?:.*\n)*?)[ \t>]*\2[ \t]*$", re.M
)


class FoundFunction(Data):
    name: str
    symbol: str  # the name as R code
    source: str
    called: bool
    method: bool  # of one of the lesson's S3 generics
    calls: list[list[tuple[str, str]]]  # each parameter, and its value as R code


class Lesson(Data):
    functions: list[FoundFunction]
    libraries: list[str]
    globals: list[str]


def run_lesson(file: Path, seconds: float) -> Lesson:
    if file.suffix.lower() not in (".r", ".rmd", ".qmd"):
        raise InputError(f"{file} is not an .R, .Rmd or .qmd file.")
    text = read_text(file)
    with TemporaryDirectory(prefix="gd-parity-") as mirror, RSession() as r:
        folder = _copy_folder(file.resolve().parent, text, Path(mirror))
        try:
            found = r.ask("lesson", seconds, chunks=list(chunks(file, text)), folder=str(folder))
        except RError as error:
            raise InputError(f"{file} does not run to its end: {error}") from None
    return from_plain(found, Lesson)


def chunks(file: Path, text: str) -> Iterator[dict[str, Any]]:
    if file.suffix.lower() == ".r":
        yield {"code": text, "line": 1, "may_fail": False}
        return
    for found in CHUNK.finditer(text):
        code = re.sub(rf"^{re.escape(found[1])}", "", found[4], flags=re.M)
        options = "\n".join([found[3] or "", *re.findall(r"^#\|(.*)", code, re.M)])
        skipped = re.search(r"\beval\s*[=:]\s*(FALSE|F|false)\b", options)
        may_fail = bool(re.search(r"\berror\s*[=:]\s*(TRUE|T|true)\b", options))
        # Such a line only sets how the document is knitted, and knitr may not be installed.
        may_fail |= "opts_chunk" in code and "function" not in code
        if not skipped:
            yield {
                "code": code,
                "line": text.count("\n", 0, found.start(4)) + 1,
                "may_fail": may_fail,
            }


def _copy_folder(folder: Path, text: str, mirror: Path) -> Path:
    """The files that the lesson names, even above its folder, and then as much else as fits."""

    def place(path: Path) -> Path:
        return mirror.joinpath(*path.parts[1:])

    def files_in(path: Path) -> Iterator[Path]:
        for parent, inner, names in os.walk(path):
            inner[:] = [name for name in inner if name[0] != "." and Path(parent, name) != mirror]
            with suppress(OSError):
                place(Path(parent)).mkdir(parents=True, exist_ok=True)
            yield from (Path(parent, name) for name in names)

    strings = set(re.findall(r"""["']([^"'\n\0/][^"'\n\0]{0,200})["']""", text))
    named = [Path(os.path.normpath(folder / string)) for string in sorted(strings)]
    inside = map(files_in, (path for path in named if not folder.is_relative_to(path)))
    room = COPIED_BYTES
    for path in chain(named, islice(chain(*inside, files_in(folder)), COPIED_FILES)):
        with suppress(OSError):
            if path.is_file() and not place(path).exists() and path.stat().st_size <= room:
                room -= path.stat().st_size
                place(path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, place(path))
    place(folder).mkdir(parents=True, exist_ok=True)
    return place(folder)
