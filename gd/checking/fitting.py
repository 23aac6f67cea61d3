"""`fit` on a user's file, and its check against statsmodels and R."""

from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from gd.checking.verdicts import Judgement
from gd.errors import InputError
from gd.regression import Fit, fit
from gd.regression.syntax import parse
from gd.regression.tables import read_table


def fit_file(
    file: Path, formula: str, family: str, options: dict[str, str]
) -> tuple[Fit, pd.DataFrame]:
    frame = read_table(file, sheet=options.get("sheet"), decimal=options.get("decimal"))
    frame = _spelled_as(parse(formula).names(), frame)
    return fit(formula, frame, family), frame


def _spelled_as(names: list[str], frame: pd.DataFrame) -> pd.DataFrame:
    """Exports change a header's letter case; where just one column can be meant, it is taken."""
    spellings = {}
    for name in set(names) - set(frame.columns):
        alike = [column for column in frame.columns if str(column).casefold() == name.casefold()]
        if len(alike) == 1 and alike[0] not in names:
            spellings[alike[0]] = name
    return frame.rename(columns=spellings)


def verify_fit(result: Fit, frame: pd.DataFrame, mode: str) -> Judgement:
    from gd.checking.crosschecks.regression import peer_checks
    from gd.live_r.session import open_r

    with ExitStack() as stack:
        r, no_r = open_r(stack, mode)
        statsmodels, in_r = peer_checks(result, frame, r)
        in_r.detail = in_r.detail or no_r
        if in_r.status == "not run" and (mode == "require" or statsmodels.status == "not run"):
            raise InputError(f"The fit could not be checked: {in_r.detail}. Leave out --verify.")
        return Judgement(result.formula, [statsmodels, in_r], live_r=r.platform if r else None)
