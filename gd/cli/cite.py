"""`gd-parity cite`."""

from pathlib import Path

import click

from gd.cli import options


@click.command()
@click.argument("record", type=options.PATH)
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
