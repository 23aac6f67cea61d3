"""Which files make up each student's submission."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePosixPath

from gd.course.folders import CODE, UNREADABLE, Opener, files_in, opener_of, read_bytes
from gd.errors import InputError
from gd.files import decode, digest
from gd.sandbox.notebooks import cells, defined_names
from gd.text import simplified


@dataclass
class Submission:
    name: str
    files: dict[str, Opener] = field(default_factory=dict)  # by file name, helpers included
    entries: list[str] = field(default_factory=list)

    def read(self) -> tuple[dict[str, str], str]:
        """The files' text, or else why it cannot be had."""
        try:
            return {
                name: decode(read_bytes(opener), name) for name, opener in self.files.items()
            }, ""
        except UNREADABLE as error:
            return {}, str(error)

    def defines(self) -> set[str]:
        return set(map(simplified, defined_names(self.code())))

    def code(self) -> str:
        with suppress(ValueError):
            return "\n".join(s for n, text in self.read()[0].items() for _, s in cells(n, text))
        return ""


def digest_of(files: dict[str, str]) -> str:
    """Of the text alone, so that a file can be renamed or saved in another encoding."""
    return digest(sorted(files.values()))


def single(file: Path) -> Submission:
    """One file, with the neighbours that it imports."""
    if not file.is_file():
        hint = "for a folder, use `gd-parity grade`" if file.is_dir() else "check the path"
        raise InputError(f"There is no file {file}; {hint}.")
    if file.suffix.lower() not in CODE:
        raise InputError(f"{file} is not a .py or .ipynb file; for a zip, use `gd-parity grade`.")
    near = (*file.parent.glob("*.py"), *islice(file.parent.glob("*/*.py"), 1000), file)
    neighbours = {path.relative_to(file.parent).as_posix(): opener_of(path) for path in near}
    return _with_helpers(file.name, [file.name], neighbours)


def gather(place: Path, functions: Collection[str]) -> tuple[list[Submission], list[str]]:
    """A class's submissions, and the files that were passed over."""
    files = files_in(place)
    folders: dict[PurePosixPath, dict[str, Opener]] = defaultdict(dict)
    for path, opener in sorted(files.items()):
        if path.suffix.lower() in (*CODE, ".zip"):
            folders[path.parent][path.name] = opener
    if not folders:
        raise InputError(f"{place} holds no .py or .ipynb file.")
    root = PurePosixPath(os.path.commonpath(list(files)) if len(files) > 1 else "")
    found: list[Submission] = []
    students: list[PurePosixPath] = []  # folders that are one student's
    wanted = set(map(simplified, functions))
    for folder, code in sorted(folders.items()):
        alone = {name: Submission(str(folder / name), {name: code[name]}, [name]) for name in code}
        if folder in (root, PurePosixPath()):
            found += alone.values()
            continue
        defines = {name: wanted & submission.defines() for name, submission in alone.items()}
        if not any(defines.values()):
            found += [] if any(map(folder.is_relative_to, students)) else alone.values()
            continue
        below = {
            str(inner.relative_to(folder) / name): opener
            for inner in folders
            if folder in inner.parents
            for name, opener in folders[inner].items()
        }
        found += (some := _in_student_folder(folder, code | below, defines))
        students += [folder] * (len(some) == 1)
    # A student's folder with no code in it still gets its row.
    owners = {_top(path, root) for path in files if path.parent != root}
    empty = owners - {_top(folder / "_", root) for folder in folders}
    found += [Submission(f"{folder}/") for folder in empty]
    ignored = [str(p) for p in files if p.parent == root and p.name not in folders.get(root, ())]
    return sorted(found, key=lambda submission: submission.name), sorted(ignored)


def _top(path: PurePosixPath, root: PurePosixPath) -> PurePosixPath:
    return root / path.relative_to(root).parts[0]


def _in_student_folder(
    folder: PurePosixPath, files: dict[str, Opener], defines: dict[str, set[str]]
) -> list[Submission]:
    """One submission; or, if a function is defined in two files, one for each file."""
    entries = [name for name in defines if defines[name]]
    if max(Counter(f for names in defines.values() for f in names).values()) == 1:
        name = str(folder / entries[0]) if len(entries) == 1 else f"{folder}/"
        return [_with_helpers(name, entries, files)]
    spare = {name: files[name] for name in defines if not defines[name]}
    found = [_with_helpers(str(folder / n), [n], spare | {n: files[n]}) for n in entries]
    unused = spare.keys() - {name for submission in found for name in submission.files}
    return found + [Submission(str(folder / name), {name: files[name]}, [name]) for name in unused]


def _with_helpers(name: str, entries: list[str], near: dict[str, Opener]) -> Submission:
    submission = Submission(name, {entry: near[entry] for entry in entries}, entries)
    while True:
        lines = re.findall(r"^\s*(?:from|import)\s.*", submission.code(), re.M)
        words = {"__init__", *re.findall(r"\w+", " ".join(lines))}
        modules = (file for file in near.keys() - submission.files.keys() if file.endswith(".py"))
        helpers = sorted(file for file in modules if words.issuperset(file[:-3].split("/")))
        if not helpers:
            return submission
        submission.files |= {helper: near[helper] for helper in helpers}
