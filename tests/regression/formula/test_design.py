"""Formulas mean what they mean in R: each is given to live R too."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gd.r.collation import dictionary_key
from gd.regression import fit
from gd.regression.formula.design import build_design

QUICK = settings.get_profile("formulas")


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ 1",
        "y ~ 0",
        "y ~ .",
        "y ~ . - x - dia",
        "log(x) ~ . - 1",
        "y ~ x + a",
        "y ~ b:x + a + x",
        "y ~ a:b",
        "y ~ 0 + a:b + x",
        "y ~ 0 + x:a + b",
        "y ~ -1 + ok + a",
        "y ~ a * b * x - a:b:x",
        "y ~ (a + b + x)^2",
        "y ~ (x + z)**2 + x^2",
        "y ~ a / x + z %in% b",
        "y ~ y + c",
        "y ~ x + 0 + 1",
        "y ~ (x - 1) * b",
        "y ~ dia",
        "y ~ as.Date(dia) + I(dia > '2020-02-01')",
        'y ~ as.Date(dia, format = "%Y-%m-%d") * b',
        "y~I(x^2)+I( x**.5 )+I(-x^-1)+I(2^-x^2)+I(x/100000)+I(z*1e3+.50)",
        "y ~ I(x %% 2) + I(x%/%2L) + I((x - z) / 0.0001)",
        "y ~ I(a=='Óbito') + I(x>=5&z<0) + I(!ok|x>8) + (n != 2)",
        'y ~ I(a %in% c("acordo", "Tutela")) + I(n == "10") + is.na(x)',
        "y ~ I(x > 0) + I(ok * z) + I(ok == TRUE)",
        "y ~ log(x) + log1p(x) + sqrt(x) + exp(z) + abs(z) + log(n, base = 2)",
        "y ~ log10(x) + log2(n) + log(z)",
        "y ~ factor(n) + as.factor(ok) + factor(n / 4)",
        "y ~ relevel(factor(a), ref = 'Tutela') * x",
        "y ~ `valor da ação` * b + log(`valor da ação`) + `x`",
        "y ~ z + offset(log(x)) + offset(z)",
        "ok ~ x + as.numeric(b == 'PF-PF')",
        "y ~ x + z + I(x + z) + I(0 * x) + a",
    ],
)
def test_the_fit_is_rs(r, frame, formula):
    r.load(frame)
    r.assert_agrees(fit(formula, frame), formula)


variables = st.sampled_from(["x", "z", "a", "b", "ok", "log(x)"])
term_lists = st.recursive(
    variables,
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from([*"++-*:/", "%in%"]), inner)
        | st.builds("({}){}".format, inner, st.sampled_from(["", "^2", "^3"]))
    ),
    max_leaves=7,
)


def test_any_crossing_of_terms_gives_rs_columns(r, frame):
    r.load(frame)
    r("icuSetCollate(locale = 'pt_BR'); 0")

    @QUICK
    @given(st.sampled_from(["", "0 + ", "-1 + "]), term_lists.filter(lambda t: "^2^" not in t))
    def check(intercept, terms):
        formula = f"y ~ {intercept}{terms}"
        expected = r(f"colSums(model.matrix(lm({formula}, d)))")
        design = build_design(formula, frame)
        assert design.names == list(expected.index)
        np.testing.assert_allclose([x.sum() for x in design.columns], expected, atol=1e-9)

    check()


def test_levels_sort_as_in_brazilian_r(r):
    r("icuSetCollate(locale = 'pt_BR'); 0")

    @QUICK
    @given(
        st.lists(st.text("aAáàâãÁbcçCeéêoóõºª12 -_.,/()'$§+", max_size=4), min_size=2, unique=True)
    )
    def check(levels):
        order = r(f"order(c({', '.join(map(r.quote, levels))}))")
        assert sorted(levels, key=dictionary_key) == [levels[int(i) - 1] for i in order]

    check()
