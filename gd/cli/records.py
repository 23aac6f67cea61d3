"""`gd-parity reproduce` and `gd-parity cite`."""

import sys
from pathlib import Path

import click

from gd.cli import shared


@click.command()
@click.argument("record", type=shared.PATH)
@click.argument("file", type=shared.PATH, required=False)
@click.option("--suite", help="The suite's folder, if the record is not about a bundled one.")
@shared.r_mode
@shared.as_json
def reproduce(record: Path, file: Path | None, suite: str | None, mode: str, as_json: bool) -> None:
    """Compute the claim of a RECORD again, and say whether it holds.

    FILE is the translation of a `check`, the data of a `fit`, or the module of a `verify --module`.
    """
    from gd.citing.record import read_record
    from gd.citing.reproduce import reproduce as run
    from gd.reports import terminal
    from gd.values.codec import to_plain

    result = run(read_record(record), file, suite, mode)
    if as_json:
        shared.print_json({"reproduced": not result.moved} | to_plain(result))
    else:
        terminal.reproduction(result)
    sys.exit(1 if result.moved else 0)


@click.command()
@click.argument("record", type=shared.PATH)
@click.option(
    "--style",
    "--format",
    type=click.Choice(["bibtex", "abnt", "apa", "csl-json"], case_sensitive=False),
    default="bibtex",
    show_default=True,
)
@click.option("--json", "as_json", is_flag=True, help="The same as --style csl-json.")
def cite(record: Path, style: str, as_json: bool) -> None:
    """Cite a RECORD, with its version and digest, and the tutorial."""
    from gd.citing.citation import cite as run
    from gd.citing.record import read_record

    found = read_record(record)
    click.echo(run(found, "csl-json" if as_json else style))
    if found.claim.failures():
        click.echo("Note: this record reports a failure; `gd-parity reproduce` lists it.", err=True)
