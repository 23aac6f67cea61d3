"""`fit` on a user's file, and its check against statsmodels and R."""

from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from gd.errors import InputError
from gd.parity.results import Verification
from gd.regression import Fit, fit
from gd.regression.tables import read_table


def fit_file(
    file: Path, formula: str, family: str, options: dict[str, str]
) -> tuple[Fit, pd.DataFrame]:
    frame = read_table(file, sheet=options.get("sheet"), decimal=options.get("decimal"))
    return fit(formula, frame, family), frame


def verify_fit(result: Fit, frame: pd.DataFrame, mode: str) -> Verification:
    from gd.crosschecks.regression import peer_checks
    from gd.runners.r_session import open_r

    with ExitStack() as stack:
        r, no_r = open_r(stack, mode)
        statsmodels, in_r = peer_checks(result, frame, r)
        in_r.detail = in_r.detail or no_r
        if statsmodels.status == in_r.status == "not run" or (mode, in_r.status) == (
            "require",
            "not run",
        ):
            raise InputError(
                f"The fit could not be checked: {in_r.detail}. Leave out --verify to see it."
            )
        return Verification([statsmodels, in_r], live_r=r.platform if r else None)
