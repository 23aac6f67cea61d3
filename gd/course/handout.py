"""The students' copy of a suite: all that `check` needs, and nothing of the hidden cases."""

import tempfile
import tomllib
from pathlib import Path

import tomli_w

from gd.course import wheel
from gd.course.folders import zipped
from gd.errors import InputError
from gd.files import read_text, write_bytes
from gd.suites.golden import Golden
from gd.suites.suite import Suite

SUITE = "suite"  # its folder, in a handout
PRIVATE = ("seed", "module")


def archive_name(suite: Suite) -> str:
    return f"{suite.name}.zip"


def write_handout(suite: Suite, golden: Golden, notebook: str, out: Path) -> list[Path]:
    """Write the handout, with a zip of it all to post; gives the notebook and that zip."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} already exists, and is never overwritten; choose another --out.")
    starter = f"{suite.name}.ipynb"
    files = data_files(suite, golden) | {starter: notebook.encode(), wheel.NAME: wheel.wheel()}
    files |= {f"{SUITE}/{name}": content for name, content in _public_suite(suite).items()}
    # Built beside its place and then moved in, so that an interrupt leaves no half of one.
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".gd-parity-", dir=out) as draft:
        for name, content in (files | {archive_name(suite): zipped(files)}).items():
            write_bytes(Path(draft, name), content)
        for made in list(Path(draft).iterdir()):
            made.rename(out / made.name)
    return [out / starter, out / archive_name(suite)]


def data_files(suite: Suite, golden: Golden) -> dict[str, bytes]:
    """The lesson's data, which go beside the notebook."""
    tables = (suite.folder / name for name in suite.spec.data if not name.lower().endswith(".r"))
    read = golden.script.files({}) if golden.script else {}
    files = {file.name: file.read_bytes() for file in tables}
    return files | {Path(name).name: content for name, content in read.items()}


def _public_suite(suite: Suite) -> dict[str, bytes]:
    """Only what suite.toml names is copied, as the folder may also hold a solution."""
    spec = tomllib.loads(read_text(suite.folder / "suite.toml"))
    spec = {field: value for field, value in spec.items() if field not in PRIVATE}
    named = list(suite.spec.data)
    spec["data"] = [Path(name).name for name in named]
    for field in ("source", "script"):
        if spec.get(field):
            named.append(spec[field])
            spec[field] = Path(spec[field]).name
    files = {Path(name).name: suite.folder / name for name in [*named, suite.golden_file.name]}
    files |= {f"inputs/{file.name}": file for file in suite.input_files.values()}
    contents = {name: file.read_bytes() for name, file in files.items()}
    return contents | {"suite.toml": tomli_w.dumps(spec).encode()}
