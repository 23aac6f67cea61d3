"""`verify` and the pytest helper on a port that is laid out, and differs, as real ones do."""

import json
import shutil
import subprocess
import sys

import pytest
from junitparser import JUnitXml

from gd import InputError
from gd.checking.verify import verify_port
from gd.sandbox.pool import Pool
from gd.suites.golden import read_golden
from gd.suites.suite import find_suite

LESSON = """
multa <- function(valor, taxa.dia = 0.25) if (valor > 1000) 1000 * taxa.dia else valor * taxa.dia
raiz <- function(x) sqrt(x)
grafico <- function(x) x + 1
multa(200); multa(2000, 0.5); raiz(2); grafico(1)
"""
PORT = """
def fine(valor, taxa_dia=0.25):
    return valor * taxa_dia

def raiz(x):
    return float("nan") if x < 0 else x**0.5 * (1 + 1e-8)
"""
CAP = "[functions.multa.accept]\n'valor > 1000' = 'The cap was <repealed>.'\n"
ALLOWED = f"""
[functions.multa]
python = "prazos.core:fine"
{CAP}
[functions.raiz]
tolerance = 1e-6
[functions.grafico]
skip = "It only draws."
"""


@pytest.fixture(scope="module")
def recorded(cli, needs_r, tmp_path_factory):
    folder = tmp_path_factory.mktemp("port")
    (folder / "aula.R").write_text(LESSON)
    cli("init", "aula.R", "--out", "suite", cwd=folder)
    (package := folder / "src/prazos").mkdir(parents=True)
    (package / "__init__.py").write_text("from .core import raiz")
    (package / "core.py").write_text(PORT)
    return folder


@pytest.fixture
def project(recorded, tmp_path):
    folder = shutil.copytree(recorded, tmp_path / "project")
    spec = (folder / "suite/suite.toml").read_text()
    for name in ("multa", "raiz", "grafico"):
        spec = spec.replace(f"[functions.{name}]\n", "")
    (folder / "suite/suite.toml").write_text(spec + ALLOWED)
    return folder


@pytest.fixture(scope="module")
def trusting_pool():
    with Pool(strangers=False) as pool:
        yield pool


@pytest.fixture
def statuses(project, trusting_pool, edit):
    """The exit status and the rows, after edits to suite.toml or the port."""

    def run(*edits, module="src/prazos"):
        for file, old, new in edits:
            edit(project / file, old, new)
        suite = find_suite(project / "suite").with_module(str(project / module))
        found = verify_port(trusting_pool, suite, read_golden(suite))
        return found.status, {(v.target, v.against): v for v in found.verdicts}

    return run


def test_each_allowance_shows_everywhere_and_is_replayed(cli, project, edit):
    command = "verify", "suite", "--module", "src/prazos", "--r", "require", "--report", "report"
    table = cli(*command, cwd=project).text
    page, record, junit = (
        project / "report" / n for n in ("report.html", "record.json", "junit.xml")
    )
    for text in (table, page.read_text(), record.read_text()):
        assert all(word in text for word in ("accepted", "repealed", "1e-06", "It only draws."))
    assert "<repealed>" not in page.read_text() and "live R, fresh" in table
    assert JUnitXml.fromfile(str(junit)).skipped == 2
    claim = json.loads(record.read_text())["claim"]["suites"][0]
    assert len(claim["allowances"]) == 3 and "disputed" not in claim

    replay = "reproduce", "report", "src/prazos", "--suite", "suite", "--r", "never"
    assert "It only draws." in cli(*replay, cwd=project).text
    edit(project / "suite/suite.toml", "1e-6", "1e-2")
    assert "not as recorded" in cli(*replay, cwd=project, status=1).text


SPEC, CORE = "suite/suite.toml", "src/prazos/core.py"


@pytest.mark.parametrize(
    ("change", "target"),
    [
        ((SPEC, CAP, ""), "multa"),
        ((SPEC, "'valor > 1000'", "example-2"), "multa"),  # other cases differ too
        ((CORE, "valor * taxa_dia", "valor * 0.25"), "multa"),
        ((SPEC, "1e-6", "1e-9"), "raiz"),
        ((SPEC, 'skip = "It only draws."', ""), "grafico"),
    ],
)
def test_nothing_else_is_let_through(statuses, change, target):
    status, rows = statuses(change)
    assert status == 1 and [name for (name, _), v in rows.items() if v.differs] == [target]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ((CORE, "valor * taxa_dia", "min(valor, 1000) * taxa_dia"), "the port agrees"),
        ((SPEC, CAP, CAP + "'taxa_dia == -7 and R is None' = 'No.'\n"), "covers no recorded case"),
    ],
)
def test_an_acceptance_that_does_not_apply_is_an_error(statuses, change, why):
    status, rows = statuses(change)
    assert status == 2 and any(why in verdict.detail for verdict in rows.values())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ((SPEC, "valor > 1000", "example-9"), "neither a case's name.*NameError"),
        ((SPEC, "valor > 1000", "valor"), "no True or False"),
        ((SPEC, "valor > 1000", "True"), "no case to agree on"),
        ((SPEC, "The cap was <repealed>.", ""), "Give the reason"),
        ((SPEC, "tolerance =", "exact = true\ntolerance ="), "keep one"),
        ((CORE, "def fine", "import no_such_thing\ndef fine"), "does not load.*no_such_thing"),
        ((SPEC, "prazos.core", "prazos.kore"), "does not load.*prazos.kore"),
    ],
)
def test_bad_input_is_named(statuses, change, message):
    with pytest.raises(InputError, match=message):
        statuses(change)


@pytest.mark.parametrize("module", ["src/prazos/__init__.py", "src/prazos/core.py"])
def test_a_file_in_a_package_is_imported_with_it(statuses, module):
    assert statuses((CORE, "def fine", "from . import core\ndef fine"), module=module)[0] == 0


def test_the_pytest_helper_honours_them(project, edit):
    (project / "test_port.py").write_text(
        "from gd.testing import parity_tests\ntest_parity = parity_tests('suite', 'src/prazos')"
    )

    def summary():
        command = sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest"
        return subprocess.run(command, cwd=project, capture_output=True, text=True).stdout

    allowed = summary()
    assert "1 xfailed" in allowed and " passed" in allowed and " failed" not in allowed
    edit(project / CORE, "valor * taxa_dia", "min(valor, 1000) * taxa_dia")
    mended = summary()
    assert "1 failed" in mended and "does not apply" in mended
