"""HTML pages, and the folder that `--report` writes."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gd.citing.citation import cite
from gd.citing.record import Record
from gd.files import write_text
from gd.reports.wording import printable, strength_line
from gd.suites.sealed import write_sealed


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("gd.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(value),
    )


def page(template: str, **context: Any) -> str:
    return _templates().get_template(f"{template}.html").render(context)


def write_report(folder: Path, record: Record, junit: str, **context: Any) -> None:
    """`context` has the `headline`, whether it `agrees`, and what else report.html shows."""
    citations = {
        "ABNT": cite(record, "abnt"),
        "APA": cite(record, "apa"),
        "BibTeX": cite(record, "bibtex"),
    }
    strengths = [(strength_line(strength), strength.survivors) for strength in record.strengths]
    html = page("report", record=record, citations=citations, strengths=strengths, **context)
    write_sealed(folder / "record.json", record)
    write_text(folder / "report.html", html)
    write_text(folder / "junit.xml", junit)
