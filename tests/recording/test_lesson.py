"""What a lesson's one run finds, in real R."""

import http.server
import re
import threading
from collections import Counter

import pytest

from gd.live_r.session import RSession
from gd.recording.examples import add_functions
from gd.recording.lesson import run_lesson
from gd.recording.outline import candidates, skipped
from gd.recording.scripts.flow import Flow
from gd.suites.golden import read_golden
from gd.suites.spec import Spec
from gd.suites.suite import find_suite


@pytest.fixture
def run(needs_r, tmp_path):
    def run(text, name="aula.R", **files):
        for other, content in ({name: text} | files).items():
            (tmp_path / other).write_text(content)
        with RSession(online=True) as r:
            lesson, spec = run_lesson(r, tmp_path / name, 2), Spec()
            add_functions(r, lesson, tmp_path / "suite", spec)
        return lesson, spec

    return run


def chunk(code, options=""):
    return f"```{{r{options}}}\n{code}\n```\n"


def test_knitr_decides_what_runs(run):
    text = "".join(
        [
            "---\nparams:\n  k: 3\n---\n",
            chunk("a <- params$k; never <- FALSE"),
            chunk("wrong <- 1", " eval=never"),
            chunk("#| eval: no\nwrong <- 2"),
            chunk("b <- a", " later, eval=FALSE"),
            chunk("<<later>>"),
            chunk("", ' child="_child.Rmd"'),
            "````{verbatim}\n" + chunk("wrong <- 3") + "````\n",
            "```{bash}\ntouch wrong\n```\nInline: `r d <- 4`.\n",
            chunk("knitr::opts_chunk$set(eval = FALSE)"),
            chunk("wrong <- 4"),
        ]
    )
    lesson, _ = run(text, "aula.Rmd", **{"_child.Rmd": chunk("c <- 5")})
    assert [s.assigns for s in lesson.steps if s.assigns and not s.printed] == [
        "params",
        "a",
        "never",
        "b",
        "c",
        "d",
    ]
    assert not [step.error for step in lesson.steps if step.error]


def test_it_goes_past_failures_and_says_what_each_cost(run):
    lesson, _ = run(
        """library(naoexiste); library(nemeste)
base <- abjAusente::consumo
n <- nrow(base)
quebrado <- 1 2
repeat {}
carros <- subset(mtcars, cyl > 4)
carros$kml <- sem_funcao(carros$mpg)
media <- mean(carros$mpg)
bom <- mean(mtcars$hp)
cores <- viridis::viridis(2)
mtcars |> subset(am == 1) |> knitr::kable() |> kableExtra::kable_styling()
p <- ggplot2::ggplot(head(mtcars, 3)) + ggthemes::theme_few()
p + ggplot2::labs(x = "")"""
    )
    flow = Flow(lesson.steps)
    assert lesson.absent[:3] == ["naoexiste", "nemeste", "abjAusente"]
    assert [re.sub(r":.*;", ":", line) for line in skipped(lesson, flow)] == [
        "line 2: that cost base, n",
        "line 4: that cost quebrado",
        "line 5: that cost nothing named",
        "line 7: that cost carros, media",
    ]
    assert candidates(lesson, flow)[:2] == (["bom"], ["line_11", "line_12"])
    assert [s.code for s in lesson.steps if s.assigns == "line_11"] == [
        "line_11 <- mtcars |> subset(am == 1)"
    ]


def test_a_case_is_the_lessons_own_call_or_the_function_is_set_aside(run):
    _, spec = run(
        """library(dplyr); source("lib.R")
valor <- c(100, 200)
media_de <- function(base, x) pull(summarise(base, mean({{ x }})))
media_de(tibble(valor = c(1, 3)), valor)
opts <- new.env(); opts$floor <- 0.5
at_least <- function(x) max(x, opts$floor)
at_least(0)
do_arquivo <- function(arquivo) sum(read.csv(arquivo)$v)
do_arquivo("dados.csv")
com_arquivo <- function(k) k * sum(read.csv("dados.csv")$v)
com_arquivo(2)
nome <- function(x) deparse(substitute(x))
nome(valor)""",
        **{"lib.R": ".twice <- function(x) 2 * x\n.twice(4)", "dados.csv": "v\n1\n2\n"},
    )
    assert list(spec.functions) == [".twice", "media_de", "at_least", "do_arquivo", "com_arquivo"]
    assert spec.functions["media_de"].cases["example-1"].endswith("x = quote(valor))")
    assert "another value" in spec.set_aside["nome"]


def test_functions_that_read_a_file_or_take_a_column_are_checked(cli, needs_r, judge, tmp_path):
    (tmp_path / "dados.csv").write_text("a,b\n1,5\n2,7\n4,6\n")
    (tmp_path / "aula.R").write_text(
        """total <- function(arquivo) sum(read.csv(arquivo)$a)
vezes <- function(k) k * sum(read.csv("dados.csv")$b)
maior <- function(base, coluna) dplyr::pull(dplyr::summarise(base, max({{ coluna }})))
total("dados.csv"); vezes(2); maior(read.csv("dados.csv"), b)"""
    )
    cli("init", "aula.R", "--out", "suite", cwd=tmp_path)
    suite = find_suite(tmp_path / "suite")
    source = """import pandas as pd
def total(arquivo): return pd.read_csv(arquivo).a.sum(skipna=False)
def vezes(k): return k * pd.read_csv("C:/aula/dados.csv").b.sum()
def maior(base, coluna): return base[coluna].astype(float).max(skipna=False)"""
    verdicts = judge(source, suite=(suite, read_golden(suite)))
    assert [v.word for name, v in verdicts.items() if name] == ["faithful"] * 3
    copied = judge(
        source.replace("pd.read_csv(arquivo).a.sum(skipna=False)", "7"),
        suite=(suite, read_golden(suite)),
    )
    assert copied["total"].word == "unfaithful"


def test_replays_repeat_no_side_effect_and_a_download_becomes_an_input(cli, needs_r, tmp_path):
    hits = Counter()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            hits[self.path] += 1
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"v\n" + b"".join(b"%d\n" % (i * i) for i in range(30)))

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        (tmp_path / "aula.R").write_text(
            f"""d <- read.csv("{address}/d.csv")
total <- {{ try(readLines(url("{address}/effect"))); try(cat(1, file = "{tmp_path}/out")); sum(d$v) }}"""
        )
        done = cli(
            "init",
            "aula.R",
            "--out",
            "suite",
            "--json",
            cwd=tmp_path,
            env={"no_proxy": "127.0.0.1"},
        )
        server.shutdown()
    assert list(done.json["suites"][0]["cases"]) == ["total"]
    assert hits == {"/d.csv": 1, "/effect": 1} and not (tmp_path / "out").exists()


def test_the_r_files_define_no_name_twice(root):
    texts = "".join(file.read_text() for file in root.glob("gd/live_r/R/*.R"))
    names = Counter(re.findall(r"^([\w.]+) <- ", texts, re.M))
    assert names.most_common(1)[0][1] == 1
