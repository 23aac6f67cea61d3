import io
import zipfile

import pytest

from gd.course import moodle
from gd.course.ledger import Entry
from gd.course.marks import Mark
from gd.course.sites import Student
from gd.errors import InputError

TITLES = 'Identificador,"Nome completo",Status,Nota,"Nota máxima","Última modificação (nota)","Comentários de feedback"'


def mark(name, number, total):
    return Mark(
        Entry(Student(name, number, "moodle" if number else ""), "", "", [], False, ""),
        {"f": total},
    )


@pytest.fixture
def worksheet(tmp_path):
    def read(*rows, titles=TITLES, encoding="utf-8-sig"):
        (tmp_path / "w.csv").write_text("\n".join([titles, *rows]), encoding)
        return moodle.read_worksheet(tmp_path / "w.csv")

    return read


def row(number, name, grade="", comment=""):
    return f'"Participante {number}",{name},Enviado,"{grade}","10,00",-,{comment}'


def fill(rows, marks, ours=None):
    return moodle.fill(rows, marks, 3, {} if ours is None else ours, lambda m: f"{m.total} points")


def test_only_grades_and_empty_comments_change(worksheet):
    rows = worksheet(
        row(1, "Ana Sá"), row(2, "Bia", comment="Muito bem"), row(3, "Caio"), row(4, "Davi"),
        row(5, "Eva", "9,50"), row(6, "Fabio"), row(7, "Gil Reis"),
    )  # fmt: skip
    marks = [
        mark("asa Ana Sá", "1", 2), mark("Bia", "2", 0), mark("Davi", "4", None), mark("Eva", "5", 3),
        mark("Someone Else", "6", 3), mark("gil reis", "", 3),
    ]  # fmt: skip
    filled = fill(rows, marks)
    assert [line[3] for line in filled.rows[1:]] == ["6,67", "0,00", "", "", "9,50", "", "10,00"]
    assert [line[6] for line in filled.rows[1:]] == [
        "2 points",
        "Muito bem",
        "",
        "",
        "",
        "",
        "3 points",
    ]
    assert [line[:3] + line[4:6] for line in filled.rows] == [line[:3] + line[4:6] for line in rows]
    assert {note.code: note.details["names"] for note in filled.notes} == {
        "no-submission": "Caio, Fabio",
        "left-blank": "Davi",
        "grade-kept": "Eva (9,50 ≠ 10,00)",
        "not-in-worksheet": "Someone Else",
    }


def test_a_regrade_replaces_the_grade_that_we_gave(worksheet):
    ours = {}
    uploaded = fill(worksheet(row(1, "Ana")), [mark("Ana", "1", 1)], ours).rows
    assert fill(uploaded, [mark("Ana", "1", 3)], ours).rows[1][3::3] == ["10,00", "3 points"]


def test_a_groups_mark_goes_to_its_members_and_not_to_the_participant_with_its_id(worksheet):
    titles = 'Identifier,"Full name",Group,Grade,"Maximum Grade"'
    rows = worksheet(
        "Participant 1,Ana,Red,,100.00",
        "Participant 2,Bia,Red,,100.00",
        "Participant 3,Caio,Blue,,100.00",
        titles=titles,
    )
    filled = fill(rows, [mark("Red", "3", 1.5)])
    assert [line[3] for line in filled.rows[1:]] == ["50.00", "50.00", ""]
    assert [student.id for student, _ in filled.recipients] == ["1", "2"]


def test_a_worksheet_that_excel_saved(worksheet):
    saved = worksheet(
        "Participante1;João;Enviado;;10;-;",
        ";;;;;;",
        titles=TITLES.replace(",", ";"),
        encoding="cp1252",
    )
    assert fill(saved, [mark("João", "1", 1)]).rows[1][:4] == [
        "Participante1",
        "João",
        "Enviado",
        "3.33",
    ]


@pytest.mark.parametrize(
    ("titles", "line"),
    [(TITLES.replace("Nota máxima", "Escala"), row(1, "Ana")), (TITLES, "Total,,,,,,"), ("", "")],
)
def test_another_kind_of_file_is_refused(worksheet, titles, line):
    with pytest.raises(InputError, match="grading worksheet again"):
        worksheet(line, titles=titles)


def test_the_second_piece_of_a_feedback_files_name_is_the_id():
    content = moodle.feedback_zip([(Student("~Ana_7_Sá/x", "11"), b"page")])
    (name,) = zipfile.ZipFile(io.BytesIO(content)).namelist()
    assert name.split("_", 4) == ["Ana 7 Sá x", "11", "assignsubmission", "file", "feedback.html"]
