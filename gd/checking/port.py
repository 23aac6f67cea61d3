"""Find the Python code that a suite names as its port."""

from pathlib import Path

from gd.errors import InputError
from gd.files import read_text
from gd.sandbox.protocol import Load
from gd.suites.golden import Golden
from gd.suites.suite import Suite

NO_MODULE = 'name your Python module in suite.toml, as module = "name"'


def port_of(suite: Suite) -> str:
    """The suite's module; without one, the first that a function names as its own."""
    places = (spec.python.rpartition(":")[0] for spec in suite.spec.functions.values())
    return suite.spec.module or next(filter(None, places), "")


def load_of(suite: Suite, golden: Golden) -> Load:
    """A module to import or, for a script's results, a file to run."""
    specs = {name: suite.spec.functions[name] for name in golden.functions}
    names = {name: spec.python or name for name, spec in specs.items()}
    names |= {spec.trace: spec.trace for spec in specs.values() if spec.trace}
    module = port_of(suite)
    if suite.bundled and not suite.own_module:
        return Load(names, module=module)
    place = ((Path.cwd() if suite.own_module else suite.folder) / module).resolve()
    if golden.results:
        return Load(names, _script_files(place), [place.name])
    path = [suite.folder, Path.cwd()]
    if module.endswith(".py") or (place / "__init__.py").is_file():
        module, folder = _importable(place)
        path.insert(0, folder)
    return Load(names, module=module, path=list(map(str, path)))


def _script_files(file: Path) -> dict[str, str]:
    """The script, and the modules beside it that it mentions, or that those do."""
    if file.suffix not in (".py", ".ipynb"):
        raise InputError(
            "This suite checks a script's results: give a .py or .ipynb file as its module."
        )
    files, beside = {}, sorted(file.parent.glob("*.py"))
    waiting = [file]
    while waiting:
        if (mentioned := waiting.pop()).name not in files:
            text = files[mentioned.name] = read_text(mentioned)
            waiting += (other for other in beside if other.stem in text)
    return files


def _importable(place: Path) -> tuple[str, Path]:
    """What to load for a file or a package's folder, and the folder to import from.

    Whatever lies in a package goes by its dotted name, or its relative imports would fail.
    """
    top = place
    while (top.parent / "__init__.py").is_file():
        top = top.parent
    if top == place and not place.is_dir():
        return str(place), place.parent
    parts = place.with_suffix("").relative_to(top.parent).parts
    return ".".join(parts).removesuffix(".__init__"), top.parent
