"""`gd-parity reproduce`."""

import sys
from pathlib import Path

import click

from gd.cli import options


@click.command()
@click.argument("record", type=options.PATH)
@click.argument("file", type=options.PATH, required=False)
@click.option("--suite", help="The suite's folder, if the record is not about a bundled one.")
@options.r_mode
@options.as_json
def reproduce(record: Path, file: Path | None, suite: str | None, mode: str, as_json: bool) -> None:
    """Compute the claim of a RECORD again, and say whether it holds.

    FILE is the translation of a `check`, the data of a `fit`, or the module of a `verify --module`.
    """
    from gd.citing.record import read_record
    from gd.citing.reproduce import reproduce as run
    from gd.reports import terminal

    result = run(read_record(record), file, suite, mode)
    if as_json:
        options.print_json({"reproduced": not result.moved} | vars(result))
    else:
        terminal.reproduction(result)
        for allowance in result.allowances:
            terminal.say(("Allowed: ", "yellow"), allowance)
    sys.exit(1 if result.moved else 0)
