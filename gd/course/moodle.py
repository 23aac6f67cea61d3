"""What Moodle takes back: its offline grading worksheet, and a zip of feedback files."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from gd.course.folders import zipped
from gd.course.marks import Mark, some
from gd.course.sites import Student
from gd.errors import InputError
from gd.explaining.evidence import Note
from gd.files import read_text
from gd.text import simplified

# Moodle finds its columns by their titles, in the language of whoever uploads the file.
TITLES = {
    "id": ("Identifier", "Identificador"),
    "grade": ("Grade", "Nota", "Calificación"),
    "most": ("Maximum grade", "Nota máxima", "Calificación máxima"),
    "name": ("Full name", "Nome completo", "Nome", "Nombre completo"),
    "group": ("Group", "Grupo"),
    "comment": ("Feedback comments", "Comentários de feedback", "Comentarios de retroalimentación"),
}
NEEDED = ("id", "grade", "most")
NUMBER = re.compile(r"\d+(?:([.,])(\d+))?")
DOWNLOAD = "Download the assignment's grading worksheet again, and give it as it comes."
Rows = list[list[str]]


def read_worksheet(file: Path) -> Rows:
    """The worksheet's rows from its titles on, as Moodle wrote it or a spreadsheet saved it."""
    text = read_text(file)
    try:
        readings = (_rows(text, separator) for separator in ",;\t")
        rows = next(filter(None, readings), None)
    except csv.Error as error:
        raise InputError(f"{file} is not a CSV file ({error}). {DOWNLOAD}") from None
    if not rows:
        raise InputError(
            f"{file} lacks the columns Identifier, Grade and Maximum grade. It must come from a "
            f"Moodle in Portuguese, English or Spanish, graded in points, not a scale. {DOWNLOAD}"
        )
    columns = _columns(rows[0])
    for row in rows[1:]:
        sound = len(row) == len(rows[0]) and NUMBER.fullmatch(row[columns["most"]].strip())
        if not (sound and _participant(row[columns["id"]])):
            raise InputError(f"{file} has a row that Moodle did not write: {row[:3]}. {DOWNLOAD}")
    return rows


def _rows(text: str, separator: str) -> Rows:
    records = csv.reader(io.StringIO(text), delimiter=separator)
    rows = [row for row in records if "".join(row).strip()]
    starts = (at for at, row in enumerate(rows) if _columns(row).keys() >= set(NEEDED))
    return rows[next(starts, len(rows)) :]


def _columns(titles: list[str]) -> dict[str, int]:
    places = {simplified(title): at for at, title in enumerate(titles)}
    return {
        column: places[simplified(title)]
        for column, known in TITLES.items()
        for title in reversed(known)
        if simplified(title) in places
    }


def _participant(identifier: str) -> str:
    return found[0] if (found := re.search(r"\d+$", identifier.strip())) else ""


@dataclass
class Filled:
    rows: Rows
    recipients: list[tuple[Student, Mark]] = field(default_factory=list)  # as Moodle knows them
    notes: list[Note] = field(default_factory=list)


def fill(
    worksheet: Rows,
    marks: list[Mark],
    out_of: float,
    ours: dict[str, list[str]],
    comment: Callable[[Mark], str],
) -> Filled:
    """Enter the marks. A cell that holds what is not `ours` is kept; `ours` gains what we enter."""
    columns, filled = _columns(worksheet[0]), Filled([list(row) for row in worksheet])
    lines = [{name: row[at].strip() for name, at in columns.items()} for row in worksheet[1:]]
    told: dict[str, list[str]] = defaultdict(list)
    for row, line in zip(filled.rows[1:], lines, strict=True):
        student = Student(line.get("name", line["id"]), _participant(line["id"]), "moodle")
        mark = _whose(student, line, lines, marks)
        if mark:
            filled.recipients.append((student, mark))
        if mark is None or mark.total is None:
            told["left-blank" if mark else "no-submission"].append(student.name)
            continue
        grade, before = _grade(mark.total / (out_of or 1), line["most"]), ours.get(student.id, [])
        if _plain(line["grade"]) not in ("", _plain(grade), *before):
            told["grade-kept"].append(f"{student.name} ({line['grade']} ≠ {grade})")
            continue
        row[columns["grade"]] = grade
        if "comment" in line and line["comment"] in ("", *before):
            row[columns["comment"]] = comment(mark)
        ours[student.id] = sorted({*before, _plain(grade), comment(mark)})
    placed = {mark.student for _, mark in filled.recipients}
    told["not-in-worksheet"] = [mark.student.name for mark in marks if mark.student not in placed]
    filled.notes = [Note(code, {"names": some(names)}) for code, names in told.items() if names]
    return filled


def _whose(
    student: Student, line: dict[str, str], lines: list[dict[str, str]], marks: list[Mark]
) -> Mark | None:
    """The mark for a row. Ids differ between assignments, so the names must agree as well."""
    if group := line.get("group"):  # the download has the group's id, which is no participant's
        found = [m for m in marks if simplified(m.student.name) == simplified(group)]
        if len(found) == 1:
            return found[0]
    for mark in marks:
        if mark.student.key == student.key:
            same = _alike(mark.student.name, student.name) if "name" in line else not group
            return mark if same else None
    # Work that came some other way, under a name that only one participant has.
    name = simplified(student.name)
    found = [m for m in marks if not m.student.id and simplified(m.student.name) == name]
    alone = len(found) == 1 and sum(simplified(other.get("name")) == name for other in lines) == 1
    return found[0] if alone else None


def _alike(one: str, other: str) -> bool:
    """A site may add a user name or a group to a name, or leave part of it out."""
    ours, theirs = (
        set(map(simplified, re.split(r"[\s_-]+", name))) - {""} for name in (one, other)
    )
    return ours <= theirs or theirs <= ours


def _grade(share: float, most: str) -> str:
    """On Moodle's scale, with the decimal mark that it used."""
    found = NUMBER.fullmatch(most)
    assert found
    highest = float(most.replace(",", "."))
    return f"{share * highest:.{max(2, len(found[2] or ''))}f}".replace(".", found[1] or ".")


def _plain(grade: str) -> str:
    """A grade, however many zeros end it."""
    return f"{float(grade.replace(',', '.')):g}" if NUMBER.fullmatch(grade) else grade


def feedback_zip(pages: Iterable[tuple[Student, bytes]]) -> bytes:
    """Moodle splits each name at its underscores, and takes the second piece for the id."""
    files = {}
    for student, page in pages:
        name = " ".join(re.findall(r"[^\W_]+", student.name))
        files[f"{name}_{student.id}_assignsubmission_file_feedback.html"] = page
    return zipped(files)
