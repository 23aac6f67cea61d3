import shutil
import subprocess
import sys

import pytest

from gd.suites.golden import read_golden
from gd.suites.suite import find_suite

# Each agrees with R on the lesson's own example, except where no translation with that fault can.
TRAPS = {
    "duracao.R": [
        ("resumo", "ddof=1", "ddof=0", "divisor"),
        ("total", "np.sum(dias)", "np.nansum(dias)", "skips-na"),
        ("marcos", "r.seq(inicio, fim, by=passo)", "[m for m in r.seq(inicio, fim, by=passo) if m != fim]", "sequence-end"),
        ("mais_rapido", "np.nanargmin(dias) + 1", "np.nanargmin(dias)", "index-base"),
        ("custas", "r.round(np.asarray(valores) * aliquota, 1)", "[round(v * aliquota, 1) for v in valores]", "rounding"),
        ("custas", "r.round(", "np.round(", "rounding"),
        ("fora_do_prazo", "> prazo", ">= prazo", "dias > prazo -> dias >= prazo"),
    ],
    "processos.Rmd": [
        ("total_por_assunto", "dropna=False", "dropna=True", "dropped-group"),
        ("assuntos", ".unique(), key=r.dictionary_key", ".unique()", "level-order"),
    ],
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("lesson", TRAPS)
def test_an_example_lesson_passes_its_translation_and_catches_each_trap(
    cli, needs_r, judge, root, tmp_path, lesson, monkeypatch
):
    monkeypatch.setattr("gd.checking.workbench.BUDGET", 0)  # no search for a fix
    file = root / "examples/lessons" / lesson
    cli("init", file, "--out", tmp_path / "made")
    suite = find_suite(shutil.move(tmp_path / "made", tmp_path / "moved here"))
    recorded, source = (suite, read_golden(suite)), file.with_suffix(".py").read_text()
    verdicts = judge(source, suite=recorded)
    assert {v.word for name, v in verdicts.items() if name} == {"faithful"}
    for function, old, new, mistake in TRAPS[lesson]:
        assert old in source
        found = judge(source.replace(old, new), suite=recorded)[function]
        beyond = mistake in ("skips-na", "rounding", "dropped-group", "level-order")
        assert found.word == ("fragile" if beyond else "unfaithful")
        exposed = (mutant for mutant in recorded[1].functions[function].mutants if mutant.answers)
        assert any(mistake in name for m in exposed for name in (m.name, *m.alike))


def test_what_cannot_be_checked_is_set_aside_and_the_folder_is_left_alone(cli, needs_r, tmp_path):
    (tmp_path / "aula").mkdir()
    (tmp_path / "dados.csv").write_text("v\n1\n2\n4\n")
    (tmp_path / "aula/aula.qmd").write_text(
        """```{r}
setwd("C:/Aulas")
v <- read.csv("../dados.csv")$v
writeLines("x", "saida.txt"); plot(v); TAXA <- 0.1
juros <- function(v) v * (1 + TAXA)
sorteio <- function(v) sample(v)
modelo <- function(v) lm(v ~ 1)
mostra <- function(v) cat(v)
hoje <- function(v) Sys.Date() + v
esquecida <- function(v) v
juros(v); sorteio(v); modelo(v); mostra(v); hoje(v)
```
```{r}
#| eval: false
quit()
```"""
    )
    (summary,) = cli(
        "init", tmp_path / "aula/aula.qmd", "--out", tmp_path / "suite", "--json"
    ).json["suites"]
    assert list(summary["cases"])[:3] == ["juros", "sorteio", "modelo"]
    reasons = {
        "mostra": "nothing",
        "hoje": "date",
        "esquecida": "add a call",
    }
    assert all(word in summary["set_aside"][name] for name, word in reasons.items())
    assert [file.name for file in (tmp_path / "aula").iterdir()] == ["aula.qmd"]
    assert (
        "never overwrites"
        in cli("init", tmp_path / "aula/aula.qmd", "--out", tmp_path / "suite", status=2).text
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("base::quit(status = 0)", "quit()"),
        ("repeat {}", "endless loop"),
        ("x <- 1\nlibrary(naoexiste)", "setup-r --package naoexiste"),
        ("x <- 1\nx y", "line 2: unexpected symbol"),
        ("x <- 1", "nothing to check"),
    ],
)
def test_a_lesson_that_fails_gets_a_clear_message(cli, needs_r, tmp_path, source, message):
    (tmp_path / "aula.R").write_text(source)
    assert (
        message
        in cli(
            "init", tmp_path / "aula.R", "--out", tmp_path / "suite", "--seconds", 2, status=2
        ).text
    )
    assert [file.name for file in tmp_path.iterdir()] == ["aula.R"]


def test_a_porter_records_verifies_and_uses_pytest(cli, needs_r, edit, tmp_path):
    (tmp_path / "aula.R").write_text("dobro <- function(x) 2 * x\ndobro(c(1, 5))")
    (tmp_path / "porte.py").write_text("def dobro(x): return [2 * v for v in x]")
    (tmp_path / "test_porte.py").write_text(
        "from gd.testing import parity_tests\ntest_parity = parity_tests('suite', 'porte')"
    )
    cli("init", "aula.R", "--out", "suite", cwd=tmp_path)
    edit(tmp_path / "suite/suite.toml", '# module = "my_port"', 'module = "porte"')
    assert "identical" in cli("verify", "suite", "--r", "require", cwd=tmp_path).text
    assert "no answer changed" in cli("record", "suite", cwd=tmp_path).text

    def run_pytest():
        return subprocess.run(
            [sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True
        )

    cases = len(read_golden(find_suite(tmp_path / "suite")).functions["dobro"].binding())
    assert f"{cases} passed" in run_pytest().stdout
    edit(tmp_path / "suite/reference.R", "2 * x", "3 * x")
    assert "stale" in cli("verify", "suite", cwd=tmp_path, status=2).text
    assert "[2.0, 10.0] is now [3.0, 15.0]" in cli("record", "suite", cwd=tmp_path).text
    assert "result[1]: expected 15.0, obtained 10.0" in run_pytest().stdout


VARIED = """
processos <- readr::read_csv(I("vara,dias\\na,10\\nb,45\\na,70"))
meses <- function(dias) round(dias / 30, 1)
anos <- function(meses) floor(meses * 4 / 3 / 12)
tutela <- function(texto) grepl("liminar", tolower(texto))
vencido <- function(entrada, hoje) hoje > entrada + 90
taxa <- function(casos) casos[["novos"]] / casos[["baixados"]]
longos <- function(processos) processos$dias > 30
meses(c(60, 100)); anos(18); tutela(c("pedido liminar", "outro pedido"))
vencido(as.Date("2023-01-10"), as.Date("2023-08-01")); taxa(c(novos = 3, baixados = 4))
longos(processos)
media <- function(x, ...) mean(x, ...)
media(c(1, NA, 3), na.rm = TRUE)
"""
HIDDEN_BY_THE_EXAMPLES = """
def meses(dias): return [round(d / 30, 1) for d in dias]
def anos(meses): return meses // 8
def tutela(texto): return ["liminar" in (t or "") for t in texto]
def vencido(entrada, hoje): return (hoje - entrada).days >= 90
def taxa(casos): return list(casos.values())[0] / list(casos.values())[1]
def longos(processos): return processos.dias > 30
def media(x, na_rm=False): return x.mean()
"""


@pytest.mark.slow
def test_cases_reach_what_the_lessons_examples_hide(cli, needs_r, judge, tmp_path):
    (tmp_path / "aula.R").write_text(VARIED)
    cli("init", tmp_path / "aula.R", "--out", tmp_path / "suite")
    suite = find_suite(tmp_path / "suite")
    verdicts = judge(HIDDEN_BY_THE_EXAMPLES, suite=(suite, read_golden(suite)))
    words = {name: verdict.word for name, verdict in verdicts.items() if name}
    assert len(words) == 7 and set(words.values()) <= {"unfaithful", "fragile"}, words


def test_common_r_idioms_reach_the_suite(cli, needs_r, judge, tmp_path):
    (tmp_path / "a b").mkdir()
    (tmp_path / "aula.R").write_text(
        """if (!require(purrr)) install.packages("purrr")
taxa <- 0.5
corrige <- function(v) UseMethod("corrige")
corrige.default <- function(v) map_dbl(v, ~ .x * taxa)
corrige(c(100, 30))
taxa <- 9"""
    )
    cli("init", "aula.R", "--out", "suite", cwd=tmp_path, env={"TMPDIR": str(tmp_path / "a b")})
    suite = find_suite(tmp_path / "suite")
    verdicts = judge("def corrige(v): return v * 0.5", suite=(suite, read_golden(suite)))
    assert [(name, v.word) for name, v in verdicts.items() if name] == [("corrige", "faithful")]


def test_a_helper_may_be_left_out_or_written_otherwise_but_not_wrongly(
    cli, needs_r, judge, tmp_path
):
    (tmp_path / "aula.R").write_text(
        "pontos <- function(g) ifelse(g > 2, 7, 3)\ntotal <- function(gs) sum(pontos(gs))\n"
        "total(c(1, 5, 4))"
    )
    cli("init", "aula.R", "--out", "suite", cwd=tmp_path)
    suite = find_suite(tmp_path / "suite")

    def words(source):
        verdicts = judge(source, suite=(suite, read_golden(suite)))
        return verdicts["pontos"].word, verdicts["total"].word

    # 0 * NaN keeps a gap, as ifelse does.
    inline = "def total(gs): return sum(7 if g > 2 else 3 + 0 * g for g in gs)"
    by_item = "def pontos(g): return 7 if g > 2 else 3 + 0 * g\ndef total(gs): return sum(map(pontos, gs))"
    whole = "def pontos(g): return [7 if n > 2 else 3 + 0 * n for n in g]\ntotal = lambda gs: sum(pontos(gs))"
    assert words(inline) == words(by_item) == ("not checked", "faithful")
    assert words(whole) == ("faithful", "faithful")
    for slip in (("> 2", ">= 2"), ("7 if", "8 if")):
        assert words(whole.replace(*slip)) == ("unfaithful", "unfaithful")
