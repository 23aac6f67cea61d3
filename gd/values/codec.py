"""Typed data to JSON and back."""

from typing import Any, TypeVar

import msgspec

from gd.values.value import Value

T = TypeVar("T")


class Data(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Plain data that is checked on the way in."""


def to_plain(data: Any) -> Any:
    return msgspec.to_builtins(data, enc_hook=Value.to_json)


def from_plain(data: Any, kind: type[T]) -> T:
    return msgspec.convert(
        data, kind, str_keys=True, dec_hook=lambda _, item: Value.from_json(item)
    )
