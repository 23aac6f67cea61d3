"""In a real kernel, which has no notebook file."""

import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

NO_LANDLOCK = """
import pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(38), 444)
if "In" in globals(): rules.load()  # in the kernel only
"""


def run(folder, cells):
    notebook = new_notebook(cells=list(map(new_code_cell, cells)))
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    return notebook


@pytest.fixture(scope="module")
def session(root, faithful, tmp_path_factory):
    """A student's sitting: the notebook after it, and its checking cells' outputs by label."""
    folder = tmp_path_factory.mktemp("sitting")
    (folder / "passes.py").write_text("MOST = 1000")
    wrong = faithful.replace("-2 *", "-1 *")
    cells = {
        "start": f"import sys; sys.path.insert(0, {str(root)!r})\n%time from gd import check",
        "typo": "half = typo",
        "unfinished": "def fi(x, y): return half",
        "early": "check(lang='en')",
        "wrong": f"!echo hello\n{wrong}",
        "first": "check(lang='en')",
        "right": "from passes import MOST\n" + faithful.replace("1000", "MOST"),
        "saves": f"with open({str(folder / 'log.txt')!r}, 'a') as log: log.write('once')",
        "second": f"check({str(root / 'data/tutorial')!r}, lang='pt')",
        "as in Colab": NO_LANDLOCK if sys.platform == "linux" else "",
        "unconfined": "check(lang='en')",
        "no suite": "check('nothing')",
        "no language": "check(lang='fr')",
    }
    notebook = run(folder, cells.values())
    outputs = {label: cell.outputs for label, cell in zip(cells, notebook.cells, strict=True)}
    return folder, notebook, outputs


def test_wrong_work_gets_its_feedback_as_html_and_as_text(session):
    (output,) = session[2]["first"]
    assert output.data["text/plain"].startswith("Not yet faithful to R\nfi: unfaithful")
    assert "typo" not in output.data["text/plain"]
    assert 'class="status unfaithful"' in output.data["text/html"]


def test_a_later_definition_replaces_an_earlier_one(session):
    (output,) = session[2]["second"]
    assert output.data["text/plain"].startswith("Fiel ao R\nfi: fiel")


def test_what_keeps_a_function_from_running_is_shown_with_its_cell(session):
    (output,) = session[2]["early"]
    assert "fi: broken" in output.data["text/plain"]
    assert "notebook.ipynb[2]:1: NameError" in output.data["text/plain"]


def test_it_works_without_landlock(session):
    (output,) = session[2]["unconfined"]
    assert not session[2]["as in Colab"] and output.data["text/plain"].startswith("Faithful to R")


def test_checking_does_not_write_the_students_files_again(session):
    assert (session[0] / "log.txt").read_text() == "once"


@pytest.mark.parametrize(("cell", "cause"), [("no suite", "not a suite"), ("no language", '"pt"')])
def test_bad_input_gets_a_message_and_no_traceback(session, cell, cause):
    (output,) = session[2][cell]
    assert cause in output.text


def test_the_checking_cells_are_harmless_when_the_notebook_is_graded(session, judge, tmp_path):
    (tmp_path / "passes.py").write_text("MOST = 1000")
    found = judge(nbformat.writes(session[1]), "handed-in.ipynb")
    assert (found["fi"].word, found["gd"].word) == ("faithful", "faithful")


def test_a_script_can_check_itself(faithful, root, tmp_path):
    (tmp_path / "a.py").write_text(f"{faithful}\nfrom gd import check\ncheck(lang='en')")
    done = subprocess.run([sys.executable, tmp_path / "a.py"], capture_output=True, text=True)
    assert done.stdout.startswith("Faithful to R"), done.stderr


@pytest.mark.slow
def test_a_script_lessons_results_are_judged_as_they_stand(cli, needs_r, root, tmp_path):
    (tmp_path / "casos.csv").write_text(
        "dias\n" + "\n".join(map(str, [12, 340, 95, 41, 230, 18, 505, 77]))
    )
    (tmp_path / "aula.R").write_text('casos <- read.csv("casos.csv")\ndesvio <- sd(casos$dias)\n')
    cli("init", tmp_path / "aula.R", "--out", tmp_path / "suite")
    start = (
        f"import sys; sys.path.insert(0, {str(root)!r})\nfrom gd import check\nimport pandas as pd"
    )
    colab = "from google.colab import drive\nfrom tqdm import tqdm\ndrive.mount('/content/drive')"
    right, wrong = (
        "desvio = pd.Series(list(tqdm(casos.dias))).std()",
        "desvio = casos.dias.std(ddof=0)",
    )
    checks = "check('suite', lang='en')"
    cells = [
        start,
        colab,
        "casos = pd.read_csv('casos.csv')",
        wrong,
        checks,
        right,
        checks,
        wrong,
        checks,
    ]
    shown = [
        c.outputs[0].data["text/plain"] for c in run(tmp_path, cells).cells if c.source == checks
    ]
    assert [text.splitlines()[1] for text in shown] == [
        f"desvio: {un}faithful" for un in ("un", "", "un")
    ]
