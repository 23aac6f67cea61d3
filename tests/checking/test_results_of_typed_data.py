"""A lesson that types its data in, and one whose limit is a span of days."""

from datetime import date, timedelta

import pytest

LESSON = """
p1 <- c(71, 55, 91, 64, 83, 47, 78, 88)
p2 <- c(76, 62, 88, 71, 79, 52, 85, 93)
pesos <- c(0.25, 0.75)
nota <- NULL
for (i in seq_along(p1)) nota <- c(nota, sum(pesos * c(p1[i], p2[i])))
aprovados <- sum(nota >= 70)
aprovados
casos <- read.csv("casos.csv")
dias <- as.numeric(as.Date(casos$fim, "%d/%m/%Y") - as.Date(casos$inicio, "%d/%m/%Y"))
lentos <- sum(dias >= 500)
"""
FAITHFUL = """
import pandas as pd
d = pd.DataFrame({"a": [71, 55, 91, 64, 83, 47, 78, 88], "b": (76, 62, 88, 71, 79, 52, 85, 93)})
aprovados = ((d.a + 3 * d.b) / 4 >= 70).sum()
casos = pd.read_csv("casos.csv").apply(pd.to_datetime, format="%d/%m/%Y")
lentos = ((casos.fim - casos.inicio).dt.days >= 500).sum()
"""


@pytest.fixture(scope="module")
def suite(recorded, tmp_path_factory):
    folder = tmp_path_factory.mktemp("typed")
    starts = [date(2020, 1, 1) + timedelta(11 * i) for i in range(60)]
    rows = (f"{s:%d/%m/%Y},{s + timedelta(8 + 17 * i):%d/%m/%Y}\n" for i, s in enumerate(starts))
    (folder / "casos.csv").write_text("inicio,fim\n" + "".join(rows))
    return recorded(folder, LESSON)


@pytest.mark.parametrize(
    ("old", "new", "wrong"),
    [("", "", set()), (">= 70", "> 70", {"aprovados"}), (">= 500", "> 500", {"lentos"})],
)
def test_a_limit_on_a_computed_value_is_reached(judge, suite, unexplained, old, new, wrong):
    verdicts = judge(FAITHFUL.replace(old, new), suite=suite)
    for name in ("aprovados", "lentos"):
        assert verdicts[name].word == ("unfaithful" if name in wrong else "faithful")


def test_a_change_is_tested_beyond_the_domain_too(judge, suite):
    assert any(case.role == "beyond" for case in suite[1].results["aprovados"].cases)
    verdict = judge(FAITHFUL.replace(">= 70", "> 70"), suite=suite)["aprovados"]
    fix, mended = verdict.explanation.fix, judge(FAITHFUL, suite=suite)["aprovados"]
    assert (fix.cases, fix.beyond) == (mended.cases, 0)


def test_a_variation_that_ends_r_is_no_case(recorded, tmp_path):
    ending = "switch(paste(length(x)), `4` = tools::pskill(Sys.getpid()), mean(x))"
    lesson = f"x <- c(4, 8, 15, 16, 23, 42)\nm <- {ending}\n"
    _, golden = recorded(tmp_path, lesson)
    assert len(golden.results["m"].cases) > 5
    assert all(len(args["x"]) != 4 for args in golden.script.cases.values())


def test_a_typed_category_gets_no_new_level_and_a_lost_one_is_beyond_the_lesson(recorded, tmp_path):
    lesson = """
    d <- data.frame(porte = c("g", "m", "p", "g", "m", "p", "g"), n = c(9, 5, 2, 8, 6, 1, 7))
    totais <- aggregate(n ~ porte, transform(d, porte = factor(porte)), sum)
    """
    cases = recorded(tmp_path, lesson)[1].results["totais"].cases
    found = {(case.expected.value.items[0].items, case.role) for case in cases}
    assert {levels for levels, role in found if role == "graded"} == {("g", "m", "p")}
    assert any({*levels} < {*"gmp"} for levels, role in found if role == "beyond")


def test_a_gap_stays_none_and_a_loops_own_variable_is_not_demanded(recorded, judge, tmp_path):
    lesson = """
    pagos <- c(300, NA, 140, 200, NA, 450)
    divida <- sum(pagos, na.rm = TRUE)
    saldo <- numeric(3)
    for (mes in 1:3) { divida <- divida * 1.01 - 100; saldo[mes] <- divida }
    saldo
    """
    script = (
        "pagos = [300, None, 140, 200, None, 450]\n"
        "total = sum(p for p in pagos if p is not None)\n"
        "saldo = [total * 1.01**m - 10000 * (1.01**m - 1) for m in (1, 2, 3)]"
    )
    in_place = "import numpy as np\ntotal = np.nansum([300, np.nan, 140, 200, float('nan'), 450])\n"
    suite = recorded(tmp_path, lesson)
    for verdicts in (
        judge(text, suite=suite) for text in (script, in_place + script.split("\n")[2])
    ):
        assert (verdicts["saldo"].word, verdicts["divida"].word) == ("faithful", "not checked")


PANEL = """
foro <- data.frame(vara = rep(c("civel", "crime"), each = 3), ano = rep(2021:2023, 2), novos = c(170, 220, 165, 90, 120, 98))
dobro <- function(x) 2 * x
dobro(3)
ordem <- dplyr::arrange(foro, vara, ano)$novos
largo <- tidyr::pivot_wider(dplyr::arrange(foro, ano, vara), names_from = vara, values_from = novos, names_sort = TRUE)
anos <- foro$ano - 2000
idade <- sum(anos * dobro(foro$novos))
varas <- table(foro$vara, foro$novos > 100)
barplot(varas)
maior <- max(varas)
"""
ROWS = [("civel", 2021, 170), ("civel", 2022, 220), ("civel", 2023, 165), ("crime", 2021, 90), ("crime", 2022, 120), ("crime", 2023, 98)]  # fmt: skip
COLUMNS = ["vara", "ano", "novos"]
ON_THE_PANEL = """
import io, pandas as pd
foro = {}.sort_values(["vara", "ano"])
ordem = foro.novos.tolist()
largo = foro.pivot(index="ano", columns="vara", values="novos")
anos, idade = {{}}, 0
for row in foro.itertuples():
    anos[row.ano] = anos.get(row.ano, 0) + 1
    idade += (row.ano - 2000) * 2 * row.novos
varas = pd.crosstab(foro.vara, foro.novos > 100)[::-1]
maior = varas.max(axis=None)
"""


@pytest.fixture(scope="module")
def panel(recorded, tmp_path_factory):
    return recorded(tmp_path_factory.mktemp("panel"), PANEL)


def as_text(separator):
    lines = (separator.join(map(str, row)) for row in (COLUMNS, *ROWS))
    return f"pd.read_csv(io.StringIO({chr(10).join(lines)!r}), sep={separator!r})"


@pytest.mark.parametrize(
    "table",
    [
        f"pd.DataFrame({ROWS}, columns={COLUMNS})",
        f"pd.DataFrame({[dict(zip(COLUMNS[::-1], row[::-1], strict=True)) for row in ROWS]})",
        as_text(","),
        as_text(" "),
        f"pd.DataFrame([(*v, n) for n, v in { {n: (v, a) for v, a, n in ROWS} }.items()], columns={COLUMNS})",
    ],
    ids=["tuples", "dicts", "commas", "blanks", "a dict"],
)
def test_a_table_may_be_typed_row_by_row_and_steps_and_helpers_are_the_students_own(
    judge, panel, table
):
    verdicts = judge(ON_THE_PANEL.format(table), suite=panel)
    assert {name: v.word for name, v in verdicts.items() if name} == {
        **dict.fromkeys(("ordem", "largo", "idade", "maior"), "faithful"),
        **dict.fromkeys(("dobro", "anos", "varas"), "not checked"),
    }


def test_a_cell_that_a_pivot_leaves_empty_is_beyond_a_whole_panel(judge, panel, unexplained):
    script = ON_THE_PANEL.format(as_text(",")).replace('"novos")', '"novos").fillna(0)')
    assert judge(script, suite=panel)["largo"].word == "fragile"


def test_a_tie_far_from_the_typed_data_is_sought_unless_rounding_decides_it(
    recorded, judge, tmp_path
):
    lesson = """
    base <- c(48, 54, 60, 72, 66, 84, 90, 51)
    graves <- c(2, 1, 4, 3, 2, 1, 3, 2)
    fechados <- sum(base + graves * (base %/% 6) > 97)
    aprovados <- sum(0.1 * base + 0.7 * graves >= 8)
    """
    script = (
        "import numpy as np\nbase = np.array([48, 54, 60, 72, 66, 84, 90, 51])\n"
        "graves = np.array([2, 1, 4, 3, 2, 1, 3, 2])\n"
        "fechados = (base + graves * (base // 6) >= 97).sum()\n"
        "aprovados = (base + 7 * graves >= 80).sum()"
    )
    verdicts = judge(script, suite=recorded(tmp_path, lesson))
    assert (verdicts["fechados"].word, verdicts["aprovados"].word) == ("unfaithful", "faithful")


def test_honest_ways_with_a_matrix_an_interval_a_helper_and_an_outer_break(
    recorded, judge, tmp_path
):
    lesson = """
    m <- matrix(c(21, 38, 26, 19, 14, 5, 9, 4, 12), nrow = 3)
    colnames(m) <- c("sim", "nao", "nulo")
    taxa <- m[, "nao"] / rowSums(m)
    d <- data.frame(x = c(3, 1, 4, 1, 5, 9, 2, 6), y = c(2, 7, 1, 8, 2, 8, 1, 8))
    d$razao <- d$y / d$x
    plot(d)
    media <- mean(d$razao)
    ic <- confint(lm(y ~ x, d), "x")
    faixas <- table(cut(read.csv("idh.csv")$idh, c(0, 0.6, 1), c("baixo", "alto"), right = FALSE))
    topo <- function(v) max(v) + 1
    maior <- topo(d$y)
    """
    script = """
import pandas as pd, statsmodels.formula.api as smf
m = pd.DataFrame([[21, 19, 9], [38, 14, 4], [26, 5, 12]], columns=["sim", "nao", "nulo"])
taxa = m.nao / m.sum(axis=1)
d = pd.DataFrame({"x": [3, 1, 4, 1, 5, 9, 2, 6], "y": [2, 7, 1, 8, 2, 8, 1, 8]})
media = (d.y / d.x).mean()
ic = smf.ols("y ~ x", d).fit().conf_int().loc["x"]
idh = pd.read_csv("idh.csv").idh
faixas = {"baixo": (idh < 0.6).sum(), "alto": (idh >= 0.6).sum()}
maior = d.y.max() + 1
"""
    (tmp_path / "idh.csv").write_text("idh\n" + "".join(f"0.{n}\n" for n in range(403, 890, 7)))
    suite = recorded(tmp_path, lesson)
    verdicts = judge(script, suite=suite)
    assert not any(verdict.differs for name, verdict in verdicts.items() if name)
    assert {verdicts[n].word for n in ("taxa", "media", "ic", "faixas", "maior")} == {"faithful"}
    by_column = "nao = [19, 14, 5]\nm = np.column_stack([[21, 38, 26], nao, [9, 4, 12]])\ntaxa = nao / m.sum(1)"
    assert judge("import numpy as np\n" + by_column, suite=suite)["taxa"].word == "faithful"
    assert judge(script.replace("maior =", "# "), suite=suite)["maior"].differs
