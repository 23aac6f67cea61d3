"""`gd-parity fit`: regression on a user's file."""

import json
from pathlib import Path

import click


@click.command()
@click.argument("data", type=click.Path(path_type=Path))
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
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def fit(
    data: Path,
    formula: str,
    family: str,
    sheet: str | None,
    decimal: str | None,
    intervals: bool,
    as_json: bool,
) -> None:
    """Fit an R FORMULA to the table in DATA by gradient descent.

    DATA is a .csv, .xlsx, .rds or .rda file. FORMULA goes in quotes: "tempo ~ valor + assunto".
    """
    from gd import regression
    from gd.regression.tables import read_table

    result = regression.fit(formula, read_table(data, sheet=sheet, decimal=decimal), family)
    if as_json:
        click.echo(json.dumps(result.as_dict(intervals=intervals), indent=2))
    else:
        click.echo(result.summary(intervals=intervals))
