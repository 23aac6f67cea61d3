"""A row that summarises others is named, wherever it is; a case is never taken for one."""

import numpy as np
import pandas as pd
import pytest

from gd.errors import InputError


@pytest.fixture
def cases(sample):
    columns = ["comarca", "assunto", "valor", "tempo", "recursos"]
    return sample[columns].dropna().head(60).sort_values("comarca")


def summary(block, label, statistic):
    return pd.DataFrame([{"comarca": label, **block.iloc[:, 2:].agg(statistic).round(1)}])


def saved(*parts):
    return pd.concat(parts).to_csv(index=False, sep=";", decimal=",")


@pytest.mark.parametrize("at", [0, 25, 60])
@pytest.mark.parametrize(
    ("label", "statistic"),
    [("TOTAL", "sum"), ("Média", "mean"), ("Average:", "mean"), ("TJSP", "sum"), ("", "sum")],
)
def test_a_summary_of_the_whole_table(read, cases, at, label, statistic):
    content = saved(cases[:at], summary(cases, label, statistic), cases[at:])
    with pytest.raises(InputError, match=f"row {at + 2} looks like a row of totals"):
        read(content + "Fonte: TJSP\nNota 1\nNota 2\nNota 3\n")


@pytest.mark.parametrize("is_above", [False, True])
@pytest.mark.parametrize(
    ("label", "statistic"),
    [("{} Total", "sum"), ("Total de {}", "sum"), ("Média {}", "mean"), ("", "sum")],
)
def test_a_summary_of_each_group(read, cases, is_above, label, statistic):
    parts = []
    for name, block in cases.groupby("comarca"):
        row = summary(block, label.format(name), statistic)
        parts += [row, block] if is_above else [block, row]
    table = pd.concat(parts)[cases.columns]
    rows = ", ".join(map(str, np.flatnonzero(table["assunto"].isna()) + 2))
    with pytest.raises(InputError, match=f"rows {rows} look like"):
        read(saved(table))


@pytest.mark.parametrize(("label", "at"), [("Subtotal", 30), ("Total geral", 30), ("Total", 60)])
def test_some_labels_are_totals_even_if_they_do_not_add_up(read, cases, label, at):
    with pytest.raises(InputError, match=f"row {at + 2} looks"):
        read(saved(cases[:at], summary(cases[5:9], label, "sum"), cases[at:]))


def test_a_case_that_equals_the_sums_is_a_case(read, cases):
    last = summary(cases, "Santos", "sum").assign(assunto="Telefonia")
    assert len(read(saved(cases, last))) == 61
    assert len(read("y,x\n1,2\n2,1\n1,3\n3,1\n2,2\n1,1\n10,10")) == 7


@pytest.mark.parametrize("seed", range(5))
def test_levels_with_such_words_are_levels(read, cases, seed):
    levels = ["Total", "Parcial", "Média", "Perda Total", "Banco do Brasil", ""]
    table = cases.assign(assunto=np.random.default_rng(seed).choice(levels, 60))
    assert list(read(saved(table))["assunto"]) == list(table["assunto"])
