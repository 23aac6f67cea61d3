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


CHAIN = """
varas <- read.csv("varas.csv")
casos <- read.csv("casos.csv")
atos <- read.csv("atos.csv")
completos <- dplyr::left_join(casos, dplyr::distinct(varas), by = "vara")
custo <- sum(merge(atos, casos, by = "id")$custo)
"""
CHAIN_IN_PYTHON = """
import pandas as pd
varas, casos, atos = (pd.read_csv(f"{name}.csv") for name in ("varas", "casos", "atos"))
completos = casos.merge(varas.drop_duplicates(), on="vara", how="left")
custo = atos.merge(casos, on="id").custo.sum()
"""


def test_a_table_that_joins_the_largest_through_another_keeps_its_matches(
    judge, recorded, unexplained, tmp_path
):
    rows = {
        "varas": ["vara,juizes", *(f"{700 + i},{i % 3 + 1}" for i in range(60))],
        "casos": ["id,vara", *(f"{1000 + i},{700 + i * 7 % 60}" for i in range(220))],
        "atos": ["id,custo", *(f"{1000 + i * 3 % 220},{i % 9}.5" for i in range(400))],
    }
    for name, lines in rows.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
    suite = recorded(tmp_path, CHAIN)
    assert judge(CHAIN_IN_PYTHON, suite=suite)["completos"].word == "faithful"
    inner = CHAIN_IN_PYTHON.replace('"left"', '"inner"')
    assert judge(inner, suite=suite)["completos"].word == "fragile"
