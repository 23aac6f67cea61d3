"""A lesson with several tables: joined ones, a typed one to look things up in, and one apart."""

import pytest

LESSON = """
casos <- read.csv("casos.csv")
atos <- read.csv("atos.csv")
tipo <- c("a", "b", "c", "d")
peso <- c(3, 1, 4, 2)
pesos <- data.frame(tipo, peso)
por_caso <- nrow(merge(atos, casos, by = "id")) / nrow(casos)
carga <- sum(merge(atos, pesos)$peso)
contagem <- table(atos$tipo)
maior <- max(contagem)
consumo <- mean(mtcars$mpg)
onde <- which.max(mtcars$mpg)
potencia <- mtcars$hp[onde]
"""
FAITHFUL = """
import pandas as pd
casos, atos, mtcars = (pd.read_csv(f"{name}.csv") for name in ("casos", "atos", "mtcars"))
por_caso = len(atos.merge(casos, on="id")) / len(casos)
carga = atos.tipo.map({"a": 3, "b": 1, "c": 4, "d": 2}).sum()
contagem = atos.tipo.value_counts()
maior = contagem.max()
consumo = mtcars.mpg.mean()
onde = mtcars.mpg.idxmax()
potencia = mtcars.hp[onde]
"""


@pytest.fixture(scope="module")
def suite(recorded, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    (folder / "casos.csv").write_text("id,ano\n" + "".join(f"{i},2020\n" for i in range(100, 140)))
    acts = (f"{100 + i * 7 % 40},{'abcddc'[i * i % 11 % 6]}\n" for i in range(130))
    (folder / "atos.csv").write_text("id,tipo\n" + "".join(acts))
    return recorded(folder, LESSON)


@pytest.mark.parametrize(
    ("old", "new", "wrong"),
    [
        ("", "", None),
        ("len(casos)", "40", "por_caso"),
        ("mtcars.mpg.mean()", "20.090625", "consumo"),
        ("value_counts()", "value_counts(normalize=True)", "contagem"),
        ("idxmax()", "idxmin()", "onde"),
    ],
)
def test_every_table_varies_and_a_step_may_have_its_own_order(
    judge, suite, unexplained, old, new, wrong
):
    verdicts = judge(FAITHFUL.replace(old, new), suite=suite)
    words = {name: verdict.word for name, verdict in verdicts.items() if name}
    expected = dict.fromkeys(["por_caso", "carga", "maior", "consumo", "potencia"], "faithful")
    expected |= dict.fromkeys(["contagem", "onde"], "not checked")
    if wrong == "onde":
        expected["potencia"] = "not checked"
    assert words == expected | ({wrong: "unfaithful"} if wrong else {})
