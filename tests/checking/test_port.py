"""A script as a port: it must draw what R drew."""

import shutil

import nbformat
import pytest

LESSON = """
dias <- read.csv("dias.csv")$dias
set.seed(7)
amostra <- sample(dias, 4)
media <- mean(amostra)
"""
PORT = """
import pandas as pd
from gd import r
dias = pd.read_csv("dias.csv").dias
r.set_seed(7)
amostra = r.sample(dias, 4)
media = amostra.mean()
"""


@pytest.fixture(scope="module")
def recorded(cli, needs_r, tmp_path_factory):
    folder = tmp_path_factory.mktemp("script")
    (folder / "aula.R").write_text(LESSON)
    (folder / "dias.csv").write_text("dias\n" + "".join(f"{i * i + 3}\n" for i in range(20)))
    cli("init", "aula.R", "--out", "suite", cwd=folder)
    return folder


@pytest.fixture
def project(recorded, tmp_path):
    return shutil.copytree(recorded, tmp_path / "project")


@pytest.fixture
def rows(cli, project):
    def run(source, status, name="port.py"):
        (project / name).write_text(source)
        done = cli(
            "verify",
            "suite",
            "--module",
            name,
            "--r",
            "never",
            "--json",
            cwd=project,
            status=status,
        )
        return {row["subject"]: row for row in done.json["checks"] if row["against"] == "golden"}

    return run


def test_a_notebook_that_draws_as_r_does_passes(rows):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(PORT)])
    assert rows(nbformat.writes(notebook), 0, "port.ipynb")["amostra"]["status"] == "identical"


def test_another_seed_fails(rows):
    assert rows(PORT.replace("set_seed(7)", "set_seed(8)"), 1)["amostra"]["status"] == "different"


def test_a_draw_by_pandas_fails_unless_it_is_skipped(rows, project, edit):
    source = PORT.replace("r.sample(dias, 4)", "dias.sample(4, random_state=7)")
    assert "gd.r" in rows(source, 1)["amostra"]["detail"]
    edit(
        project / "suite/suite.toml",
        "[results.amostra]",
        '[results.amostra]\nskip = "Any will do."',
    )
    assert "Any will do." in rows(source, 0)["amostra"]["detail"]


def test_a_result_can_have_a_tolerance_and_a_known_difference(rows, project, edit):
    source = PORT.replace("amostra.mean()", "amostra.mean() * (1 + 1e-8) * (amostra.mean() < 150)")
    rows(source, 1)
    allowed = "[results.media]\ntolerance = 1e-6\naccept = {'R >= 150' = 'Capped.'}"
    edit(project / "suite/suite.toml", "[results.media]", allowed)
    assert rows(source, 0)["media"]["status"] == "agrees"
