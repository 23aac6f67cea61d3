"""`fit` against statsmodels and R."""

import math
import unicodedata
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import pandas as pd

from gd.checking.verdicts import Verdict, bounded, not_run
from gd.errors import InputError
from gd.files import BUNDLED, read_text
from gd.live_r.session import RSession
from gd.regression import Fit, fit
from gd.regression.peers import columns_for_r, statsmodels_fit
from gd.values.python import MOST_ITEMS, from_python
from gd.values.value import plain

LIVE = "R's lm or glm"
RELATIVE = {"coefficients": 1e-8, "std_errors": 1e-6}
SHIPPED = {  # with statsmodels
    "gaussian": ("stackloss", "STACKLOSS ~ AIRFLOW * WATERTEMP + log(ACIDCONC)"),
    "binomial": ("spector", "GRADE ~ GPA + TUCE + factor(PSI)"),
    "poisson": ("cpunish", "EXECUTIONS ~ log(INCOME) + PERPOVERTY + SOUTH"),
}


def checks(r: RSession | None) -> Iterator[Verdict]:
    """Compare `fit` with its peers on one data set for each family."""
    for family, (name, formula) in SHIPPED.items():
        frame = import_module(f"statsmodels.datasets.{name}").load_pandas().data
        yield from peer_checks(fit(formula, frame, family), frame, r)


def peer_checks(result: Fit, frame: pd.DataFrame, r: RSession | None) -> list[Verdict]:
    """The verdicts of statsmodels and of live R on a fit."""
    model = result.formula, frame, result.family
    subject, ours = f"fit, {result.family}", result.as_dict()
    in_r = _verdict(subject, LIVE, ours, r_fit(r, *model)) if r else not_run(subject, LIVE)
    in_r.live = True
    try:
        return [_verdict(subject, "statsmodels", ours, statsmodels_fit(result)), in_r]
    except InputError as error:
        return [not_run(subject, "statsmodels", str(error)), in_r]


def r_fit(r: RSession, formula: str, frame: pd.DataFrame, family: str) -> dict[str, Any]:
    """R's fit of a model, or an "error". R reads a file of its own itself, to check our reading.

    R runs the formula, so a user's must come from a `Fit`, which has checked and rewritten it.
    """
    columns, source = columns_for_r(formula, frame), frame.attrs.get("r_file")
    args = {"formula": plain(formula), "family": plain(family)}
    if source:
        names = [unicodedata.normalize("NFC", name) for name in frame.columns]
        args |= {key: plain(value) for key, value in (source | {"columns": names}).items()}
        text = frame.set_axis(names, axis=1).select_dtypes(object)
        columns = columns.select_dtypes(float).filter(text.columns)  # as from "R$ 1,50"
    if len(columns.columns):
        if len(columns) > MOST_ITEMS:
            return {"error": f"at most {MOST_ITEMS:,} rows can go to R"}
        args["data"] = from_python(columns)
    r.load(read_text(BUNDLED / "r_reference/fit.R"), {}, "fit.R")
    (outcome,) = r.run("fit_file" if source else "fit", [args], ["plain"], seconds=180)
    if outcome.value is None:
        return {"error": f"R stops: {outcome.message or 'it did not finish'}"}
    return {
        name: dict(zip(part.names or (), part.items, strict=True))
        if name in RELATIVE
        else part.items[0]
        for name, part in outcome.value.fields().items()
    }


def _verdict(subject: str, against: str, ours: dict[str, Any], theirs: dict[str, Any]) -> Verdict:
    if "error" in theirs:
        return not_run(subject, against, theirs["error"])
    shapes = [
        (side["nobs"], [(name, value is None) for name, value in side["coefficients"].items()])
        for side in (ours, theirs)
    ]
    if shapes[0] != shapes[1]:
        lost = [name for name, aliased in shapes[1][1] if (name, aliased) not in shapes[0][1]]
        detail = f"other rows, terms or aliased columns: {', '.join(lost) or theirs['nobs']}"
        return Verdict(subject, "unfaithful", against, detail=detail)
    verdict = bounded(subject, against, gaps(ours, theirs), "relative")
    verdict.cases = len(ours["coefficients"])
    return verdict


def gaps(ours: dict[str, Any], theirs: dict[str, Any]) -> Iterator[tuple[float, float]]:
    """Relative gaps and their bounds. A coefficient near zero is measured by its standard error,
    and a standard error near zero, as in a perfect fit, by the coefficients."""
    known = {name: value for name, value in ours["coefficients"].items() if value is not None}
    largest = max(map(abs, known.values()), default=0.0)
    for name, estimate in known.items():
        error = ours["std_errors"][name] or 0.0
        perfect = error < 1e-9 * (abs(estimate) or largest) or ours["deviance"] < 1e-20 * largest**2
        size = max(abs(estimate), largest if perfect else error) or 1.0
        yield abs(estimate - theirs["coefficients"][name]) / size, RELATIVE["coefficients"]
        other = theirs["std_errors"][name]
        if not perfect:
            yield (
                abs(error - (math.nan if other is None else other)) / error,
                RELATIVE["std_errors"],
            )
    yield (
        abs(ours["deviance"] - theirs["deviance"]) / max(ours["deviance"], 1.0),
        RELATIVE["std_errors"],
    )
