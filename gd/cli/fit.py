"""`gd-parity fit`: regression on a user's file."""

import sys
from pathlib import Path

import click

from gd.cli import options


@click.command()
@click.argument("data", type=options.PATH)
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
@options.r_mode
@options.report
@options.as_json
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

    reading = {name: value for name, value in (("sheet", sheet), ("decimal", decimal)) if value}
    result, frame = fit_file(data, formula, family, reading)
    summary = result.summary(intervals=intervals) if report or not as_json else ""
    if not (verify or report or mode == "require"):
        if as_json:
            options.print_json(result.as_dict(intervals=intervals))
        else:
            click.echo(summary)
        return
    from gd.citing.record import record_of_fit
    from gd.reports import terminal
    from gd.reports.wording import Wording

    checked, words = verify_fit(result, frame, mode), Wording(language="en")
    if as_json:
        options.print_json(result.as_dict(intervals=intervals) | options.table_json(checked, words))
    else:
        click.echo(f"{summary}\n")
        terminal.parity_table(checked, words)
    if not report:
        sys.exit(checked.status)
    from gd.reports.figures import picture

    record = record_of_fit(result, data, reading, checked)
    pictures = [picture("The descent.", result.plot_convergence)]
    options.finish(checked, words, record, None, report, summary=summary, pictures=pictures)
