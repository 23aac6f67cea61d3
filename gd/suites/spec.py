"""What suite.toml can say."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec

from gd.errors import InputError
from gd.files import read_text
from gd.suites.sealed import FORMAT, refuse_newer
from gd.values.codec import Data

Amount = Annotated[float, msgspec.Meta(ge=0, le=1e6)]


class Mistake(Data):
    """A known way to go wrong, as edits to the R source and a hint in each language."""

    edits: list[tuple[str, str]]
    en: str
    pt: str = ""
    common: bool = False  # also tried together with each other common one


class TargetSpec(Data):
    """What can be said of a function and of a script's result alike."""

    aliases: dict[str, list[str]] = {}  # for a parameter, or a part of the result
    graded: bool = True
    required: bool = True  # if not, a translation that lacks it is not at fault
    points: Amount = 1
    equivalent: dict[str, str] = {}  # mutant: why no case can expose it
    python: str = ""  # its name in Python, if not R's; for `verify`, also "module:name"
    skip: str = ""  # why `verify` leaves it out
    accept: dict[str, str] = {}  # a case's name, or a condition on the inputs: why it may differ
    tolerance: Amount = 0  # a share of each number, where `verify` may allow more than rounding


class FunctionSpec(TargetSpec):
    cases: dict[str, str] = {}  # name: R call
    edges: dict[str, str] = {}  # as cases, but students are not held to them
    domain: dict[str, str] = {}  # parameter: the kind of input that it takes
    exact: bool = False
    trace: str = ""


class ResultSpec(TargetSpec):
    r: str = ""  # its variable in the script, if the result has another name
    shown: bool = (
        False  # the lesson prints it: though not required, it is held to R's if it is there
    )


class InputSpec(Data):
    kind: Literal["file", "table", "typed", "drawn"]
    r: str = ""  # the variable that is typed in or drawn
    assignment: int = 1  # which of the statements that assign it
    python: str = ""  # another name that students may give it
    domain: dict[str, str] = {}  # of a typed input, or of a table's columns


class Spec(Data):
    source: str = ""
    functions: dict[str, FunctionSpec] = {}
    script: str = ""
    inputs: dict[str, InputSpec] = {}
    results: dict[str, ResultSpec] = {}
    format: int = FORMAT
    title: str = ""
    data: list[str] = []
    module: str = ""
    seconds: Annotated[float, msgspec.Meta(gt=0, le=86400)] = 55
    effort: Annotated[float, msgspec.Meta(gt=0, le=100)] = 1  # of `record`, as a multiple
    most_cases: Annotated[int, msgspec.Meta(ge=1, le=5000)] = 200  # usual ones, for a function
    seed: int = 0  # of the hidden cases
    feedback: Literal["fix", "line"] = "fix"  # whether students are shown the tested change
    fragile: Annotated[float, msgspec.Meta(ge=0, le=1)] = 1  # the share of its points that it earns
    aliases: dict[str, list[str]] = {}
    mistakes: dict[str, Mistake] = {}
    set_aside: dict[str, str] = {}  # what the lesson has that cannot be checked, and why

    def target(self, name: str) -> TargetSpec:
        return self.functions[name] if name in self.functions else self.results[name]

    def variable(self, result: str) -> str:
        """A result's name in the R script."""
        return self.results[result].r or result


def read_spec(file: Path) -> Spec:
    """Read and check a suite.toml."""
    try:
        data = tomllib.loads(text := read_text(file))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{file} is not valid TOML: {error}.{_line_of(error, text)}") from None
    refuse_newer(file, data)
    if slip := next(_slips(data, Spec, ()), None):
        raise InputError(f"{file}: {slip}")
    spec = msgspec.convert(data, Spec)
    if not spec.functions and not spec.results:
        raise InputError(f"{file} has no target; add [functions.NAME.cases] or [results.NAME].")
    if spec.results and not spec.script:
        raise InputError(f'{file} names no R file for its results; add script = "script.R".')
    if twice := spec.functions.keys() & spec.results.keys():
        raise InputError(f"{file}: `{min(twice)}` is both a function and a result; rename one.")
    if spec.functions and not spec.source:
        raise InputError(f'{file} names no R file for its functions; add source = "reference.R".')
    for name, function in spec.functions.items():
        if not function.cases:
            raise InputError(f'{file}: `{name}` has no case; add one, like example = "{name}(1)".')
        if twice := function.cases.keys() & function.edges.keys():
            raise InputError(f"{file}: `{min(twice)}` is both a case and an edge; rename one.")
    return spec


def _line_of(error: Exception, text: str) -> str:
    found = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(found[1]) - 1].strip()[:100] if found else ""
    return line and f" That line is `{line}`; a text takes quotes, and decimals a point."


def _slips(data: Any, kind: Any, keys: tuple[str, ...]) -> Iterator[str]:
    """What is wrong with some TOML, by its key and its table, which msgspec would not name."""
    fields = {f.name: f.type for f in msgspec.structs.fields(kind)} if _is_table(kind) else {}
    if isinstance(data, dict) and (fields or get_origin(kind) is dict):
        for key, value in data.items():
            if fields and key not in fields:
                known = f"The fields there are: {', '.join(fields)}."
                yield f"unknown field {_place((*keys, key))}.{_misplaced(key)} {known}"
            else:
                yield from _slips(value, fields.get(key) or get_args(kind)[1], (*keys, key))
    try:
        msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        choices = get_args(kind) if get_origin(kind) is Literal else ()
        mend = f" Use one of: {', '.join(choices)}." if choices else _misplaced(keys[-1])
        yield f"{_place(keys)}: {error}.{mend}"


def _is_table(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Data)


def _place(keys: tuple[str, ...]) -> str:
    return f"`{keys[-1]}`" + (f" under [{'.'.join(keys[:-1])}]" if keys[:-1] else "")


def _misplaced(key: str) -> str:
    """A line that is added at the end of the file falls into its last table."""
    if key in TargetSpec.__struct_fields__:
        return f" A line belongs to the [table] above it; `{key}` goes right under a target's own."
    if key in Spec.__struct_fields__:
        return f" A line belongs to the [table] above it; `{key}` goes at the top of the file."
    return ""
