"""Mistakes that the given data hides, since it lacks something that the R code provides for."""

import shutil
import tomllib
from datetime import datetime, timedelta

import pytest

from gd.errors import InputError
from gd.recording.recorder import record
from gd.suites.golden import read_golden
from gd.suites.suite import find_suite

LESSON = r"""
library(dplyr)
autos <- read.csv2("autos.csv", na.strings = "ni")
varas <- read.csv("varas.csv")
horas <- function(x) as.numeric(as.POSIXct(x, format = "%d/%m/%Y %H:%M", tz = "UTC")) / 3600
no_prazo <- sum(horas(autos$audiencia) - horas(autos$prisao) <= 24)
fianca <- as.numeric(sub(",", ".", gsub("[R$ .]", "", autos$fianca)))
altas <- sum(fianca[autos$idade >= 21] > 10 * varas$piso[1])
paga <- sum(pmin(autos$idade, 90))
roubos <- sum(grepl("roubo|latroc[íi]nio", tolower(autos$crime)))
soltos <- mean(autos$decisao %in% c("livre", "relaxada"))
regioes <- autos |> left_join(varas, by = "vara") |> count(regiao = coalesce(regiao, "outra"))
maiores <- autos |> filter(pena == max(pena)) |> nrow()
raros <- sum(nchar(autos$crime) > 500) + nrow(autos)
foros <- read.csv("foros.csv")
unidos <- nrow(left_join(autos, foros, by = "vara"))
grandes <- sum(table(autos$vara) >= 13)
livres <- sum(grepl("^liv", autos$decisao))
reincidentes <- mean(toupper(autos$ficha) == "S", na.rm = TRUE)
unicos <- sum(!duplicated(autos$id))
ordem <- autos |> summarise(media = mean(pena), .by = vara) |> arrange(media, vara)
fichas <- transmute(autos, ano = substr(distribuicao, 1, 4), limpa = toupper(ficha) == "N")
por_ano <- table(fichas$ano)
natal <- sum(format(as.Date(autos$distribuicao), "%Y") == "2021")
cedo <- sum(format(as.Date(autos$distribuicao), "%m%d") <= "0701")
turmas <- sum(as.integer(stringr::str_extract(autos$turma, "[0-9]+")))
soltura <- autos |> summarise(n = n(), taxa = mean(decisao == "livre"), .by = vara) |> filter(n >= 13) |> arrange(vara)
efeito <- coef(lm(pena ~ idade + factor(vara) + factor(id %% 7), autos))[['idade']]
topo <- autos$id[order(-fianca)][1:5]
"""
FAITHFUL = """
import pandas as pd
from statsmodels.formula.api import ols
autos, varas = pd.read_csv("autos.csv", sep=";", na_values="ni"), pd.read_csv("varas.csv")
hora = lambda x: pd.to_datetime(x, format="%d/%m/%Y %H:%M")
no_prazo = (hora(autos.audiencia) - hora(autos.prisao) <= pd.Timedelta("24h")).sum()
fianca = autos.fianca.str.replace("[R$ .]", "", regex=True).str.replace(",", ".").astype(float)
altas = (fianca[autos.idade >= 21] > 10 * varas.piso[0]).sum()
paga = autos.idade.clip(upper=90).sum()
roubos = autos.crime.str.lower().str.contains("roubo|latroc[íi]nio").sum()
soltos = autos.decisao.isin(["livre", "relaxada"]).mean()
regioes = autos.merge(varas, how="left").regiao.fillna("outra").value_counts().sort_index()
maiores = (autos.pena == autos.pena.max()).sum()
raros = len(autos)
unidos = len(autos.merge(pd.read_csv("foros.csv"), "left"))
grandes = (autos.vara.value_counts() >= 13).sum()
livres = autos.decisao.str.startswith("liv").sum()
reincidentes = autos.ficha.map({"S": 1, "s": 1, "N": 0, "n": 0}).mean()
unicos = len(autos.drop_duplicates("id"))
ordem = autos.groupby("vara", as_index=False).agg(media=("pena", "mean")).sort_values(["media", "vara"])
limpa = autos.ficha.str.upper().eq("N").where(autos.ficha.notna())
fichas = pd.DataFrame({"ano": autos.distribuicao.str[:4], "limpa": limpa})
por_ano = fichas.ano.value_counts().sort_index()
natal = (pd.to_datetime(autos.distribuicao).dt.year == 2021).sum()
cedo = (pd.to_datetime(autos.distribuicao).dt.strftime("%m%d") <= "0701").sum()
turmas = autos.turma.str.extract("([0-9]+)")[0].astype(int).sum()
livre = autos[autos.decisao == "livre"].vara.value_counts()
soltura = autos.vara.value_counts().to_frame("n").assign(taxa=lambda d: (livre / d.n).fillna(0))
soltura = soltura[soltura.n >= 13].sort_index()
efeito = ols('pena ~ idade + C(vara) + C(id % 7)', autos).fit().params['idade']
topo = autos.id[fianca[::-1].sort_values(ascending=False, kind="stable").index][:5].tolist()
"""


@pytest.fixture(scope="module")
def suite(recorded, tmp_path_factory):
    folder = tmp_path_factory.mktemp("made-up")
    rows = ["id;vara;prisao;audiencia;fianca;idade;pena;crime;decisao;distribuicao;turma;ficha"]
    for i in range(150):
        start = datetime(2023, 1, 1, i % 12) + timedelta(days=i)
        end = start + timedelta(minutes=307 + 131 * (i % 17))
        bail = f"{3011.17 + 97.13 * i:,.2f}".translate(str.maketrans(",.", ".,"))
        crime = ("roubo simples", "furto", "tentativa de roubo", "dano")[i % 4]
        rows.append(
            f"{i + 1};{i % 8};{start:%d/%m/%Y %H:%M};{end:%d/%m/%Y %H:%M};R$ {bail};"
            f"{18 + i * 7 % 41};{1000 + i * 37 % 151};{crime};{('livre', 'presa')[i % 3 % 2]};"
            f"{2020 + i % 3}-{2 + i % 10:02}-15;{1 + i % 4}a Turma;"
            + ("S", "n", "N", "ni", "s")[i % 5]
        )
    (folder / "autos.csv").write_text("\n".join(rows), "utf-8")
    courts = (f"{i},{('norte', 'sul')[i % 2]},1000\n" for i in range(8))
    (folder / "varas.csv").write_text("vara,regiao,piso\n" + "".join(courts))
    (folder / "foros.csv").write_text("vara,foro\n" + "".join(f"{i},f{i}\n" for i in range(8)))
    return recorded(folder, LESSON)


def failing(judge, suite, script):
    verdicts = judge(script, suite=suite)
    return {name: v.word for name, v in verdicts.items() if name and v.word != "faithful"}


def test_a_faithful_script_passes(judge, suite):
    assert failing(judge, suite, FAITHFUL) == {}


@pytest.mark.parametrize(
    ("old", "new", "wrong"),
    [
        ("<= pd.Timedelta", "< pd.Timedelta", "no_prazo"),
        ("> 10 *", ">= 10 *", "altas"),
        (".clip(upper=90)", "", "paga"),
        ("|latroc[íi]nio", "", "roubos"),
        ("[íi]", "í", "roubos"),
        (".str.lower()", "", "roubos"),
        (', "relaxada"', "", "soltos"),
        (', how="left"', "", "regioes"),
        ('drop_duplicates("id")', "drop_duplicates()", "unicos"),
        ('["media", "vara"])', '["media", "vara"], ascending=[True, False])', "ordem"),
        (") >= 13", ") > 13", "grandes"),
        (".dt.year", ".dt.isocalendar().year", "natal"),
        ("([0-9]+)", "([0-9])", "turmas"),
        ("(livre / d.n).fillna(0))", "livre / d.n).dropna()", "soltura"),
        (".where(autos.ficha.notna())", "", "fichas"),
        ('<= "0701"', '< "0701"', "cedo"),
        ("(autos.pena == autos.pena.max()).sum()", "len(autos.nlargest(1, 'pena'))", "maiores"),
    ],
)
def test_a_mistake_that_the_data_hides_is_caught(judge, suite, unexplained, old, new, wrong):
    assert failing(judge, suite, FAITHFUL.replace(old, new)) == {wrong: "unfaithful"}


def test_a_new_text_in_a_column_of_few_is_beyond_the_domain(judge, suite, unexplained):
    assert failing(judge, suite, FAITHFUL.replace("startswith", "contains")) == {
        "livres": "fragile"
    }


def test_a_key_with_no_match_is_beyond_the_domain_unless_r_sees_to_it(judge, suite, unexplained):
    assert failing(judge, suite, FAITHFUL.replace(', "left"', "")) == {"unidos": "fragile"}


def test_the_domain_is_written_and_what_no_case_reaches_is_told(suite):
    found, golden = suite
    inputs = tomllib.loads((found.folder / "suite.toml").read_text("utf-8"))["inputs"]
    assert inputs["autos.csv"]["domain"]["decisao"] == "text"
    assert inputs["autos.csv"]["domain"]["idade"] == "whole numbers; above 0"
    assert inputs["varas.csv"]["domain"]["vara"].endswith("may be unmatched")
    assert inputs["autos.csv"]["domain"]["ficha"] == "text; may be missing; any case"
    assert inputs["varas.csv"]["domain"]["regiao"] == "labels; one of 'norte', 'sul'"
    assert {name for name, result in golden.results.items() if result.unreached} == {"raros"}
    assert "`nchar(autos$crime) > 500` is never true" in golden.results["raros"].unreached


def test_a_sample_on_which_an_unnamed_model_loses_a_term_is_no_case(suite):
    def ways(result):
        return {case.name.split()[0] for case in suite[1].results[result].cases}

    assert "tiny" in ways("paga") - ways("efeito")


def with_domain(suite, folder, *changes):
    shutil.copytree(suite[0].folder, folder / "suite")
    text = (folder / "suite/suite.toml").read_text("utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (folder / "suite/suite.toml").write_text("effort = 0.4\n" + text, "utf-8")
    return find_suite(folder / "suite")


def test_an_instructor_can_narrow_and_widen_it(judge, suite, unexplained, tmp_path):
    ages = 'idade = "whole numbers; above 0', 'idade = "whole numbers; at most 80; beyond: missing'
    edited = with_domain(suite, tmp_path, ages, ('crime = "text; any case"', 'crime = "as given"'))
    record(edited)
    script = FAITHFUL.replace(".clip(upper=90)", "").replace("|latroc[íi]nio", "")
    found = failing(judge, (edited, read_golden(edited)), script)
    assert found == {"altas": "fragile", "paga": "fragile"}  # R's sums are NA, and pandas' are not


def test_a_term_that_a_table_cannot_be_held_to_is_named(suite, tmp_path):
    edited = with_domain(suite, tmp_path, ('pena = "whole numbers', 'pena = "numbers; increasing'))
    with pytest.raises(InputError, match=r"autos\.csv, `pena`.*cannot be held to `increasing`"):
        record(edited)


RULINGS = r"""
library(dplyr)
autos <- read.csv("autos.csv")
varas <- read.csv("varas.csv")
dias <- as.numeric(as.Date(autos$fim) - as.Date(autos$inicio))
julgados <- length(dias)
multas <- sum(as.numeric(stringr::str_match(autos$texto, "multa de ([0-9]+)")[, 2]))
carga <- left_join(autos, varas, by = "vara") |> transmute(texto, carga = 1 / juizes)
media <- mean(autos$pena, na.rm = TRUE)
graus <- unname(t.test(autos$pena)$parameter)
"""
RULINGS_IN_PYTHON = """
import pandas as pd
autos, varas = pd.read_csv("autos.csv"), pd.read_csv("varas.csv")
dias = (pd.to_datetime(autos.fim) - pd.to_datetime(autos.inicio)).dt.days
julgados = (dias >= 0).sum()
multas = autos.texto.str.extract("multa de ([0-9]+)")[0].astype(int).sum()
carga = autos.merge(varas, how="left").assign(carga=lambda d: 1 / d.juizes)[["texto", "carga"]]
media = autos.pena.mean()
graus = autos.pena.count() - 1
"""


@pytest.fixture(scope="module")
def rulings(recorded, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rulings")
    rows = (
        f"{i % 8},2023-01-{1 + i % 28:02},2023-03-{1 + i * 5 % 28:02},"
        f"condeno o acusado a multa de {i + 3} dias,{10 + i * 7 % 41}\n"
        for i in range(90)
    )
    (folder / "autos.csv").write_text("vara,inicio,fim,texto,pena\n" + "".join(rows))
    courts = (f"{i},{i + 2}\n" for i in range(8))
    (folder / "varas.csv").write_text("vara,juizes\n" + "".join(courts))
    return recorded(folder, RULINGS)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("", "", {}),
        ("dias >= 0", "dias > 0", {"julgados": "unfaithful"}),
        ('"multa de', '".*multa de', {"multas": "unfaithful"}),
        (', how="left"', "", {"carga": "fragile"}),
        ("autos.pena.count()", "len(autos)", {"graus": "fragile"}),
    ],
)
def test_equal_dates_a_second_figure_and_gaps_that_r_bears_unasked_are_tried(
    judge, rulings, unexplained, old, new, words
):
    assert failing(judge, rulings, RULINGS_IN_PYTHON.replace(old, new)) == words


FLOWS = """
varas <- read.csv("varas.csv")
atende <- mean(varas$baixados / varas$novos >= 1)
tabela <- table(varas$ramo, varas$porte)
teste <- chisq.test(tabela, correct = FALSE)
"""
FLOWS_IN_PYTHON = """
import pandas as pd
from scipy.stats import chi2_contingency
varas = pd.read_csv("varas.csv")
atende = (varas.baixados / varas.novos >= 1).mean()
tabela = pd.crosstab(varas.ramo, varas.porte)
teste = chi2_contingency(tabela, correction=False)
"""


def test_a_ratio_is_put_on_its_edge_and_a_test_gets_no_tiny_sample(
    judge, recorded, unexplained, tmp_path
):
    rows = (
        f"{1000 + 37 * i},{1001 + 37 * (i * 7 % 60)},{'abc'[i % 3]},{'xy'[i % 7 < 2]}\n"
        for i in range(60)
    )
    (tmp_path / "varas.csv").write_text("novos,baixados,ramo,porte\n" + "".join(rows))
    lesson = recorded(tmp_path, FLOWS)
    assert failing(judge, lesson, FLOWS_IN_PYTHON) == {}
    assert failing(judge, lesson, FLOWS_IN_PYTHON.replace(">=", ">")) == {"atende": "unfaithful"}
    assert not any("tiny" in case.name for case in lesson[1].results["teste"].cases)


def test_a_day_that_r_names_by_two_numbers_is_met_from_both_sides(
    judge, recorded, unexplained, tmp_path
):
    days = (f"{datetime(2021, 1, 13) + timedelta(weeks=2 * i):%F},{i}\n" for i in range(70))
    (tmp_path / "autos.csv").write_text("inicio,id\n" + "".join(days))
    lesson = recorded(
        tmp_path,
        'library(lubridate)\nautos <- read.csv("autos.csv")\nd <- as.Date(autos$inicio)\n'
        "recesso <- sum(month(d) == 1 & day(d) <= 6) + nrow(autos)\n",
    )
    script = (
        'import pandas as pd\nd = pd.to_datetime(pd.read_csv("autos.csv").inicio)\n'
        "recesso = ((d.dt.month == 1) & (d.dt.day <= {})).sum() + len(d)\n"
    )
    for last, words in ((6, {}), (5, {"recesso": "unfaithful"}), (7, {"recesso": "unfaithful"})):
        assert failing(judge, lesson, script.format(last)) == words


def test_whole_years_up_to_a_day_are_tried_around_its_anniversaries(
    judge, recorded, unexplained, tmp_path
):
    days = (f"{datetime(2009, 1, 13) + timedelta(days=73 * i):%F},{i}\n" for i in range(70))
    (tmp_path / "autos.csv").write_text("inicio,id\n" + "".join(days))
    lesson = recorded(
        tmp_path,
        'library(lubridate)\nautos <- read.csv("autos.csv")\n'
        'anos <- sum(interval(ymd(autos$inicio), ymd("2024-07-10")) %/% years(1))\n',
    )
    start = 'import pandas as pd\nd = pd.to_datetime(pd.read_csv("autos.csv").inicio)\n'
    by_calendar = 'anos = (2024 - d.dt.year - (d.dt.strftime("%m%d") > "0710")).sum()'
    by_days = 'anos = ((pd.Timestamp("2024-07-10") - d).dt.days // 365).sum()'
    assert failing(judge, lesson, start + by_calendar) == {}
    assert failing(judge, lesson, start + by_days) == {"anos": "unfaithful"}


def test_a_result_that_has_no_fair_variation_is_listed_and_not_just_dropped(recorded, tmp_path):
    (tmp_path / "autos.csv").write_text("dias\n" + "".join(f"{3 * i}\n" for i in range(1, 60)))
    lesson = """
autos <- read.csv("autos.csv")
media <- mean(autos$dias)
raiz <- sqrt(-abs(sum(autos$dias * seq_along(autos$dias)) - 210630))
"""
    spec = recorded(tmp_path, lesson)[0].spec
    assert list(spec.results) == ["media"] and "leaves the lesson" in spec.set_aside["raiz"]


def test_an_odds_ratio_is_no_more_exact_than_r_solves_it(judge, recorded, unexplained, tmp_path):
    rows = (f"{i % 2},{int(i * i % 13 < 3 + 7 * (i % 2))},{i}\n" for i in range(150))
    (tmp_path / "autos.csv").write_text("defesa,ganhou,id\n" + "".join(rows))
    lesson = 'd <- read.csv("autos.csv")\nic <- fisher.test(table(d$defesa, d$ganhou))$conf.int\n'
    script = """
import pandas as pd
from scipy.stats.contingency import odds_ratio
d = pd.read_csv("autos.csv")
ic = list(odds_ratio(pd.crosstab(d.defesa, d.ganhou).values, kind="{}").confidence_interval())
"""
    suite = recorded(tmp_path, lesson)
    assert failing(judge, suite, script.format("conditional")) == {}
    assert failing(judge, suite, script.format("sample")) == {"ic": "unfaithful"}


VOTES = """
votos <- read.csv("votos.csv")
completos <- na.omit(votos[, c("x", "y", "z")])
n <- nrow(completos)
soma <- 0; passos <- 0
while (soma < nrow(votos)) { passos <- passos + 1; soma <- soma + passos }
"""
VOTES_IN_PYTHON = """
import math, pandas as pd
votos = pd.read_csv("votos.csv")
n = len(votos) - votos[["x", "y", "z"]].isna().any(axis=1).sum()
passos = math.ceil((math.sqrt(8 * len(votos) + 1) - 1) / 2)
"""


def test_gaps_meet_in_a_row_and_a_loop_may_end_its_own_way(judge, recorded, unexplained, tmp_path):
    cells = ([f"{i}.5" if i % 29 != at else "NA" for at in range(3)] for i in range(295))
    rows = (f"{i},{','.join(some)}\n" for i, some in enumerate(cells))
    (tmp_path / "votos.csv").write_text("id,x,y,z\n" + "".join(rows))
    lesson = recorded(tmp_path, VOTES)
    steps = {"completos": "not checked", "soma": "not checked"}
    assert failing(judge, lesson, VOTES_IN_PYTHON) == steps
    wrong = VOTES_IN_PYTHON.replace(".any(axis=1)", ".sum()")
    assert failing(judge, lesson, wrong) == steps | {"n": "unfaithful"}
