"""A worker's own folder, and the limit on what it may keep there."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from gd.files import verbatim

MOST_BYTES = 256 * 2**20
MOST_FILES = 5000
MOST_DEPTH = 50
OVERFULL = f"it kept over {MOST_BYTES >> 20} MB or {MOST_FILES:,} files on disk"


def move_into(folder: str) -> None:
    """Make a folder this process's current, home and temporary one."""
    os.chdir(folder)
    tempfile.tempdir = folder
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), folder))


def is_overfull(folder: str, pid: int) -> bool:
    """Whether a worker keeps more than it may, or keeps it where it cannot be measured."""
    try:
        sizes = list(islice(_sizes(verbatim(Path(folder)), 0), MOST_FILES + 1))
    except OSError:
        return True
    return len(sizes) > MOST_FILES or sum(sizes) + sum(_nameless_sizes(pid)) > MOST_BYTES


def remove(folder: str) -> None:
    with suppress(RecursionError):
        shutil.rmtree(verbatim(Path(folder)), ignore_errors=True)


def _sizes(folder: Path, depth: int) -> Iterator[int]:
    if depth > MOST_DEPTH:
        raise OSError("nested too deep")
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            yield entry.stat(follow_symlinks=False).st_size
            if entry.is_dir(follow_symlinks=False):
                yield from _sizes(Path(entry), depth + 1)


def _nameless_sizes(pid: int) -> Iterator[int]:
    """Of the files that a process holds open after deleting them; only Linux shows these."""
    with suppress(OSError):
        for link in Path(f"/proc/{pid}/fd").iterdir():
            if not (file := link.stat()).st_nlink:
                yield file.st_size
