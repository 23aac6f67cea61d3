"""Recognise errors that the versions in Colab, where most students work, would not raise."""

import re
import sys
import traceback
from numbers import Integral
from types import FrameType

COLAB = {"pandas": "2.2.3", "numpy": "2.1.3", "matplotlib": "3.10.0"}
# By library: the first release that differs from Colab's, and what its errors then say.
CHANGES = {
    "pandas": (
        (3, 0),
        r"'DataFrame' object has no attribute '(applymap|swapaxes)'"
        r"|'Series' object has no attribute '(ravel|view|swapaxes)'"
        r"|module 'pandas' has no attribute 'value_counts'"
        r"|(fillna|replace)\(\) got an unexpected keyword argument '(method|downcast)'"
        r"|groupby\(\) got an unexpected keyword argument 'axis'"
        r"|unexpected keyword argument '(delim_whitespace|infer_datetime_format|date_parser)'"
        r"|Invalid frequency: \d*(M|Q|Y|A|AS|H|T|S|BM|SM)\b"
        r"|Invalid value '.*' for dtype '(int64|float64|bool|str)'"
        r"|invalid error value specified|include_groups=True is no longer allowed"
        r"|(assignment destination|output array|sort array) is read-only",
    ),
    "numpy": (
        (2, 4),
        r"module 'numpy' has no attribute '(trapz|in1d)'"
        r"|unexpected keyword argument '(interpolation|newshape)'"
        r"|only 0-dimensional arrays can be converted to Python scalars",
    ),
    "matplotlib": ((3, 11), r"module 'matplotlib.cm' has no attribute 'get_cmap'"),
}


def as_in_colab(library: str) -> str:
    """The requirement that installs Colab's version."""
    return f"{library}=={COLAB[library]}"


def differs_from_colab(library: str) -> bool:
    """Whether a library that has been imported behaves otherwise than Colab's."""
    version = getattr(sys.modules.get(library), "__version__", "0.0")
    return tuple(map(int, re.findall(r"\d+", version)[:2])) >= CHANGES[library][0]


def version_for(error: BaseException, text: str) -> str:
    """The version of a library that would not have raised this error, if one is known."""
    for library, (_, signs) in CHANGES.items():
        if differs_from_colab(library) and re.search(signs, text):
            return as_in_colab(library)
    if isinstance(error, KeyError | AttributeError) and differs_from_colab("pandas"):
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        if any(_reads_by_position(f) or _reads_grouping_column(f, text) for f in frames):
            return as_in_colab("pandas")
    return ""


def python_for(error: Exception, line: str) -> str:
    """The Python that can parse a line, if it is a newer one: 3.12 freed what f-strings hold."""
    in_f_string = "f-string" in str(error) and line.count("{") == line.count("}")
    nested = re.search(r"""[fF][rR]?(["']).*\{[^}]*(\1|\\)""", line)
    return "python>=3.12" if sys.version_info < (3, 12) and in_f_string and nested else ""


def _reads_by_position(frame: FrameType) -> bool:
    """pandas 2 takes `series[0]` for a position where the labels are not numbers."""
    if frame.f_code.co_qualname != "Series.__getitem__":
        return False
    series, key = frame.f_locals["self"], frame.f_locals["key"]
    keys = key if isinstance(key, list) else [key]
    within = all(isinstance(k, Integral) and -len(series) <= int(k) < len(series) for k in keys)
    labels = series.index.get_level_values(0)
    return within and getattr(labels, "categories", labels).dtype.kind not in "iuf"


def _reads_grouping_column(frame: FrameType, text: str) -> bool:
    """pandas 2 leaves the grouping columns in each table that `apply` passes on."""
    if frame.f_code.co_qualname != "GroupBy.apply":
        return False
    return any(repr(name) in text for name in frame.f_locals["self"].exclusions)
