"""`gd-parity setup-r`."""

import click


@click.command("setup-r")
@click.option(
    "--package",
    "packages",
    multiple=True,
    metavar="PACKAGE",
    help="An R package that a lesson needs: a name on conda-forge or CRAN, owner/repo on GitHub, "
    "or a folder or .tar.gz. Repeat the option, or list several with commas.",
)
def setup_r(packages: tuple[str, ...]) -> None:
    """Install a private R and rpy2, unless usable ones are there. Needs no root."""
    from gd.live_r.setup import set_up_r

    home = set_up_r(packages, lambda news: click.echo(news, err=True))
    click.echo(f"R is ready, in {home}.")
