"""Court data with R's fits, and NIST's certified regressions. These read ../shared/real-data."""

import json

import numpy as np
import pandas as pd
import pytest

from gd.errors import InputError
from gd.regression import SeparationError, fit
from gd.regression.tables import read_table

# Correct digits of the exact solution once the design is rounded to doubles.
NIST_LIMITS = {"Norris": 14.1, "Pontius": 13.5, "NoInt1": 14.7, "NoInt2": 15, "Filip": 7.6}
NIST_LIMITS |= {"Longley": 14.6, "Wampler2": 13.2} | {f"Wampler{i}": 15 for i in (1, 3, 4, 5)}


@pytest.mark.parametrize("read", [read_table, pd.read_csv])
def test_court_data_gives_rs_recorded_fits(real_data, read):
    folder = real_data / "jurimetrics"
    for expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")):
        frame = read(folder / expected["file"])
        obtained = fit(expected["formula"], frame, expected["family"]).as_dict()
        assert list(obtained["coefficients"]) == list(expected["coefficients"])
        for key, rel in {
            "coefficients": 1e-8,
            "std_errors": 1e-6,
            "deviance": 1e-10,
            "nobs": 0,
        }.items():
            pair = (pd.Series(side[key], dtype=float) for side in (obtained, expected))
            np.testing.assert_allclose(*pair, rtol=rel)


def test_the_unsold_lots_are_named(real_data):
    frame = read_table(real_data / "jurimetrics" / "leiloes.csv")
    with pytest.raises(SeparationError, match=r'\(25\) where tipo is "presencial"'):
        fit("factor(vendeu) ~ log1p(valor_avaliacao_inicial) + tipo", frame, "binomial")


@pytest.mark.parametrize(
    ("name", "formula", "family"),
    [
        ("arbitragem", "digital ~ status + assunto", "gaussian"),
        ("consumo", "tempo ~ comarca + dec_val", "gaussian"),
        ("litigiosidade", "novos ~ ufn + factor(ano) + idhm", "poisson"),
        ("pnud_2010", "espvida ~ regiao_nm * gini + uf_sigla", "gaussian"),
    ],
)
def test_other_formulas_give_live_rs_fits(r, real_data, name, formula, family):
    r.load(path := real_data / "jurimetrics" / f"{name}.csv")
    r.assert_agrees(fit(formula, read_table(path), family), formula)


def test_the_totals_among_cnjs_subjects_are_named(r, real_data, tmp_path):
    path = real_data / "jurimetrics" / "assuntos_2019.csv"
    with pytest.raises(InputError, match="rows 1327, 2774, 4385, 6113 look like rows of totals"):
        read_table(path)
    cases = [line for line in path.read_bytes().splitlines(True) if b'"Total"' not in line]
    (path := tmp_path / "cases.csv").write_bytes(b"".join(cases))
    r.load(path)
    models = {"total ~ tribunal": "poisson", "I(x1_grau > 0) ~ juizado_especial": "binomial"}
    for formula, family in models.items():
        r.assert_agrees(fit(formula, read_table(path), family), formula)


def test_a_column_that_is_only_rounding_does_not_pass_for_a_fit(r, real_data):
    r.load(path := real_data / "jurimetrics" / "leiloes.csv")
    formula = "factor(vendeu) ~ as.Date(data_edital) * tipo:modalidade * valor_avaliacao_inicial"
    with pytest.raises(SeparationError):
        fit(formula, read_table(path), "binomial")
    assert r(f"max(abs(predict(glm({formula}, binomial, d))))").item() > 15


@pytest.mark.parametrize(("name", "limit"), NIST_LIMITS.items())
def test_nist_digits_are_at_the_limit(real_data, name, limit):
    certified = json.loads((real_data / "nist" / "certified.json").read_text())[name]
    result = fit(certified["formula"], read_table(real_data / "nist" / certified["file"]))
    np.testing.assert_allclose(result.params, certified["coefficients"], rtol=10 ** (1 - limit))
    np.testing.assert_allclose(result.bse, certified["std_errors"], rtol=1e-6, atol=1e-14)
