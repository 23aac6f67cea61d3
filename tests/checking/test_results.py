"""Whole scripts, from a real `init` to their verdicts."""

import json
import shutil

import pytest

from gd.suites.golden import read_golden
from gd.suites.suite import find_suite

LESSON = """
library(dplyr)
base <- read.csv2("C:/Users/prof/aula/varas.csv")
longos <- base |> filter(dias >= 300) |> select(vara, dias)
por_vara <- longos |> group_by(vara) |> summarise(n = n(), media = mean(dias))
desvio <- sd(longos$dias)
desvio
modelo <- lm(dias ~ valor + vara, base)
previsto <- unname(predict(modelo, data.frame(valor = 50, vara = "b")))
teste <- t.test(dias ~ liminar, base)
set.seed(7)
amostra <- base[sample(nrow(base), 10), ]
total <- sum(amostra$valor)
"""
FAITHFUL = """
import numpy as np, pandas as pd, statsmodels.formula.api as smf
from scipy import stats
base = pd.read_csv("varas.csv", sep=";", decimal=",")
longos = base.loc[base.dias >= 300, ["vara", "dias"]]
por_vara = longos.groupby("vara").dias.agg(n="size", media="mean")
desvio = longos.dias.std()
modelo = smf.ols("dias ~ valor + C(vara)", base).fit()
previsto = modelo.predict(pd.DataFrame({"valor": [50], "vara": ["b"]}))
teste = stats.ttest_ind(base.dias[base.liminar == "nao"], base.dias[base.liminar == "sim"], equal_var=False)
amostra = base.sample(10)
total = amostra.valor.sum()
"""
NUMPY_DRAW = "amostra = base.sample(10)"
R_DRAW = "from gd import r; r.set_seed({}); amostra = base.iloc[r.sample(len(base), 10) - 1]"
SKLEARN = """
from sklearn.linear_model import LinearRegression
x = pd.get_dummies(base[["vara", "valor"]], drop_first=True)
modelo = LinearRegression().fit(x, base.dias)
previsto = modelo.predict(pd.DataFrame({"valor": [50], "vara_b": [1], "vara_c": [0]}))
"""


@pytest.fixture(scope="module")
def folder(cli, needs_r, tmp_path_factory):
    folder = tmp_path_factory.mktemp("script")
    rows = (
        f"Parte {i};{'abc'[i % 3]};{100 + i * 37 % 500};{i * 53 % 97},5;{('sim', 'nao')[i % 5 % 2]}"
        for i in range(80)
    )
    (folder / "varas.csv").write_text("nome;vara;dias;valor;liminar\n" + "\n".join(rows))
    (folder / "aula.R").write_text(LESSON)
    cli("init", "aula.R", "--out", "suite", cwd=folder)
    return folder


@pytest.fixture
def faults(judge, folder):
    """The verdicts on FAITHFUL with some edits, but for the faithful ones and a numpy draw's."""
    suite = find_suite(folder / "suite")

    def run(*edits, name="answer.py", wrap=str):
        source = FAITHFUL
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        found = judge(wrap(source), name, (suite, read_golden(suite)))
        run.verdicts = found
        words = {target: verdict.word for target, verdict in found.items() if target}
        assert len(words) == 8
        usual = dict.fromkeys(words, "faithful") | {"amostra": "not checked"}
        return {target: word for target, word in words.items() if word != usual[target]}

    return run


def as_notebook(source):
    colab = "!pip install pandas\nfrom google.colab import drive\ndrive.mount('/content/drive')"
    plots = "import matplotlib.pyplot as plt\nfig, (a, b) = plt.subplots(1, 2)\na.hist(base.dias)\nbase.plot()"
    cells = [colab, *source.split("\n"), plots]
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def test_a_notebook_as_students_write_it_is_faithful(faults):
    drive = '"varas.csv"', '"/content/drive/MyDrive/Aula 1/varas (1).csv"'
    assert faults(drive, name="a.ipynb", wrap=as_notebook) == {}
    assert faults.verdicts["amostra"].explanation.causes[0].code == "own-draw-seeded"


def test_results_are_found_by_value_under_other_names_or_only_printed(faults):
    edits = [
        ("por_vara =", "tabela ="),
        ("desvio = longos.dias.std()", 'print(f"{longos.dias.std():.2f}")'),
        ("teste =", "t, p ="),
    ]

    def in_main(source):
        return (
            "def main():"
            + source.replace("\n", "\n    ")
            + "\nif __name__ == '__main__':\n    main()"
        )

    assert (
        faults(*edits, ('"varas.csv"', '"https://example.org/d/varas.csv?raw=1"'), wrap=in_main)
        == {}
    )
    assert [note.code for note in faults.verdicts["desvio"].notes] == ["found-shown"]


def test_a_model_may_be_scikit_learns(faults):
    assert faults(("teste =", SKLEARN + "teste =")) == {}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (".std()", ".std(ddof=0)", {"desvio": "unfaithful"}),
        (".std()", ".sdt()", {"desvio": "broken"}),
        ("desvio = longos.dias.std()", "", {"desvio": "missing"}),
        ("sample(10)", "sample(12)", {"amostra": "unfaithful"}),
        ("equal_var=False", "equal_var=True", {"teste": "unfaithful"}),
        (" + C(vara)", "", {"modelo": "unfaithful", "previsto": "not checked"}),
    ],
)
def test_one_mistake_costs_one_result(faults, unexplained, old, new, expected):
    assert faults((old, new)) == expected


def test_a_number_copied_from_r_fails_and_is_replaced_by_what_computes_it(faults, folder):
    (copied,) = (
        read_golden(find_suite(folder / "suite")).results["desvio"].cases[0].expected.value.items
    )
    assert faults(("longos.dias.std()", f"{copied:.4f}")) == {"desvio": "unfaithful"}
    (change,) = faults.verdicts["desvio"].explanation.fix.changes
    assert change.side("+") == ['desvio = longos["dias"].std()']


def test_a_column_of_mixed_cells_does_not_stop_the_search_for_a_copied_number(faults):
    mixed = "desvio =", "notas = longos.assign(nota=[[1], *longos.dias[1:]])\ndesvio ="
    assert faults((".std()", ".std() + 3.25"), mixed) == {"desvio": "unfaithful"}


def test_a_wrong_step_costs_once_though_the_script_changes_it_afterwards(faults, unexplained):
    later = "teste =", "longos['anos'] = longos.dias / 365\nteste ="
    assert faults((">= 300", "> 300"), later) == {"longos": "unfaithful"}


def test_a_wrong_table_is_found_under_other_names(faults, unexplained):
    edits = ("por_vara =", "tabela ="), ('n="size", media="mean"', 'casos="size", tempo="max"')
    assert faults(*edits) == {"por_vara": "unfaithful"}


def test_a_wrong_step_under_another_name_costs_once(faults, unexplained):
    assert faults(("longos", "lentos"), (">= 300", "> 300")) == {
        "longos": "not checked",
        "por_vara": "unfaithful",
    }


def test_a_step_may_have_more_columns_or_leave_its_name_to_another(faults, unexplained):
    assert faults((', ["vara", "dias"]]', "]")) == {}
    assert faults(("longos", "lentos"), ("teste =", "longos = base[:3]\nteste =")) == {}


def test_draws_of_gd_r_are_compared_draw_for_draw(faults, unexplained):
    assert faults((NUMPY_DRAW, R_DRAW.format(7))) == {"amostra": "faithful"}
    assert faults((NUMPY_DRAW, R_DRAW.format(8))) == {"amostra": "unfaithful"}


def test_the_suite_does_not_hold_a_column_that_no_result_needs(folder):
    assert not [file for file in (folder / "suite").rglob("*.*") if "Parte" in file.read_text()]


def test_a_result_can_be_renamed_and_dropped_without_r(judge, folder, tmp_path, edit):
    suite = shutil.copytree(folder / "suite", tmp_path / "suite")
    edit(suite / "suite.toml", "[results.desvio]", "[results.spread]")
    edit(suite / "suite.toml", '[results.total]\nr = "total"\nrequired = true\n', "")
    found = find_suite(suite)
    verdicts = judge(FAITHFUL.replace("desvio", "spread"), suite=(found, read_golden(found)))
    assert verdicts["spread"].word == "faithful" and not {"total", "desvio"} & verdicts.keys()


def test_a_script_is_verified_against_live_r_and_its_record_reproduces(cli, folder, tmp_path):
    (port := tmp_path / "port.py").write_text(FAITHFUL.replace(NUMPY_DRAW, R_DRAW.format(7)))
    done = cli(
        "verify",
        folder / "suite",
        "--module",
        port,
        "--r",
        "require",
        "--report",
        tmp_path,
        "--json",
    )
    agreeing = {row["against"] for row in done.json["checks"] if row["status"] != "not run"}
    assert agreeing == {"golden", "live R", "live R, fresh"}
    assert sorted(file.name for file in tmp_path.iterdir()) == [
        "junit.xml",
        "port.py",
        "record.json",
        "report.html",
    ]
    cli("reproduce", tmp_path, port, "--suite", folder / "suite", "--r", "never")
