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


@pytest.mark.parametrize(
    ("label", "at"),
    [
        ("Subtotal", 30),
        ("Total geral", 30),
        ("Total de 2023", 30),
        ("Total 2023", 0),
        ("Total", 60),
    ],
)
def test_some_labels_are_totals_even_if_they_do_not_add_up(read, cases, label, at):
    stale = summary(cases[5:9], label, "sum").assign(assunto="Telefonia")[cases.columns]
    with pytest.raises(InputError, match=f"row {at + 2} looks"):
        read(saved(cases[:at], stale, cases[at:]))


@pytest.mark.parametrize("label", ["Subtotal", "Total", "Média", "Mediana:"])
@pytest.mark.parametrize("each_group", [False, True])
def test_so_are_they_in_a_later_column_of_a_full_row(read, cases, label, each_group):
    parts = []
    for _, block in cases.groupby("comarca") if each_group else [(None, cases)]:
        stale = summary(block[1:], block["comarca"].iloc[0], "max").assign(assunto=label)
        parts += [block, stale]
    rows = ", ".join(map(str, np.flatnonzero(pd.concat(parts)["assunto"] == label) + 2))
    with pytest.raises(InputError, match=f"rows? {rows} look"):
        read(saved(*parts))


def test_a_phrase_is_a_total_if_its_row_lacks_what_every_case_has(read, cases):
    stale = summary(cases[5:9], "Perda total", "sum")
    with pytest.raises(InputError, match="row 32 looks"):
        read(saved(cases[:30], stale.assign(assunto="-"), cases[30:]))
    assert len(read(saved(cases[:30], stale.assign(assunto="Telefonia"), cases[30:]))) == 61


def test_a_single_grade_of_a_scale_is_a_level(read):
    assert len(read("complexidade,y\nAlta,9\nBaixa,2\nAlta,7\nMédia,5")) == 4


def test_a_case_that_equals_the_sums_is_a_case(read, cases):
    last = summary(cases, "Santos", "sum").assign(assunto="Telefonia")
    assert len(read(saved(cases, last))) == 61
    assert len(read("y,x\n1,2\n2,1\n1,3\n3,1\n2,2\n1,1\n10,10")) == 7


@pytest.mark.parametrize("seed", range(5))
def test_levels_with_such_words_are_levels(read, cases, seed):
    levels = ["Total", "Parcial", "Média", "Perda Total", "Banco do Brasil", ""]
    table = cases.assign(assunto=np.random.default_rng(seed).choice(levels, 60))
    assert list(read(saved(table))["assunto"]) == list(table["assunto"])


@pytest.mark.parametrize("at", [0, 4, 8])
def test_a_total_of_small_numbers_under_any_label(read, at):
    rows = [f"2023,{n}ª Vara,{n % 3 + 1},{n % 2}" for n in range(8)]
    rows.insert(at, "2023,Foro Central,15,4")
    with pytest.raises(InputError, match=f"row {at + 2} looks"):
        read("\n".join(["ano,vara,juris,y", *rows]))


def test_regions_among_their_states(read):
    content = """uf;novos;juízes
        Norte;690;31\nAcre;120;9\nPará;570;22
        Sul;2450;85\nParaná;1100;41\nRio Grande do Sul;1350;44
        Sudeste;13300;320\nSão Paulo;9000;200\nMinas Gerais;4300;120"""
    with pytest.raises(InputError, match="rows 2, 5, 8 look"):
        read(content)


def test_a_long_table_is_searched_in_the_middle_too(read, cases):
    half = pd.concat([cases] * 50)
    with pytest.raises(InputError, match="row 3002 looks"):
        read(saved(half, summary(half, "Total de 2022", "sum"), half))
