"""The files that `--junit` and `--report` write."""

from pathlib import Path
from typing import Any

from gd.checking.verdicts import Judgement
from gd.citing.citation import cite
from gd.citing.record import Record
from gd.files import refuse_to_overwrite, write_text
from gd.reports import junit, pages
from gd.reports.wording import Wording
from gd.suites.sealed import write_sealed

CITATIONS = {"ABNT": "abnt", "APA": "apa", "BibTeX": "bibtex"}


def write_junit(file: Path, judgement: Judgement, words: Wording) -> None:
    refuse_to_overwrite(file, junit.MARK)
    write_text(file, junit.junit_xml(judgement, words))


def write_report(
    folder: Path, judgement: Judgement, record: Record, words: Wording, **extras: Any
) -> None:
    """Write record.json, report.html and junit.xml. `extras` are more for the page to show."""
    marks = {"record.json": '"claim":', "report.html": pages.MARK, "junit.xml": junit.MARK}
    for name, mark in marks.items():
        refuse_to_overwrite(folder / name, mark)
    shown = words.judgement(judgement)
    if record.checks:  # the table has the rest
        shown["functions"] = [f for f in shown["functions"] if f["witness"]]
    html = pages.page(
        "report",
        record=record,
        headline=words.headline(judgement, table=bool(record.checks)),
        shown=shown,
        words=words,
        citations={name: cite(record, style) for name, style in CITATIONS.items()},
        **extras,
    )
    write_sealed(folder / "record.json", record)
    write_text(folder / "report.html", html)
    write_junit(folder / "junit.xml", judgement, words)
