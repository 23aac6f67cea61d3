"""Options and helpers that several commands share."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

PATH = click.Path(path_type=Path)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
junit = click.option("--junit", type=PATH, metavar="FILE", help="Also write JUnit XML.")
report = click.option(
    "--report", type=PATH, metavar="DIR", help="Write record.json, report.html and junit.xml."
)
r_mode = click.option(
    "--r",
    "mode",
    type=click.Choice(["auto", "require", "never"]),
    default="auto",
    show_default=True,
    help="Whether to check against live R.",
)
suite = click.option(
    "--suite", default="tutorial", show_default=True, help="A suite's folder, or a bundled name."
)
language = click.option(
    "--lang",
    type=click.Choice(["en", "pt"]),
    help="The feedback's language; by default, the locale's.",
)


def print_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2))


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Gives what to call at each step. Standard error gets a bar, or a line each quarter."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=total)

        def step() -> None:
            bar.advance(task)
            done = int(bar.tasks[0].completed)
            if not console.is_terminal and 4 * done // total > 4 * (done - 1) // total:
                click.echo(f"{label} {done}/{total}", err=True)

        yield step
