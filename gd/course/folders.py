"""The files in a class's folder or zip. Zips are read in place, never unpacked."""

import io
import os
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from gd.errors import InputError

CODE = (".py", ".ipynb")
CLUTTER = {"__MACOSX", "__pycache__", "venv", "site-packages", "node_modules"}
MOST_FILE_BYTES = 32 * 2**20
MOST_ZIP_BYTES = 2**30  # of code and inner zips, once expanded
MOST_FILES = 50_000
ZIP_DEPTH = 2  # a course site's zip, and a student's own inside it
# Each kind of compression raises errors of its own, and a Python may be built without some.
UNREADABLE = Exception
Opener = Callable[[], IO[bytes]]


def files_in(place: Path) -> dict[PurePosixPath, Opener]:
    if not place.exists():
        raise InputError(f"There is no folder or zip {place}; check the path.")
    if place.is_file() and not zipfile.is_zipfile(place):
        raise InputError(
            f"{place} is not a folder or a whole zip; for one file, use `gd-parity check`."
        )
    finder = _Finder()
    try:
        return dict(
            finder.in_folder(place) if place.is_dir() else finder.in_zip(place, PurePosixPath(), 1)
        )
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(f"{place} is damaged ({error}); download it again.") from None


def opener_of(file: Path) -> Opener:
    return lambda: file.open("rb")


def read_bytes(opener: Opener) -> bytes:
    with opener() as stream:
        content = stream.read(MOST_FILE_BYTES + 1)
    if len(content) > MOST_FILE_BYTES:
        raise ValueError(f"it is over the limit of {MOST_FILE_BYTES // 2**20} MB")
    return content


def _is_clutter(name: str) -> bool:
    return name in CLUTTER or name.startswith(".")


class _Finder:
    def __init__(self) -> None:
        self.files = self.expanded = 0

    def in_folder(self, place: Path) -> Iterator[tuple[PurePosixPath, Opener]]:
        for folder, inner, names in os.walk(place):
            inner[:] = [
                name
                for name in inner
                if not _is_clutter(name) and not _is_output(Path(folder, name))
            ]
            for file in (Path(folder, name) for name in names if not _is_clutter(name)):
                # A link could lead to any of the grader's files.
                if file.is_file() and file.resolve().is_relative_to(place.resolve()):
                    path = PurePosixPath(file.relative_to(place).as_posix())
                    yield from self._found(path, opener_of(file), 0)

    def in_zip(
        self, file: Path | IO[bytes], prefix: PurePosixPath, depth: int
    ) -> Iterator[tuple[PurePosixPath, Opener]]:
        # Names not marked as UTF-8 come from Windows, whose Brazilian edition writes cp850.
        archive = zipfile.ZipFile(file, metadata_encoding="cp850")
        seen: Counter[PurePosixPath] = Counter()
        for member in archive.infolist():
            parts = [p for p in re.split(r"[/\\]", member.filename) if p not in ("", ".", "..")]
            if not parts or member.is_dir() or any(map(_is_clutter, parts)):
                continue
            path = prefix.joinpath(*parts)
            seen[path] += 1
            if seen[path] > 1:
                path = path.with_stem(f"{path.stem} ({seen[path]})")
            self.expanded += member.file_size * (path.suffix.lower() in (*CODE, ".zip"))
            yield from self._found(path, partial(archive.open, member), depth)

    def _found(
        self, path: PurePosixPath, opener: Opener, depth: int
    ) -> Iterator[tuple[PurePosixPath, Opener]]:
        self.files += 1
        if self.files > MOST_FILES or (self.expanded > MOST_ZIP_BYTES and depth < ZIP_DEPTH):
            raise InputError(
                f"The class has over {MOST_FILES:,} files, or expands to over "
                f"{MOST_ZIP_BYTES // 2**30} GB of code (at {path}); grade it in parts."
            )
        if path.suffix.lower() != ".zip":
            yield path, opener
            return
        before = self.files, self.expanded
        try:
            if depth >= ZIP_DEPTH:
                raise ValueError("it is a zip inside too many zips")
            inside = list(self.in_zip(io.BytesIO(read_bytes(opener)), path, depth + 1))
            if self.expanded > MOST_ZIP_BYTES:
                raise ValueError("it expands past the limit")
        except UNREADABLE as error:  # one student's bad zip is that student's row
            self.files, self.expanded = before
            inside = [(path, partial(_refuse, str(error)))]
        yield from inside


def _refuse(reason: str) -> IO[bytes]:
    raise ValueError(reason)


def _is_output(folder: Path) -> bool:
    return (folder / "gradebook.csv").exists() and (folder / "feedback").is_dir()
