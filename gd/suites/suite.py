"""A suite: a folder with a suite.toml, and the R source and data that it names."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from gd.errors import InputError
from gd.files import BUNDLED, digest, read_text
from gd.suites.spec import Spec, read_spec

DEFAULT = "tutorial"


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
        return read_text(self.folder / self.spec.source) if self.spec.source else ""

    @cached_property
    def data(self) -> dict[str, str]:
        return {Path(name).name: read_text(self.folder / name) for name in self.spec.data}

    @cached_property
    def script(self) -> str:
        return read_text(self.folder / self.spec.script) if self.spec.script else ""

    @property
    def input_files(self) -> dict[str, Path]:
        """Where each file and table that the script reads is kept."""
        suffixes = {"file": "", "table": ".json"}
        return {
            name: self.folder / "inputs" / (Path(name).name + suffixes[spec.kind])
            for name, spec in self.spec.inputs.items()
            if spec.kind in suffixes
        }

    def with_module(self, module: str | None) -> "Suite":
        """The same suite, for the port that the user names."""
        if not module:
            return self
        module = str(Path(module).resolve()) if module.endswith((".py", ".ipynb")) else module
        functions = self.spec.functions
        if self.bundled:  # its `python` names point into this package
            functions = {name: replace(f, python="") for name, f in functions.items()}
        return Suite(self.folder, replace(self.spec, module=module, functions=functions), True)

    def aliases(self, target: str) -> dict[str, list[str]]:
        return self.spec.aliases | self.spec.target(target).aliases

    def digests(self) -> dict[str, str]:
        """Fingerprints of all that a golden depends on; titles, hints and aliases are free."""
        functions = self.spec.functions
        cases = {name: (f.cases, f.edges, f.graded) for name, f in functions.items()}
        edits = {name: (m.edits, m.common) for name, m in self.spec.mistakes.items()}
        found = {
            "R source": digest(self.source.rstrip()),
            "data": digest({name: text.rstrip() for name, text in self.data.items()}),
            "cases": digest([cases, edits]),
        }
        if domains := {name: f.domain for name, f in functions.items() if f.domain}:
            found["domains"] = digest(domains)
        if self.spec.script:
            inputs = {n: (i.kind, i.r, i.assignment, i.domain) for n, i in self.spec.inputs.items()}
            files = {name: read_text(path).rstrip() for name, path in self.input_files.items()}
            found |= {"script": digest(self.script.rstrip()), "inputs": digest([inputs, files])}
        return found

    def changed_since(self, digests: dict[str, str]) -> list[str]:
        now = self.digests()
        parts = [part for part in now | digests if part != "candidate"]  # which a record adds
        return [part for part in parts if digests.get(part) != now.get(part)]


def bundled_names() -> list[str]:
    names = sorted(file.parent.name for file in BUNDLED.glob("data/*/suite.toml"))
    return sorted(names, key=lambda name: name != DEFAULT)


def find_suite(name: str | Path, *, bundled: bool = False) -> Suite:
    """Open a folder with a suite.toml, that file itself, or a bundled suite by its name."""
    path = Path(name)
    places = [path / "suite.toml", path] if path.suffix == ".toml" else [path / "suite.toml"]
    places.append(path / "suite" / "suite.toml")  # in a handout
    if str(name) in bundled_names():
        places.insert(0 if bundled else 1, BUNDLED / "data" / name / "suite.toml")
    file = next((place for place in places if place.is_file()), None)
    if file is None:
        raise InputError(
            f"{name} is not a suite. Give a folder that holds suite.toml (unzip it if it is "
            f"zipped), or one of: {', '.join(bundled_names())}."
        )
    return Suite(file.parent.resolve(), read_spec(file))


def chosen_suites(name: str | None) -> list[Suite]:
    """The suite named, or else all that are bundled."""
    return [find_suite(name)] if name else [find_suite(n, bundled=True) for n in bundled_names()]
