"""A data frame in an .rds or .rda file, parsed by rdata, which runs none of the file's code."""

import bz2
import gzip
import io
import lzma
import re
import sys
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rdata.parser import DEFAULT_ALTREP_MAP, CharFlags, RObject, RObjectType, parse_data
from rdata.parser._parser import BYTECODE_SPECIAL_SET
from rdata.parser._xdr import ParserXDR

from gd.errors import InputError
from gd.files import encoding_of
from gd.r.numerals import format_number
from gd.regression.tables.totals import refuse_totals
from gd.regression.wording import choose

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_UNPACKED = 1_000_000_000
_PACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZ": bz2, b"\xfd7": lzma, b"(\xb5": zstd}
_MARKED = int(CharFlags.UTF8 | CharFlags.ASCII)
# Types that rdata lacks, each with one that is stored alike: raw bytes, a package's environment,
# base's namespace, and the unbound value. Functions, models and plots hold them.
_STAND_INS = {24: 9, 248: 249, 250: 253, 252: 253}


class _Parser(ParserXDR):
    """rdata's parser, made to pass over whatever a workspace holds beside its tables."""

    def parse_R_object(
        self, reference_list: Any = None, bytecode_rep_list: Any = None, info_int: int | None = None
    ) -> RObject:
        if info_int is not None and RObjectType(info_int) in BYTECODE_SPECIAL_SET:
            return super().parse_R_object(reference_list, bytecode_rep_list, info_int)
        with self.file.getbuffer() as content:
            at = self.file.tell() + 3
            content[at] = _STAND_INS.get(content[at], content[at])
        return super().parse_R_object(reference_list)  # bytecode in here has its own repeats


def _deferred_text(state: RObject) -> tuple[Any, list[RObject]]:
    """Expand `as.character(numbers)`, which R saves as the numbers; rdata would spell out NA."""
    info = replace(state.info, type=RObjectType.STR, attributes=False, tag=False, gp=_MARKED)
    text = (None if np.isnan(x) else format_number(x).encode() for x in _values(state.value[0]))
    return info, [RObject(info, item, None) for item in text]


_ALTREP = {**DEFAULT_ALTREP_MAP, b"deferred_string": _deferred_text}
_ALTREP[b"wrap_list"] = _ALTREP[b"wrap_real"]


def read_r_data(path: Path, name: str | None) -> pd.DataFrame:
    """The data frame of this name, or else the only one. `attrs` has its factors' contrasts."""
    content = path.read_bytes()
    try:
        objects = _objects(content)
        frames = [key for key, item in objects.items() if "data.frame" in _attribute(item, "class")]
        if not frames:
            raise InputError("it holds no data frame. In R, save one with saveRDS().")
        return _frame(objects[choose(name, frames, frames, "data frame")])
    except InputError:
        raise
    except Exception as error:  # rdata has no error class of its own
        raise InputError(
            f"it is not R data that can be read here ({type(error).__name__}). "
            "In R, save the data frame alone, with saveRDS()."
        ) from None


def _objects(content: bytes) -> dict[str, RObject]:
    """The objects of a workspace by name, or the one object of an .rds."""
    if packer := _PACKERS.get(content[:2]):
        content = packer.open(io.BytesIO(content)).read(MAX_UNPACKED)
    if len(content) == MAX_UNPACKED:
        raise InputError(f"it unpacks to over {MAX_UNPACKED // 10**6:,} MB. Save fewer columns.")
    with warnings.catch_warnings(action="ignore"):
        if start := re.match(rb"(RDX\d\n)?X\n", content):
            body = memoryview(content)[start.end() :]
            parsed = _Parser(body, expand_altrep=True, altrep_constructor_dict=_ALTREP).parse_all()
        else:
            parsed = parse_data(content, altrep_constructor_dict=_ALTREP)
    return _tagged(parsed.object) if content.startswith(b"RD") else {"": parsed.object}


def _tagged(pairs: RObject | None) -> dict[str, RObject]:
    """The items of a pairlist, by tag."""
    items = {}
    while pairs and pairs.tag:
        symbol = pairs.tag.referenced_object or pairs.tag
        items[_strings([symbol.value])[0]], pairs = pairs.value
    return items


def _attribute(item: RObject, name: str) -> list[Any]:
    found = _tagged(item.attributes).get(name)
    return [] if found is None else list(_values(found))


def _strings(items: list[RObject]) -> Any:
    """R's strings. Those that R has not marked as UTF-8 or ASCII share one encoding."""
    unmarked = {item.value for item in items if item.value and not item.info.gp & _MARKED}
    encoding = "utf-8"
    with suppress(InputError):  # an unreadable byte is shown escaped, and costs nothing else
        encoding = encoding_of(b" ".join(unmarked), "it") if unmarked else encoding
    decoded = [
        None if x is None else x.decode(encoding if x in unmarked else "utf-8", "backslashreplace")
        for x in (item.value for item in items)
    ]
    return np.array(decoded, object)


def _values(vector: RObject) -> Any:
    """A vector's text, with None for NA, or its numbers, with NaN."""
    if vector.info.type is RObjectType.STR:
        return _strings(vector.value)
    return np.ma.filled(vector.value.astype(np.float64), np.nan)


def _frame(frame: RObject) -> pd.DataFrame:
    names = _attribute(frame, "names")
    table = pd.DataFrame(dict(enumerate(map(_column, frame.value))), copy=False)
    table.index = pd.RangeIndex(1, len(table) + 1, name="row")
    refuse_totals(table)
    table.columns = pd.Index(names)
    contrasts = {}
    for name, column in zip(names, frame.value, strict=True):
        if stored := _tagged(column.attributes).get("contrasts"):
            labels = _tagged(stored.attributes).get("dimnames")
            named = labels and labels.value[1].value and list(_values(labels.value[1]))
            contrasts[name] = tuple(table[name].cat.categories), list(_values(stored)), named
    table.attrs = {"contrasts": contrasts} if contrasts else {}
    return table


def _column(vector: RObject) -> Any:
    """A column as pandas holds it. One that is not a value a row is refused when it is used."""
    classes, kind = _attribute(vector, "class"), vector.info.type.name
    if kind not in ("LGL", "INT", "REAL", "STR") or np.prod(_attribute(vector, "dim")[1:]) != 1:
        return pd.Series([()])  # a cell that is no number or text
    values = _values(vector)
    if "factor" in classes:
        levels = ["NA" if level is None else level for level in _attribute(vector, "levels")]
        column = pd.Series(values).map(dict(enumerate(levels, 1)))
        return column.astype(pd.CategoricalDtype([*dict.fromkeys(levels)], "ordered" in classes))
    if "integer64" in classes:
        whole = values.view(np.int64)
        return pd.Series(np.where(whole == np.iinfo(np.int64).min, np.nan, whole))
    if "Date" in classes or "POSIXct" in classes:
        finite = np.where(np.isfinite(values), values, np.nan)
        microseconds = np.round(finite * (86_400e6 if "Date" in classes else 1e6))
        times = pd.Series(microseconds.astype("datetime64[us]"))
        return times if "Date" in classes else times.dt.tz_localize("UTC")
    return pd.Series(values, dtype="boolean" if kind == "LGL" else values.dtype)
