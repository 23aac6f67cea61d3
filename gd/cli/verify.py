"""`gd-parity verify`."""

from pathlib import Path
from typing import Any

import click

from gd.cli import options


@click.command()
@click.argument("suite", required=False)
@options.r_mode
@click.option("--reference", type=options.PATH, metavar="FILE", help="R code to use as the oracle.")
@click.option("--module", help="A module's name, .py file or package folder, as the port.")
@click.option(
    "--seed", default=0, show_default=True, help="For the fresh cases that live R answers."
)
@options.report
@options.junit
@options.as_json
def verify(
    suite: str | None,
    mode: str,
    reference: Path | None,
    module: str | None,
    seed: int,
    report: Path | None,
    junit: Path | None,
    as_json: bool,
) -> None:
    """Check a port against goldens, live R and statsmodels.

    SUITE is a folder or a bundled suite's name; by default, everything bundled.
    """
    from gd.checking.allowances import allowances
    from gd.checking.verify import crosschecks
    from gd.checking.verify import verify as run
    from gd.reports import terminal
    from gd.reports.wording import Wording
    from gd.suites.golden import read_golden
    from gd.suites.strength import strengths
    from gd.suites.suite import chosen_suites

    if module and not suite:
        raise click.UsageError("--module needs a SUITE.")
    suites = [found.with_module(module) for found in chosen_suites(suite)]
    pairs = [(found, read_golden(found)) for found in suites]
    judgement, words = run(pairs, mode, reference, seed), Wording(suites[0], "en")
    if as_json:
        options.print_json(options.table_json(judgement, words))
    else:
        footnotes: list[object] = [s for pair in pairs for s in strengths(*pair)]
        # The table itself tells of each skip.
        footnotes += (a for pair in pairs for a in allowances(*pair) if a.kind != "skip")
        terminal.parity_table(judgement, words, footnotes)
    extras: dict[str, list[Any]] = {"pictures": [], "findings": []}
    if report and judgement.agrees:
        from gd.reports.figures import picture

        for peer in crosschecks(suites):
            drawings: dict[str, Any] = getattr(peer, "drawings", dict)()
            extras["pictures"] += [picture(caption, draw) for caption, draw in drawings.items()]
            extras["findings"] += getattr(peer, "findings", list)()
    options.finish(judgement, words, "verify", junit, report, **extras)
