"""`gd-parity fit`: regression on a user's file."""

import sys
from pathlib import Path

import click

from gd.cli import shared, verifying


@click.command()
@click.argument("data", type=shared.PATH)
@click.argument("formula")
@click.option(
    "--family",
    type=click.Choice(["gaussian", "binomial", "poisson"]),
    default="gaussian",
    show_default=True,
    help="Linear, logistic or count regression.",
)
@click.option("--sheet", help="The sheet of a workbook, or the data frame of an .rda file.")
@click.option(
    "--decimal",
    type=click.Choice([",", "."]),
    help="The decimal mark, for columns such as 1.234 that can be read either way.",
)
@click.option("--intervals", is_flag=True, help="Add 95% confidence intervals, as R's confint.")
@click.option("--verify", is_flag=True, help="Compare the fit with statsmodels, and with live R.")
@shared.r_mode
@shared.report
@shared.as_json
def fit(
    data: Path,
    formula: str,
    family: str,
    sheet: str | None,
    decimal: str | None,
    intervals: bool,
    verify: bool,
    mode: str,
    report: Path | None,
    as_json: bool,
) -> None:
    """Fit an R FORMULA to the table in DATA by gradient descent.

    DATA is a .csv, .xlsx, .rds or .rda file. FORMULA goes in quotes: "tempo ~ valor + assunto".
    """
    from gd.checking.fitting import fit_file, verify_fit

    options = {name: value for name, value in (("sheet", sheet), ("decimal", decimal)) if value}
    result, frame = fit_file(data, formula, family, options)
    checked = verify_fit(result, frame, mode) if verify or report or mode == "require" else None
    summary = result.summary(intervals=intervals) if report or not as_json else ""
    if as_json:
        shared.print_json(
            result.as_dict(intervals=intervals) | (verifying.summary(checked) if checked else {})
        )
    else:
        click.echo(summary)
    if checked is None:
        return
    from gd.reports import terminal

    if not as_json:
        click.echo()
        terminal.verification(checked)
    if report:
        from gd.citing import claims
        from gd.reports.figures import picture

        record = claims.of_fit(result, data, options, checked)
        pictures = [picture("The descent.", result.plot_convergence)]
        verifying.write_report(report, record, checked, summary=summary, pictures=pictures)
    sys.exit(0 if checked.agrees else 1)
