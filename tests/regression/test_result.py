"""What is derived from a fit is what R's summary, confint and predict derive."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from gd.cli.fit import fit as command
from gd.errors import InputError
from gd.regression import fit
from gd.regression.peers import columns_for_r, statsmodels_fit

MODELS = [
    ("tempo ~ valor + assunto", "gaussian"),
    ("tempo ~ 0 + liminar:valor + offset(ano / 10)", "gaussian"),
    ("factor(procedente) ~ log(valor) + liminar + offset(tempo / 500)", "binomial"),
    ("recursos ~ assunto + valor + offset(log(tempo))", "poisson"),
    ("recursos ~ 0 + liminar", "poisson"),
]


@pytest.mark.parametrize(("formula", "family"), MODELS)
def test_tests_intervals_and_predictions_are_rs(r, sample, formula, family):
    result = fit(formula, sample, family)
    r.load(sample)
    if family == "gaussian":
        r(f"m <- lm({formula}, d); 0")
        assert result.rsquared == pytest.approx(r("summary(m)$r.squared").item())
        f_value, adjusted = r("with(summary(m), c(fstatistic[1], adj.r.squared))")
        assert f"R-squared: {adjusted:.4g}\nF-statistic: {f_value:.4g} on" in result.summary()
        assert_allclose(result.conf_int(level=0.9).T.stack(), r("confint(m, level = 0.9)"))
    else:
        r(f"m <- glm({formula}, {family}, d, epsilon = 1e-14); m <- update(m, start = coef(m)); 0")
        assert result.null_deviance == pytest.approx(r("m$null.deviance").item())
        assert_allclose(result.conf_int(method="wald").T.stack(), r("confint.default(m)"))
        # R interpolates the profile; a fine grid makes that close.
        assert_allclose(
            result.conf_int().T.stack(),
            r("confint(profile(m, del = 0.02, maxsteps = 200))"),
            rtol=1e-5,
        )
        assert_allclose(result.predict(type="response"), r("fitted(m)"))
    assert_allclose(result.tvalues, r("coef(summary(m))[, 3]"))
    assert_allclose(result.pvalues, r("coef(summary(m))[, 4]"), rtol=1e-6)
    assert [result.aic, result.df_resid, result.dropped] == pytest.approx(
        list(r("c(AIC(m), m$df.residual, length(m$na.action))"))
    )
    assert_allclose(result.predict(sample), r("predict(m, d)"))
    assert_allclose(result.predict(sample.iloc[[5]]), r("predict(m, d[6, ])"))


@pytest.mark.parametrize(
    ("formula", "family"),
    [*MODELS, ("tempo ~ ano + I(ano + 1)", "poisson"), ("tempo ~ 0", "gaussian")],
)
def test_statsmodels_agrees(sample, formula, family):
    obtained = fit(formula, sample, family).as_dict()
    for key, expected in statsmodels_fit(fit(formula, sample, family)).items():
        pair = (pd.Series(side, dtype=float) for side in (obtained[key], expected))
        pd.testing.assert_series_equal(*pair, rtol=1e-8, atol=0)


def test_r_gets_a_rewritten_formula_and_only_the_used_columns_cleaned():
    frame = pd.DataFrame(
        {
            "other": 0,
            "y": [True, None, False],
            "v": ["R$ 1.000,50", "", "R$ 2"],
            "a": ["x", None, "y"],
        }
    )
    result = fit("y~v+I(a=='x')", frame)
    table = columns_for_r(result.formula, frame)
    assert result.formula == 'y ~ v + I(a == "x")'
    assert table.dtypes.astype(str).to_dict() == {"y": "boolean", "v": "float64", "a": "object"}
    assert_allclose(table["v"], [1000.5, np.nan, 2])
    assert list(table["a"]) == ["x", None, "y"]
    with pytest.raises(InputError, match="cannot use print"):
        fit("y ~ v - print(v)", frame)


def test_predict_keeps_the_fitted_levels_and_the_new_index(sample):
    result = fit("tempo ~ relevel(factor(assunto), 'Telefonia') + factor(ano)", sample)
    new = pd.DataFrame({"assunto": ["Bancários", None], "ano": [2020.0, 2020]}, index=["p", "q"])
    expected = result.params.iloc[0] + result.params.filter(regex="Bancários|2020").sum()
    assert result.predict(new).to_dict() == pytest.approx({"p": expected, "q": np.nan}, nan_ok=True)
    with pytest.raises(InputError, match='not in the fit: "1999"'):
        result.predict(new.assign(ano=1999))
    with pytest.raises(InputError, match="no column ano"):
        result.predict(new[["assunto"]])


def test_editing_the_frame_afterwards_changes_nothing():
    frame = pd.DataFrame({"x": [1.0, 2, 3], "y": [2.0, 4, 6]})
    result = fit("y ~ x", frame)
    frame.loc[0, ["x", "y"]] = 100.0
    assert_allclose(result.predict(), [2, 4, 6])
    assert result.null_deviance == pytest.approx(8)


def test_the_summary_is_laid_out_like_rs():
    frame = pd.DataFrame({"a": [1, 2, 3, 4, None], "y": [1, 3, 4, 8, 9]})
    assert repr(fit("y ~ a + I(a)", frame).summary()).splitlines()[3:14] == [
        "Coefficients: (1 not defined because of singularities)",
        "             Estimate  Std. Error  t value  Pr(>|t|)",
        "(Intercept)      -1.5      1.1619   -1.291     0.326",
        "a                 2.2    0.424264    5.185    0.0352  *",
        "I(a)               NA          NA       NA        NA",
        "---",
        "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1",
        "",
        "Residual standard error: 0.9487 on 2 degrees of freedom",
        "Multiple R-squared: 0.9308, Adjusted R-squared: 0.8962",
        "F-statistic: 26.89 on 1 and 2 DF, p-value: 0.0352",
    ]


@pytest.mark.parametrize(
    ("values", "note"),
    [
        (["", "a"], "Empty cells of x"),
        (["31/01/2020", "01/02/2020"], "as.Date(x)"),
        (["1", "2"], "as.numeric(x)"),
    ],
)
def test_a_surprising_factor_is_noted(values, note):
    assert note in fit("y ~ x", pd.DataFrame({"x": values * 2, "y": [1, 2, 3, 5]})).summary()


@pytest.mark.parametrize("y", [[0, 0, 0], [1, 2, 3]])
def test_a_perfect_fit_is_still_valid_json(y):
    result = fit("y ~ x", pd.DataFrame({"x": [1, 2, 3], "y": y}))
    assert json.loads(json.dumps(result.as_dict(intervals=True), allow_nan=False))[
        "deviance"
    ] == pytest.approx(0)
    assert "Observations: 3 used" in result.summary()


def test_a_fit_can_be_saved(sample):
    result = fit("recursos ~ assunto", sample, "poisson")
    assert pickle.loads(pickle.dumps(result)).as_dict() == result.as_dict()


def test_a_null_model_that_overflows_does_not_spoil_the_summary(sample):
    result = fit("recursos ~ tempo + offset(9 * tempo)", sample, "poisson")
    assert result.deviance == pytest.approx(fit("recursos ~ tempo", sample, "poisson").deviance)
    assert "Null deviance: NA" in result.summary()


def test_json_never_merges_two_coefficients_of_one_name():
    frame = pd.DataFrame({"y": [1, 2, 4], "a": ["a", "b", "b"], "ab": [1, 5, 2]})
    with pytest.raises(InputError, match="Two coefficients are named ab"):
        fit("y ~ a + ab", frame).as_dict()


def test_the_plot_shows_the_gradient_falling(sample):
    result = fit("procedente ~ valor + I(liminar == '$^$')", sample, "binomial")
    ax = result.plot_convergence(Figure().subplots())
    ax.figure.draw_without_rendering()
    gradient = ax.lines[0].get_ydata()
    assert len(gradient) == result.steps
    assert gradient[-1] < 1e-6 < gradient[0]


def test_the_command_prints_the_fit(sample_path, sample):
    arguments = [str(sample_path), "procedente ~ valor + I(valor)", "--family", "binomial"]
    expected = fit(arguments[1], sample, "binomial")
    assert CliRunner().invoke(command, arguments).output == expected.summary() + "\n"
    payload = json.loads(CliRunner().invoke(command, [*arguments, "--json", "--intervals"]).output)
    assert payload == expected.as_dict(intervals=True)
    assert (payload["nobs"], payload["coefficients"]["I(valor)"]) == (294, None)
