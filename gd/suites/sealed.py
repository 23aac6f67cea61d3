"""The JSON files that users keep: each has a format number, and a seal that shows any edit."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from gd.errors import InputError
from gd.files import digest, read_text, readable_json, write_text
from gd.values.codec import Data, T, from_plain, to_plain

FORMAT = 2  # of suites, goldens and records
Stored = dict[str, Any]


def write_sealed(path: Path, content: Data) -> None:
    data = to_plain(content)
    write_text(path, readable_json(data | {"seal": digest(data)}) + "\n")


def read_sealed(path: Path, kind: type[T], migrate: Callable[[Stored], None], mend: str) -> T:
    """Read a sealed file. `migrate` sees it as stored, and brings it to today's format."""
    try:
        data = json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError):
        data = None
    if not isinstance(data, dict) or "format" not in data:
        raise InputError(f"{path} is damaged, or is not a file of this kind. {mend}")
    refuse_newer(path, data)
    if data.pop("seal", None) != digest(data):
        raise InputError(f"{path} was edited or damaged: it does not match its seal. {mend}")
    try:
        migrate(data)
        return from_plain(data, kind)
    except InputError:
        raise
    except (msgspec.ValidationError, LookupError, AttributeError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a file of this kind ({error}). {mend}") from None


def refuse_newer(path: Path, data: Stored) -> None:
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise InputError(f"{path} has format {data['format']}; upgrade gd-parity to read it.")
