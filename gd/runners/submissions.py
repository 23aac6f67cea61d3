"""Find the submissions in a file, a folder or a zip. Zips are read in place, never unpacked."""

import io
import os
import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from gd.errors import InputError
from gd.files import decode, digest
from gd.parity.align import simplified
from gd.runners.notebooks import cells, defined_names

CODE = (".py", ".ipynb")
CLUTTER = {"__MACOSX", "__pycache__", "venv", "site-packages", "node_modules"}
MOST_FILE_BYTES = 32 * 2**20
MOST_ZIP_BYTES = 2**30  # of code and inner zips, once expanded
MOST_FILES = 50_000
ZIP_DEPTH = 2  # a course site's zip, and a student's own inside it
UNREADABLE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)
Opener = Callable[[], IO[bytes]]
Files = dict[PurePosixPath, Opener]


@dataclass
class Submission:
    name: str
    files: dict[str, Opener] = field(default_factory=dict)  # by file name, helpers included
    entries: list[str] = field(default_factory=list)

    def read(self) -> tuple[dict[str, str], str]:
        """The files' text, or else why it cannot be had."""
        try:
            return {name: decode(_bytes(opener), name) for name, opener in self.files.items()}, ""
        except UNREADABLE as error:
            return {}, str(error)

    def digest(self) -> str:
        """Of the text alone, so that a file can be renamed or saved in another encoding."""
        return digest(sorted(self.read()[0].values()))

    def code(self) -> str:
        with suppress(ValueError):
            return "\n".join(s for n, text in self.read()[0].items() for _, s in cells(n, text))
        return ""


def single(file: Path) -> Submission:
    """One file, with the neighbours that it imports."""
    if not file.is_file():
        hint = "for a folder, use `gd-parity grade`" if file.is_dir() else "check the path"
        raise InputError(f"There is no file {file}; {hint}.")
    if file.suffix.lower() not in CODE:
        raise InputError(f"{file} is not a .py or .ipynb file; for a zip, use `gd-parity grade`.")
    neighbours = {path.name: _opener(path) for path in (*file.parent.glob("*.py"), file)}
    return _with_helpers(file.name, [file.name], neighbours)


def gather(place: Path, functions: Collection[str]) -> tuple[list[Submission], list[str]]:
    """A class's submissions, and the files that were passed over."""
    if not place.exists():
        raise InputError(f"There is no folder or zip {place}; check the path.")
    if place.is_file() and not zipfile.is_zipfile(place):
        raise InputError(
            f"{place} is not a folder or a whole zip; for one file, use `gd-parity check`."
        )
    finder = _Finder()
    try:
        files = dict(
            finder.in_folder(place) if place.is_dir() else finder.in_zip(place, PurePosixPath(), 1)
        )
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(f"{place} is damaged ({error}); download it again.") from None
    folders: dict[PurePosixPath, dict[str, Opener]] = defaultdict(dict)
    for path, opener in sorted(files.items()):
        if path.suffix.lower() in (*CODE, ".zip"):
            folders[path.parent][path.name] = opener
    if not folders:
        raise InputError(f"{place} holds no .py or .ipynb file.")
    root = PurePosixPath(os.path.commonpath(list(files)) if len(files) > 1 else "")
    found = [
        s
        for folder, code in folders.items()
        for s in _in(folder, code, functions, folder in (root, PurePosixPath()))
    ]
    # A student's folder with no code in it still gets its row.
    owners = {_top(path, root) for path in files if path.parent != root}
    empty = owners - {_top(folder / "_", root) for folder in folders}
    found += [Submission(f"{folder}/") for folder in empty]
    ignored = [str(p) for p in files if p.parent == root and p.name not in folders.get(root, ())]
    return sorted(found, key=lambda submission: submission.name), sorted(ignored)


def _top(path: PurePosixPath, root: PurePosixPath) -> PurePosixPath:
    return root / path.relative_to(root).parts[0]


def _in(
    folder: PurePosixPath, files: dict[str, Opener], functions: Collection[str], shared: bool
) -> list[Submission]:
    """A folder is one student's work, unless it is the class's or defines a function twice."""
    alone = [Submission(str(folder / name), {name: files[name]}, [name]) for name in files]
    if shared or len(files) == 1:
        return alone
    wanted = set(map(simplified, functions))
    defines = {s.entries[0]: wanted & set(map(simplified, defined_names(s.code()))) for s in alone}
    entries = [name for name in files if defines[name]]
    if entries and max(Counter(f for names in defines.values() for f in names).values()) == 1:
        name = str(folder / entries[0]) if len(entries) == 1 else f"{folder}/"
        return [_with_helpers(name, entries, files)]
    spare = {name: opener for name, opener in files.items() if not defines[name]}
    found = [_with_helpers(str(folder / n), [n], spare | {n: files[n]}) for n in entries]
    helpers = {name for submission in found for name in submission.files}
    return found + [submission for submission in alone if submission.entries[0] not in helpers]


def _with_helpers(name: str, entries: list[str], near: dict[str, Opener]) -> Submission:
    submission = Submission(name, {entry: near[entry] for entry in entries}, entries)
    while True:
        imported = re.findall(r"^\s*(?:from|import)\s+(\w+)", submission.code(), re.M)
        helpers = {f"{module}.py" for module in imported} & (near.keys() - submission.files.keys())
        if not helpers:
            return submission
        submission.files |= {helper: near[helper] for helper in sorted(helpers)}


def _opener(file: Path) -> Opener:
    return lambda: file.open("rb")


def _bytes(opener: Opener) -> bytes:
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
                    yield from self._found(path, _opener(file), 0)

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
        if self.files > MOST_FILES or (self.expanded > MOST_ZIP_BYTES and depth < 2):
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
            inside = list(self.in_zip(io.BytesIO(_bytes(opener)), path, depth + 1))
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
