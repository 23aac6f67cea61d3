"""A suite: R source, its functions and their named cases, as stated in suite.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from gd.errors import InputError
from gd.files import BUNDLED, digest, read_text
from gd.suites.sealed import refuse_newer
from gd.values.codec import Data

FORMAT = 1
DEFAULT = "tutorial"


class Mistake(Data):
    """A known way to go wrong, as edits to the R source and a hint in each language."""

    edits: list[tuple[str, str]]
    en: str
    pt: str = ""
    common: bool = False  # also tried together with each other common one


class FunctionSpec(Data):
    cases: dict[str, str] = {}  # name: R call
    edges: dict[str, str] = {}  # as cases, but students are not held to them
    aliases: dict[str, list[str]] = {}  # for a parameter, or a part of the result
    equivalent: dict[str, str] = {}  # mutant: why no case can expose it
    exact: bool = False
    graded: bool = True
    python: str = ""  # where `verify` finds it, if not under the same name in the suite's module
    trace: str = ""


class Spec(Data):
    source: str
    functions: dict[str, FunctionSpec]
    format: int = FORMAT
    title: str = ""
    data: list[str] = []
    module: str = ""
    seconds: float = 55
    aliases: dict[str, list[str]] = {}
    mistakes: dict[str, Mistake] = {}


@dataclass(frozen=True)
class Suite:
    folder: Path
    spec: Spec
    own_module: bool = False  # the user named a port in place of the suite's

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def bundled(self) -> bool:
        return self.folder.parent == (BUNDLED / "data").resolve()

    @property
    def golden_file(self) -> Path:
        return self.folder / "golden.json"

    @cached_property
    def source(self) -> str:
        return read_text(self.folder / self.spec.source)

    @cached_property
    def data(self) -> dict[str, str]:
        return {Path(name).name: read_text(self.folder / name) for name in self.spec.data}

    def with_module(self, module: str | None) -> "Suite":
        if not module:
            return self
        module = str(Path(module).resolve()) if module.endswith(".py") else module
        functions = {name: replace(f, python="") for name, f in self.spec.functions.items()}
        return Suite(self.folder, replace(self.spec, module=module, functions=functions), True)

    def aliases(self, function: str) -> dict[str, list[str]]:
        return self.spec.aliases | self.spec.functions[function].aliases

    def digests(self) -> dict[str, str]:
        """Of all that a golden depends on; titles, hints and aliases can change freely."""
        cases = {name: (f.cases, f.edges, f.graded) for name, f in self.spec.functions.items()}
        edits = {name: (m.edits, m.common) for name, m in self.spec.mistakes.items()}
        return {
            "R source": digest(self.source.rstrip()),
            "data": digest({name: text.rstrip() for name, text in self.data.items()}),
            "cases": digest([cases, edits]),
        }

    def changed_since(self, digests: dict[str, str]) -> list[str]:
        return [part for part, now in self.digests().items() if digests.get(part) != now]


def bundled_names() -> list[str]:
    names = sorted(file.parent.name for file in BUNDLED.glob("data/*/suite.toml"))
    return sorted(names, key=lambda name: name != DEFAULT)


def find_suite(name: str | Path, *, bundled: bool = False) -> Suite:
    """A folder with a suite.toml, that file itself, or a bundled suite's name."""
    path = Path(name)
    places = [path / "suite.toml", path] if path.suffix == ".toml" else [path / "suite.toml"]
    if str(name) in bundled_names():
        places.insert(0 if bundled else 1, BUNDLED / "data" / name / "suite.toml")
    file = next((place for place in places if place.is_file()), None)
    if file is None:
        raise InputError(
            f"{name} is not a suite. Give a folder that holds suite.toml (unzip it if it is "
            f"zipped), or one of: {', '.join(bundled_names())}."
        )
    return Suite(file.parent.resolve(), _read_spec(file))


def chosen_suites(name: str | None) -> list[Suite]:
    return [find_suite(name)] if name else [find_suite(n, bundled=True) for n in bundled_names()]


def _read_spec(file: Path) -> Spec:
    try:
        data = tomllib.loads(read_text(file))
        refuse_newer(file, data, FORMAT)
        spec = msgspec.convert(data, Spec)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{file} is not valid TOML: {error}.") from None
    except msgspec.ValidationError as error:
        raise InputError(f"{file}: {error}.{_known_fields(str(error))}") from None
    if not spec.functions:
        raise InputError(f"{file} names no function; add a [functions.NAME.cases] table.")
    if not 0 < spec.seconds <= 86400:
        raise InputError(f"{file}: `seconds` must be over 0 and at most 86400.")
    for name, function in spec.functions.items():
        if not function.cases:
            raise InputError(f'{file}: `{name}` has no case; add one, like example = "{name}(1)".')
        if twice := function.cases.keys() & function.edges.keys():
            raise InputError(f"{file}: `{min(twice)}` is both a case and an edge; rename one.")
    return spec


def _known_fields(error: str) -> str:
    if "unknown field" not in error:
        return ""
    table = re.search(r"\$\.(functions|mistakes)", error)
    kind = Spec if not table else FunctionSpec if table[1] == "functions" else Mistake
    return f" The fields there are: {', '.join(kind.__struct_fields__)}."
