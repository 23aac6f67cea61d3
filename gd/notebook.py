"""`from gd import check`: judge a notebook's work so far, from inside it."""

import json
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from gd.checking.verdicts import Judgement
from gd.course import grading
from gd.course.folders import opener_of
from gd.course.submissions import Submission, single, with_helpers
from gd.errors import InputError
from gd.reports.pages import page
from gd.reports.terminal import feedback_lines
from gd.reports.wording import LANGUAGES, Wording
from gd.sandbox.pool import Pool
from gd.suites.golden import read_golden
from gd.suites.suite import DEFAULT, Suite, find_suite

NAME = "notebook.ipynb"


def check(suite: str | Path = DEFAULT, lang: str | None = None) -> None:
    """Judge the cells that have been run against R's answers, and show the feedback.

    `suite` is a suite's folder; by default, the tutorial. `lang` is "en" or "pt"; by default, the
    locale's. The cells are run again in another process, so nothing in the notebook changes.
    """
    shell = get_ipython()
    try:
        if lang not in (None, *LANGUAGES):
            raise InputError(f'lang is "en" or "pt", not {lang!r}.')
        found = find_suite(suite)
        judgement = _judge(found, _cells_run(shell) if shell else _running_script())
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        return
    words = Wording(found, lang)
    shown = words.judgement(judgement)
    text = "\n".join(_lines(shown, words))
    if shell:
        html = page("cell", shown=shown, words=words)
        publish_display_data({"text/html": html, "text/plain": text})  # type: ignore[no-untyped-call]
    else:
        print(text)


def _cells_run(shell: Any) -> Submission:
    """A notebook of all that the kernel was sent; each cell has the number shown beside it."""
    sources = shell.history_manager.input_hist_raw[1:]
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": s} for s in sources]})
    files = {path.as_posix(): opener_of(path) for path in Path().glob("*.py")}
    return with_helpers(NAME, [NAME], files | {NAME: lambda: BytesIO(notebook.encode())})


def _running_script() -> Submission:
    if file := getattr(sys.modules["__main__"], "__file__", None):
        return single(Path(file))
    raise InputError("check() needs a notebook or a script; for a file, use `gd-parity check`.")


def _judge(suite: Suite, submission: Submission) -> Judgement:
    with Pool(strangers=True, hidden=[suite.folder]) as pool:
        judgement = grading.check(pool, suite, read_golden(suite), submission)
    # The student saw each cell that failed, and may have mended it since.
    if not any(verdict.word == "broken" for verdict in judgement.verdicts):
        judgement.notes = [note for note in judgement.notes if note.code != "top-level"]
    return judgement


def _lines(shown: dict[str, Any], words: Wording) -> Iterator[str]:
    yield shown["headline"]
    for target in shown["functions"]:
        yield f"{target['function']}: {words(target['verdict'])}"
        yield from (f"  {line}" for line in feedback_lines(target, words))
        yield from (f"  {words('note')}: {note}" for note in target["notes"])
    yield from (f"{words('note')}: {note}" for note in shown["notes"])
