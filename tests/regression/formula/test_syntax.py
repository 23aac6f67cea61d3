"""Any text is a formula or gets an explanation, and none of it runs as code."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gd.errors import InputError
from gd.regression import fit
from gd.regression.formula.syntax import parse

QUICK = settings.get_profile("formulas")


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
