"""Typed data to JSON and back, and the sealed files that hold it."""

import json
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from gd.errors import InputError
from gd.files import read_text
from gd.parity.values import Value

T = TypeVar("T")


class Data(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Plain data that is checked on the way in."""


def to_plain(data: Any) -> Any:
    return msgspec.to_builtins(data, enc_hook=Value.to_json)


def from_plain(data: Any, kind: type[T]) -> T:
    return msgspec.convert(data, kind, dec_hook=lambda _, item: Value.from_json(item))


def read_versioned(path: Path, newest: int, mend: str) -> dict[str, Any]:
    """A JSON file of ours, if it is JSON and of a format that this release knows."""
    try:
        data = json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError):
        data = None
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise InputError(f"{path} is damaged, or is not a file of this kind. {mend}")
    if data["format"] > newest:
        raise InputError(f"{path} has format {data['format']}; upgrade gd-parity to read it.")
    return data
