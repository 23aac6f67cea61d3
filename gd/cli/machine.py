"""`gd-parity setup-r` and `gd-parity doctor`."""

import sys

import click

from gd.cli import shared


@click.command("setup-r")
@click.option("--package", "packages", multiple=True, help="An R package that a lesson needs.")
def setup_r(packages: tuple[str, ...]) -> None:
    """Install a private R and rpy2, unless usable ones are there. Needs no root."""
    from gd.live_r.setup import set_up_r

    home = set_up_r(packages, lambda news: click.echo(news, err=True))
    click.echo(f"R is ready, in {home}.")


@click.command()
@shared.as_json
def doctor(as_json: bool) -> None:
    """Say what was found on this machine, and how to mend what was not."""
    from gd.doctor import diagnose
    from gd.reports.terminal import say

    findings = list(diagnose())
    if as_json:
        shared.print_json({"findings": [finding._asdict() for finding in findings]})
    else:
        marks = {"ok": "green", "note": "yellow", "fault": "bold red"}
        for topic, state, text in findings:
            say((f"{state:6}", marks[state]), (f"{topic}: ", "bold"), text)
    sys.exit(2 if any(finding.state == "fault" for finding in findings) else 0)
