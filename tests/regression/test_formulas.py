"""Formulas mean what they mean in R: each is given to live R too."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gd.errors import InputError
from gd.r.collation import dictionary_key
from gd.regression import fit
from gd.regression.design import build_design
from gd.regression.syntax import parse

QUICK = settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture(scope="module")
def frame():
    random, rows = np.random.default_rng(1), 150
    table = pd.DataFrame(
        {
            "y": random.normal(size=rows),
            "x": random.uniform(1, 9, rows),
            "z": random.normal(size=rows),
            "a": random.choice(["Tutela", "acordo", "Óbito"], rows),
            "b": random.choice(["PF-PF", "nPF-PF"], rows),
            "c": random.choice(["", "sim", "não"], rows),
            "ok": random.choice([True, False], rows).astype(object),
            "n": random.choice([2, 10, 100_000], rows),
            "valor da ação": random.uniform(size=rows),
            "dia": random.choice(["2020-01-31", "2020-03-01", "2021-12-25"], rows),
        }
    )
    table.loc[:2, "a"] = "só com NA"
    table.loc[:4, "x"] = np.nan
    table.loc[7, ["ok", "b"]] = np.nan
    return table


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


@pytest.mark.parametrize(
    "number",
    [
        "100000",
        "123456",
        "1e5",
        "0.0001",
        "0.00012",
        "1e15",
        "1.10",
        "1e-300",
        "1234567890123456789",
    ],
)
def test_numbers_are_spelt_as_r_spells_them(r, number):
    assert parse(number).text == r(f"setNames(0, deparse(quote({number})))").index[0]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ Dia", "no column Dia. Did you mean dia"),
        ("y ~ valor_da_acao", "Did you mean `valor da ação`"),
        ("y ~ qqq", "The columns are: y, x"),
        ("y ~ valor da ação", "unexpected da at character 11.*backticks"),
        ("y = x", "Write ~"),
        ("y + x", "needs a response"),
        ("~ x", "unexpected ~"),
        ("", "ends too soon"),
        ("y ~ log(x", "closing parenthesis"),
        ("y ~ I(a == “sim”)", "Quotes must be straight"),
        ("y ~ x / 1000", r"inside I\(\)"),
        ("y ~ 'x'", "without quotes"),
        ("'y' ~ x", "without quotes"),
        ("y ~ x^0.5", r"write I\(x\^2\)"),
        ("y ~ x + (1 | a)", "no random effects"),
        ("y ~ y:x", "y is the response"),
        ("y ~ log(a)", r"In log\(a\): a number is needed"),
        ("y ~ log(x, 2, 3)", "too many"),
        ("y ~ poly(x, 2)", "cannot use poly"),
        ("y ~ relevel(a, 'tutela')", 'ref must be one of "acordo"'),
        ("y ~ as.Date(a)", "is not a date"),
        ("y ~ as.Date(n)", "not days since 1970"),
        ("y ~ as.numeric(factor(n))", "positions of the levels"),
        ("y ~ I(a > 1)", "put in order"),
        ("y ~ log(n - 2)", r"infinite .* first in row \d+\. log\(0\)"),
        ("y ~ log(-x)", r"No rows are left.*log\(-x\) is missing in 150 of 150"),
        ("y ~ factor(n > 0)", "in every row used"),
        ("y ~ factor(x) * factor(z)", "limits are 2,000 coefficients"),
        (
            "y ~ (" + " + ".join(f"log(x + {i})" for i in range(40)) + ")^40",
            "more than 2,000 terms",
        ),
        ("y ~ " + "log(" * 60 + "x" + ")" * 60, "nests more than 50"),
        ("y ~ I(x" + " + x" * 400 + ")", "chains more than 300"),
        ("y ~ " + "x" * 30_000, "longer than 20,000"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_formula_is_explained(frame, formula, message):
    with pytest.raises(InputError, match=message):
        fit(formula, frame)


def test_the_longest_chain_allowed_is_evaluated(frame):
    long, short = fit("y ~ I(z" + " + z" * 295 + ")", frame), fit("y ~ z", frame)
    assert 296 * long.params.iloc[1] == pytest.approx(short.params["z"])


@pytest.mark.parametrize(
    "call", ["open({}, 'w')", "I(file.create({}))", "x.to_csv({})", "__import__('os').mkdir({})"]
)
def test_a_formula_runs_no_other_code(frame, tmp_path, call):
    target = tmp_path / "made"
    with pytest.raises(InputError):
        fit("y ~ " + call.format(repr(target.as_posix())), frame)
    assert not target.exists()


def test_any_text_gives_a_fit_or_an_input_error(frame):
    atoms = st.sampled_from(["x", "a", "ok", "dia", ".", "0", "1", "2", "'sim'", "TRUE"])
    functions = [
        "",
        "I",
        "log",
        "factor",
        "offset",
        "relevel",
        "as.Date",
        "as.numeric",
        "is.na",
        "c",
        "-",
        "!",
    ]
    joints = st.sampled_from([*"+-*/:^&|<~,", "==", "%in%"])
    expressions = st.recursive(
        atoms,
        lambda inner: (
            st.builds("{} {} {}".format, inner, joints, inner)
            | st.builds("{}({})".format, st.sampled_from(functions), inner)
        ),
        max_leaves=4,
    )

    @QUICK
    @given(st.just("y") | expressions, expressions)
    def check(left, right):
        try:
            result = fit(f"{left} ~ {right}", frame)
        except InputError as error:
            assert str(error).endswith((".", "?", "assunto"))
        else:
            assert parse(result.formula).text == result.formula
            assert np.isfinite(result.predict()).all()

    check()
