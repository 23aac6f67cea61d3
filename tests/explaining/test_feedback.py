"""What a student reads. After a change of wording, run with UPDATE_SNAPSHOTS=1 and read the diff."""

import os
from pathlib import Path

import pytest
from msgspec.structs import replace

from gd.reports import terminal
from gd.reports.pages import page
from gd.reports.wording import Wording
from gd.suites.suite import Suite

SNAPSHOTS = Path(__file__).with_name("snapshots")
AT_EQUALITY = ("taxa > teto", "taxa >= teto")
WORK = {
    "change": ("juros", AT_EQUALITY),
    "steps": ("juros", ("saldo * fator", "saldo + valor * (fator - 1)")),
    "tables": ("por_vara", ("> 30", ">= 30")),
    "fragile": ("por_vara", (", dropna=False", "")),
}


@pytest.mark.parametrize("name", WORK)
def test_the_feedback_in_both_languages(lesson, capsys, monkeypatch, name):
    if name == "steps":
        monkeypatch.setattr("gd.checking.workbench.BUDGET", 0)
    function, swap = WORK[name]
    judgement = lesson.judgement(function, lesson.spoiled(swap))
    for language in ("en", "pt"):
        words = Wording(lesson.suite, language)
        terminal.feedback(words.judgement(judgement), words)
        text, file = capsys.readouterr().out, SNAPSHOTS / f"{name}.{language}.txt"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            file.write_text(text, "utf-8")
        assert text == file.read_text("utf-8")


def test_the_page_marks_the_line_and_the_cells(lesson):
    words = Wording(lesson.suite, "pt")
    shown = words.judgement(lesson.judgement("por_vara", lesson.spoiled(("> 30", ">= 30"))))
    html = page("feedback", shown=shown, words=words, title="")
    assert 'data-sign="17" class="pointed">    longos' in html and "<mark>45</mark>" in html


def test_a_suite_can_hold_back_the_change_from_students_alone(lesson):
    words = Wording(Suite(lesson.suite.folder, replace(lesson.suite.spec, feedback="line")), "en")
    judgement = lesson.judgement("juros", lesson.spoiled(AT_EQUALITY))
    (student,), (instructor,) = (
        words.judgement(judgement, instructor=flag)["functions"] for flag in (False, True)
    )
    assert (student["line"], student["fix"], student["mistakes"]) == ("9", "", ["held-back"])
    assert "taxa > teto" not in str(student)
    assert instructor["fix"] == "- if taxa >= teto:\n+ if taxa > teto:"
