"""`check` on a notebook against running it once, and how `init` and `check` grow with the rows."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.grading import run

LESSON = """
library(dplyr)
library(ggplot2)
casos <- read.csv("casos.csv")
base <- casos |> mutate(lento = dias >= 365, log_valor = log(valor)) |> select(-ano)
por_vara <- base |> group_by(vara) |> summarise(n = n(), mediana = median(dias))
ggplot(por_vara, aes(vara, mediana)) + geom_col()
por_ano <- casos |> count(ano) |> mutate(acumulado = cumsum(n))
tabela <- table(base$vara, base$liminar)
media <- mean(base$valor)
quartis <- quantile(base$dias, c(0.25, 0.75))
correlacao <- cor(base$dias, base$log_valor)
modelo <- lm(dias ~ log_valor + liminar, base)
teste <- t.test(dias ~ liminar, base)
taxa <- mean(base$lento)
"""
CELLS = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd, statsmodels.formula.api as smf
from scipy import stats
casos = pd.read_csv("casos.csv")
base = casos.assign(lento=casos.dias >= 365, log_valor=np.log(casos.valor)).drop(columns="ano")
por_vara = base.groupby("vara").dias.agg(n="size", mediana="median"); por_vara
por_vara.mediana.plot.bar(); plt.show()
por_ano = casos.groupby("ano").size().to_frame("n").assign(acumulado=lambda d: d.n.cumsum())
tabela = pd.crosstab(base.vara, base.liminar); tabela
media, quartis = base.valor.mean(), base.dias.quantile([0.25, 0.75])
correlacao = base.dias.corr(base.log_valor)
modelo = smf.ols("dias ~ log_valor + liminar", base).fit(); print(modelo.summary())
teste = stats.ttest_ind(*(dias for _, dias in base.groupby("liminar").dias), equal_var=False)
taxa = base.lento.mean()
"""


def lay_out(folder, rows):
    random = np.random.default_rng(rows)
    columns = {
        "ano": random.integers(2015, 2025, rows),
        "vara": random.choice(list("abcde"), rows),
        "liminar": random.choice(["nao", "sim"], rows),
        "valor": random.lognormal(9, 1, rows).round(2),
        "dias": random.integers(10, 1500, rows),
    }
    folder.mkdir()
    pd.DataFrame(columns).to_csv(folder / "casos.csv", index=False)
    (folder / "aula.R").write_text(LESSON)
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [blank | {"source": line} for line in CELLS.strip().splitlines()]
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
    (folder / "aula.ipynb").write_text(json.dumps(notebook))


def main():
    with tempfile.TemporaryDirectory() as scratch:
        found = []
        for rows in (5_000, 50_000):
            lay_out(folder := Path(scratch, str(rows)), rows)
            notebook, suite = folder / "aula.ipynb", folder / "suite"
            init = run("gd", "init", folder / "aula.R", "--out", suite, repeats=1)
            check = run("gd", "check", notebook, "--suite", suite)
            peer, _ = run("jupyter", "execute", notebook)
            print(f"{rows:,} rows: init {init[0]:.1f} s; check {check[0]:.1f} s, ", end="")
            print(f"{peer / check[0]:.2f}x one run by `jupyter execute` ({peer:.1f} s)")
            found.append([*init, *check])
        growth = "rows x10, time and memory: init {:.1f}x and {:.1f}x; check {:.1f}x and {:.1f}x"
        print(growth.format(*np.divide(found[1], found[0])))


if __name__ == "__main__":
    main()
