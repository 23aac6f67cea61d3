"""Run an .R, .Rmd or .qmd lesson once, in a copy of its folder."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from gd.errors import InputError
from gd.files import read_text, write_text
from gd.live_r.session import RError, RSession
from gd.recording.scripts.flow import Step
from gd.values.codec import Data, from_plain
from gd.values.value import Value

COPIED_FILES, COPIED_BYTES = 2000, 512 * 2**20
SUFFIXES = (".r", ".rmd", ".qmd")


class FoundCall(Data):
    args: list[tuple[str, str]]  # each parameter, and its value as R code
    returned: Value


class FoundFunction(Data):
    name: str
    symbol: str  # the name as R code
    code: str  # that defines it
    called: bool
    direct: bool  # the lesson itself calls it, and not only its other functions
    method: bool  # of one of the lesson's S3 generics
    calls: list[FoundCall]
    files: list[str]  # that it reads by itself


class Lesson(Data):
    steps: list[Step]
    shown: list[str]  # variables that it prints or draws
    unfit: dict[str, str]  # for each variable, why its last value is no result, if it is none
    heights: dict[str, int]  # of each variable: its rows, or its items
    files: dict[str, str]  # the text files read: their paths, by base name
    absent: list[str]  # packages
    functions: list[FoundFunction]
    libraries: list[str]
    globals: list[str]  # R code for the variables that the functions use


def lesson_text(file: Path) -> str:
    if file.suffix.lower() not in SUFFIXES:
        raise InputError(f"{file} is not an .R, .Rmd or .qmd file.")
    return read_text(file)


def run_lesson(r: RSession, file: Path, seconds: float) -> Lesson:
    """Run a lesson past any statement that fails or takes over `seconds`; then `r` goes offline."""
    text, mirror = lesson_text(file), r.folder / "lesson"
    folder = _copy_folder(file.resolve().parent, text, mirror)
    for source in (path for path in mirror.rglob("*") if path.suffix.lower() in SUFFIXES):
        with suppress(InputError):  # R reads what the lesson includes as UTF-8
            write_text(source, read_text(source))
    job = {"text": text, "knitted": file.suffix.lower() != ".r", "seconds": seconds}
    try:
        found = r.ask("lesson", 20 * seconds + 60, folder=str(folder), root=str(mirror), **job)
    except RError as error:
        raise InputError(f"{file} does not run: {error}") from None
    r.go_offline()
    return from_plain(found, Lesson)


def _copy_folder(folder: Path, text: str, mirror: Path) -> Path:
    """Copy the files that the lesson names, even above its folder, then as much else as fits."""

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
    # A path may start at the project's root, as with here::here.
    if project := next((p for p in folder.parents[:3] if any(p.glob("*.Rproj"))), None):
        named += [project / string for string in sorted(strings) if (project / string).is_file()]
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
