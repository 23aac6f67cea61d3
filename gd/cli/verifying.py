"""`gd-parity verify`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gd.cli import shared

if TYPE_CHECKING:
    from gd.checking.verdicts import Verification
    from gd.citing.record import Record


@click.command()
@click.argument("suite", required=False)
@shared.r_mode
@click.option("--reference", type=shared.PATH, metavar="FILE", help="R code to use as the oracle.")
@click.option("--module", help="The Python module or .py file, in place of the suite's.")
@click.option(
    "--seed", default=0, show_default=True, help="For the fresh cases that live R answers."
)
@shared.report
@shared.junit
@shared.as_json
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
    from gd.checking.verify import verify as run
    from gd.files import write_text
    from gd.reports import junit as junit_xml
    from gd.reports import terminal
    from gd.suites.golden import read_golden
    from gd.suites.suite import chosen_suites

    if module and not suite:
        raise click.UsageError("--module needs a SUITE.")
    suites = [found.with_module(module) for found in chosen_suites(suite)]
    goldens = list(map(read_golden, suites))
    result = run(list(zip(suites, goldens, strict=True)), mode, reference, seed)
    if as_json:
        shared.print_json(summary(result))
    else:
        terminal.verification(result)
    if junit:
        write_text(junit, junit_xml.of_verification(result))
    if report:
        from gd.citing import claims

        own = [found.name for found in suites if found.bundled and not module and result.agrees]
        write_report(report, claims.of_verification(result, goldens), result, **_illustrations(own))
    sys.exit(0 if result.agrees else 1)


def summary(result: "Verification") -> dict[str, Any]:
    from msgspec.structs import asdict

    return {
        "agrees": result.agrees,
        "checks": list(map(asdict, result.checks)),
        "strengths": list(map(asdict, result.strengths)),
        "r": result.live_r and asdict(result.live_r),
    }


def write_report(folder: Path, record: "Record", result: "Verification", **context: Any) -> None:
    from gd.reports import junit, pages, terminal

    context |= {"headline": terminal.headline(result), "agrees": result.agrees}
    pages.write_report(folder, record, junit.of_verification(result), **context)
    click.echo(f"Wrote {folder / 'report.html'}; digest {record.digest}", err=True)


def _illustrations(suites: list[str]) -> dict[str, Any]:
    if not suites:
        return {}
    from gd.checking.crosschecks.tutorial import findings
    from gd.reports.figures import of_suites

    return {
        "pictures": list(of_suites(suites)),
        "findings": findings() if "tutorial" in suites else [],
    }
