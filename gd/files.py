"""Reading, writing and fingerprinting files."""

import hashlib
import json
import math
import os
from pathlib import Path
from typing import Any

from gd.errors import InputError

_PACKAGE = Path(__file__).parent
# A wheel carries data/ and r_reference/ inside the package; a checkout has them beside it.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
MOST_BYTES = 64 * 2**20


def encoding_of(content: bytes, name: object) -> str:
    """The encoding of a file's bytes."""
    from charset_normalizer import from_bytes

    # These settings turn guessing off, which reads Portuguese as cp1250, and UTF-8 that mentions
    # cp1252 as cp1252: the first of the three encodings that decodes is taken.
    match = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(f"{name} is not UTF-8 or Windows-1252 text; save it as UTF-8.")
    return "utf_8_sig" if match.bom and match.encoding == "utf_8" else match.encoding


def decode(content: bytes, name: object) -> str:
    """Turn a file's bytes into text, with its line ends as LF."""
    return content.decode(encoding_of(content, name)).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    """Read a user's text file."""
    if not path.is_file():
        raise InputError(f"There is no file {path}; check the path.")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is over the limit of {MOST_BYTES // 2**20} MB.")
    return decode(path.read_bytes(), path)


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    """Write a text file atomically, with its line ends as they are."""
    write_bytes(path, text.encode(encoding, errors="replace"))


def write_bytes(path: Path, content: bytes) -> None:
    """Write a file atomically: a reader, or a crash, finds the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}-{digest(path.name)[:8]}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def verbatim(path: Path) -> Path:
    """An absolute path in which Windows takes a name such as aux.py for a file, not a device."""
    return Path(rf"\\?\{path.absolute()}") if path.absolute().drive[1:] == ":" else path.absolute()


def refuse_to_overwrite(path: Path, mark: str) -> None:
    """Raise unless the path is free, empty, or a file of ours, which has `mark` near its start."""
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(4096)
        if start and mark.encode() not in start:
            raise InputError(
                f"{path} was not written by gd-parity; move it, or name another place."
            )


def digest(data: Any) -> str:
    """SHA-256 of plain data as canonical JSON, so that layout and key order do not count."""
    canonical = json.dumps(data, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()


def readable_json(data: Any, indent: str = "") -> str:
    """JSON with a line for each field, but with short objects and lists of numbers on one line."""
    flat = json.dumps(data, ensure_ascii=False, allow_nan=False)
    inner = indent + " "
    if isinstance(data, dict) and len(flat) > 100:
        lines = (
            f"{inner}{json.dumps(key, ensure_ascii=False)}: {readable_json(item, inner)}"
            for key, item in data.items()
        )
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(data, list | tuple) and len(flat) > 100 and isinstance(data[0], dict | list):
        return "[\n" + ",\n".join(inner + readable_json(i, inner) for i in data) + f"\n{indent}]"
    return flat
