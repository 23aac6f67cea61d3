"""`logistic`, run to convergence, against maximum likelihood."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from statsmodels.discrete.discrete_model import Logit

from gd.checking.crosschecks.regression import LIVE, r_fit
from gd.checking.verdicts import Verdict, bounded, not_run
from gd.files import BUNDLED
from gd.live_r.session import RSession
from gd.methods.logistic_descent import logistic

RATE, TOL = 1.0, 1e-10


def sample() -> pd.DataFrame:
    return pd.read_csv(BUNDLED / "data/logistic/synthetic.csv")


def checks(r: RSession | None) -> list[Verdict]:
    frame = sample()
    x, y = frame[["amount", "duration"]], frame["won"]
    ours = logistic(x, y, RATE, TOL, max_iter=100_000)
    theta = np.array([ours.intercept, *ours.weights])
    model = Logit(y.to_numpy(), np.column_stack([np.ones(len(y)), x]))
    best = model.fit(disp=False, tol=1e-14).params
    # The rule leaves a gradient of at most sqrt(p) tol / rate; the least curvature turns that
    # into a distance.
    curvature = np.linalg.eigvalsh(-model.hessian(best) / len(y))[0]
    most = np.sqrt(len(best)) * TOL / RATE / curvature

    def row(against: str, theirs: object) -> Verdict:
        gap = float(np.linalg.norm(theta - np.asarray(theirs)))
        return bounded("logistic", against, [(gap, most)], "gradient / curvature")

    in_r = not_run("logistic", LIVE)
    if r:
        in_r = row(LIVE, list(r_fit(r, "won ~ .", frame, "binomial")["coefficients"].values()))
    in_r.live = True
    return [row("statsmodels Logit", best), in_r]


def drawings() -> dict[str, Callable[..., None]]:
    """The report's figure, by caption."""
    from gd import plots

    frame = sample()
    draw = partial(plots.logistic_loss, x=frame.drop(columns="won"), y=frame["won"])
    return {"The loss of logistic, on synthetic data.": draw}
