"""What `grade` writes: a page for each student, the gradebook, and the class page."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from gd.checking.verdicts import Judgement
from gd.files import digest, write_text
from gd.reports.pages import page
from gd.reports.wording import Wording, system_locale

COLUMNS = (
    "file",
    "function",
    "verdict",
    "mistakes",
    "explanation",
    "cases_passed",
    "cases",
    "failing_call",
    "r_result",
    "python_result",
    "notes",
    "feedback",
)
LONGEST_CELL = 30_000  # Excel's limit is 32,767


class Gradebook:
    def __init__(self, folder: Path, words: Wording, title: str) -> None:
        self.folder, self._words, self._title = folder, words, title
        self.entries: list[dict[str, Any]] = []
        (folder / "feedback").mkdir(parents=True, exist_ok=True)

    def add(self, judgement: Judgement) -> None:
        shown = self._words.judgement(judgement)
        # The digest keeps apart two names that differ only in what a file name cannot hold.
        stem = re.sub(r"[^\w.-]+", "_", shown["file"]).strip("._")[-60:]
        shown["feedback"] = f"feedback/{stem}-{digest(judgement.subject)[:6]}.html"
        html = page("feedback", shown=shown, words=self._words, title=self._title)
        write_text(self.folder / shown["feedback"], html)
        self.entries.append(shown)

    def write(self, total: int, passed_over: list[str]) -> Path:
        """An interrupted run never replaces an earlier gradebook."""
        beside = "-partial" * (
            len(self.entries) < total and (self.folder / "gradebook.csv").exists()
        )
        file = self.folder / f"gradebook{beside}.csv"
        self.entries.sort(key=lambda entry: entry["file"])
        text = io.StringIO()
        rows = [_row(entry, function) for entry in self.entries for function in entry["functions"]]
        csv.writer(text, delimiter=_separator()).writerows([COLUMNS, *rows])
        write_text(file, text.getvalue(), "utf-8-sig")  # Excel needs the BOM
        context = {"entries": self.entries, "total": total, "passed_over": passed_over}
        html = page(
            "class", words=self._words, title=self._title, commonest=self._commonest(), **context
        )
        write_text(self.folder / f"class{beside}.html", html)
        return file

    def _commonest(self) -> list[tuple[str, int]]:
        """Each mistake, in the words of its first case, with the number of students who made it."""
        counts: Counter[str] = Counter()
        texts: dict[str, str] = {}
        for entry in self.entries:
            pairs = [zip(f["mistakes"], f["explanations"], strict=True) for f in entry["functions"]]
            made = {name: text for some in pairs for name, text in some}
            counts.update(made.keys())
            texts = made | texts
        return [(texts[name], count) for name, count in counts.most_common(15)]


def _row(entry: dict[str, Any], function: dict[str, Any]) -> list[str]:
    witness = function["witness"] or {}
    cells = (
        entry["file"],
        function["function"],
        function["verdict"],
        ";".join(function["mistakes"]),
        " ".join(function["explanations"]),
        function["passed"],
        function["cases"],
        witness.get("call", ""),
        *(
            f"{side}: {witness[key]}" if witness else ""
            for side, key in (("R", "expected"), ("Python", "obtained"))
        ),
        " ".join(function["notes"] + entry["notes"]),
        entry["feedback"],
    )
    return [_inert(str(cell)[:LONGEST_CELL]) for cell in cells]


def _inert(cell: str) -> str:
    """No formula starts the cell, nor would if a spreadsheet split it at another separator."""
    return re.sub(r"(^\s*(?=[=+\-@])|[,;\t\n](?=[=+\-@]))", r"\1'", cell)


def _separator() -> str:
    """Excel expects semicolons where the decimal mark is a comma."""
    from babel import UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    with suppress(ValueError, UnknownLocaleError):
        return ";" if get_decimal_symbol(system_locale("LC_NUMERIC")) == "," else ","
    return ","
