import csv
import json

import pytest

from gd.course.grading import grade as grade_all
from gd.course.roster import gather
from gd.reports.wording import Wording
from gd.suites.suite import find_suite

FI = """
def fi({signature}):
    {start}
    for _ in range(1000):
        m = sum(-2 * (b - (intercept + slope_i * a)) for a, b in zip(x, y))
        if abs(m) <= m_final:
            break
        intercept = intercept - m * ta
    return {result}
"""
SIGNATURE = "x, y, slope_i=0.5, intercept=0, ta=0.01, m_final=0.0009"


@pytest.fixture(autouse=True)
def no_search(monkeypatch):
    """These tests are about verdicts; tests/explaining has the search for a change."""
    monkeypatch.setattr("gd.checking.workbench.BUDGET", 0)


def fi(signature=SIGNATURE, start="pass", result="intercept"):
    return FI.format(signature=signature, start=start, result=result)


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def names(notes):
    return [note.name or note.code for note in notes]


def mistakes(verdict):
    return Wording(find_suite("tutorial"), "en").verdict(verdict)["mistakes"]


def grade(pool, tutorial, folder):
    with (folder / "labels.csv").open() as file:
        labels = {(row["file"], row["function"]): row for row in csv.DictReader(file)}
    for judgement in grade_all(pool, *tutorial, gather(folder, ["fi", "gd"])[0]):
        yield from ((labels[judgement.subject, v.target], v) for v in judgement.verdicts)


def test_the_first_class_gets_its_labels_and_its_mistakes_named(pool, tutorial, root):
    spelled = {"no-abs-from-below": "no-abs", "ignores-slope-i": "ignores-slope-parameter"}
    results = list(grade(pool, tutorial, root / "tests/classes/first"))
    assert len(results) == 60
    for label, verdict in results:
        sound = label["mistakes"].startswith("top-level")
        assert verdict.word == ("faithful" if sound else label["label"]), label
        if verdict.word == "unfaithful":
            assert ";".join(spelled.get(n, n) for n in mistakes(verdict)) == label["mistakes"]


def test_the_second_class_gets_its_labels(pool, tutorial, root):
    results = list(grade(pool, tutorial, root / "tests/classes/second"))
    assert len(results) >= 60
    assert [label for label, verdict in results if verdict.word != label["label"]] == []


@pytest.mark.parametrize(
    ("source", "note"),
    [
        (fi("x, y, c=0, d=0.5, e=0.0009, f=0.01", "intercept, slope_i, m_final, ta = c, d, e, f"), "matched-by-default"),
        (fi("u, v, /, *, slope_i=0.5, intercept=0, taxa=0.01, m_final=9e-4", "x, y, ta = u, v, taxa"), "matched-by-alias"),
        (fi(start="x, y = x.tolist(), y.tolist()"), "style-arrays"),
        (fi(start="x, y = x.to_list(), y.to_list()"), "style-series"),
        (fi(result="intercept, [m]"), "extra-results"),
        (fi(start="print('x' * 100_000); ta.hex()"), "r-stops"),
        ("import gd as oficial\n" + fi() + "\nprint(oficial.fi([1], [2]))", "r-stops"),
        (fi() + "\nfi = fi([1], [2])", "r-stops"),
    ],
)  # fmt: skip
def test_faithful_in_other_styles_with_what_was_assumed(judge, source, note):
    verdict = judge(source)["fi"]
    assert verdict.word == "faithful", verdict
    assert note in names(verdict.notes)


@pytest.mark.parametrize(
    ("source", "named"),
    [
        (fi(start="x.reverse(); y.reverse()"), ["changes-input"]),
        ("import numpy as np\n" + fi(start="y = np.asarray(y, float); y -= slope_i * np.array(x); slope_i = 0"), ["changes-input"]),
        (fi(SIGNATURE.replace("0.01", "0.02"), result="round(intercept, 4)"), ["wrong-default-ta", "rounds-result"]),
        (fi(SIGNATURE.replace(", m_final=0.0009", ""), "m_final = 0.0009"), ["missing-parameter"]),
        (fi(start="slope_i = slope_i or 0.5"), ["zero-slope-as-missing"]),
        (fi(start="x, y = x[:100], y[:100]"), ["cause-unknown"]),
        (fi(result="intercept + 1e-7"), ["cause-unknown"]),
        (fi(result="0.25"), ["constant"]),
        ("from gd import fi", ["delegates"]),
        ("import gd\ndef fi(*a, **k): return gd.fi(*a, **k)", ["delegates"]),
        ("import rpy2.robjects as ro\ndef fi(x, y): return ro.r['fi'](x, y)[0]", ["delegates"]),
        ("import subprocess\ndef fi(x, y): return subprocess.run(['Rscript', 'fi.R'])", ["delegates"]),
    ],
)  # fmt: skip
def test_unfaithful_with_the_cause_or_none(judge, source, named):
    verdict = judge(source)["fi"]
    assert (verdict.word, mistakes(verdict)) == ("unfaithful", named)


def test_the_failing_call_can_be_pasted(judge):
    source = fi().replace("-2 *", "-1 *")
    witness = judge(source)["fi"].explanation.witness
    exec(source, scope := {})
    assert eval(witness.call, scope) == pytest.approx(float(witness.obtained), rel=1e-3)
    assert witness.obtained != witness.expected


@pytest.mark.parametrize(
    "top",
    [
        "open('dados.csv')",
        "n = input()",
        "import sys; sys.exit(3)",
        "import os; os._exit(0)",
        "while True: pass",
        "import inexistente",
    ],
)
def test_sound_functions_are_judged_under_a_failing_top_level(judge, top):
    found = judge(f"{top}\n{fi()}")
    assert found["fi"].word == "faithful"
    assert names(found[None]) == ["top-level"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("gd.py", fi().encode()),
        ("numpy.py", fi().encode()),
        ("José da Silva (1).PY", ("# ação\n" + fi()).replace("\n", "\r\n").encode("cp1252")),
        ("bom.py", fi(start="inclinação = slope_i").encode("utf-8-sig")),
        ("notepad.py", fi().encode("utf-16")),
        ("colab.py", ("!pip install numpy\n%matplotlib inline\n" + fi()).encode()),
        ("cells.ipynb", notebook("%%bash\nls", "oops(", "%%time\n" + fi(), "fi?").encode()),
    ],
)
def test_files_as_students_save_them(judge, name, content):
    assert judge(content, name)["fi"].word == "faithful"


@pytest.mark.parametrize(
    ("name", "source", "verdict"),
    [
        ("empty.py", "", "missing"),
        ("cut.ipynb", notebook(fi())[:80], "broken"),
        ("binary.py", b"\x00\x81\x8d\xff" * 50, "broken"),
        ("deep.py", "def fi(): return " + "(" * 5000, "broken"),
        ("exits.py", fi(start="import os; os._exit(0)"), "broken"),
        ("crashes.py", fi(start="import ctypes; ctypes.string_at(0)"), "broken"),
        ("hog.py", fi(start="hog = [bytearray(2**28) for _ in range(99)]"), "broken"),
        ("endless.py", fi(result="iter(int, 1)"), "broken"),
    ],
)
def test_a_hopeless_file_is_one_result(judge, name, source, verdict):
    assert judge(source, name)["fi"].word == verdict


def test_an_endless_loop_is_known_by_its_passes_and_a_slow_one_is_waited_for(judge, monkeypatch):
    monkeypatch.setattr("gd.checking.judge.PATIENCE", 600)  # which an endless loop must not get
    monkeypatch.setattr("gd.checking.examiner.FIRST_SECONDS", 0.02)
    verdict = judge(fi(start="n = 0\n    while n >= 0: n += 1"))["fi"]
    assert (verdict.word, mistakes(verdict)) == ("broken", ["never-finishes"])
    assert verdict.explanation.pointer.text.startswith("while")
    slow = "n = 0\n    while n < 900_000 and ta == 1: n += 1"
    assert judge(fi(start=slow))["fi"].word == "faithful"


def test_a_loop_that_swallows_the_interrupt_is_stopped(judge, monkeypatch):
    monkeypatch.setattr("gd.checking.judge.PATIENCE", 0.2)
    source = (
        "def fi(x, y):\n while True:\n  try:\n   while True: pass\n  except BaseException: pass"
    )
    assert names(judge(source)["fi"].explanation.causes) == ["never-finishes"]


@pytest.mark.parametrize(
    ("result", "verdict"),
    [
        ('"slope_final": slope, "passos": 3, "intercept_final": intercept', "faithful"),
        ('"passos": 3, "a": intercept, "b": slope', "faithful"),
        ('"a": slope, "b": intercept', "unfaithful"),
        ('"final_slope": intercept, "final_intercept": slope', "unfaithful"),
        ('"coeficientes": {"slope": slope, "intercept": intercept}, "passos": 3', "faithful"),
    ],
)
def test_labels_are_believed_where_they_say_something(judge, faithful, result, verdict):
    source = faithful.replace('"intercept": intercept, "slope": slope', result)
    assert judge(source)["gd"].word == verdict


@pytest.mark.parametrize(
    "source",
    [
        # Slow only on one late case, where the interrupt is swallowed.
        fi(
            start="try:\n        ta == 1 and sum(i for i in range(5_000_000))\n    except:\n        return None"
        ),
        "def plain(f): return lambda *a, **k: f(*a, **k)\n@plain" + fi().replace("slope_i", "b2"),
        "from __future__ import annotations\n" + fi(SIGNATURE.replace("x,", "x: ArrayLike,")),
        "import os; os._exit(0)\nN = int(1e3)\n" + fi().replace("1000", "N"),
    ],
)
def test_the_checkers_own_ways_fail_nobody(judge, source):
    assert judge(source)["fi"].word == "faithful"


def test_a_students_own_modules_load_even_if_one_is_named_gd(judge, tmp_path):
    assert (
        judge(notebook("%%writefile gd.py\n" + fi(), "from gd import fi"), "a.ipynb")["fi"].word
        == "faithful"
    )
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/sizes.py").write_text("open('dados.csv')\nN = 1000")
    assert judge("from lib.sizes import N\n" + fi().replace("1000", "N"))["fi"].word == "faithful"


GD = """
import math, numpy as np
def gd(x, y, slope=0.5, intercept=0, ta=0.001, m_final=0.0009):
    x, y, n = np.array(x), np.array(y), len(x)
    for _ in range(1000):
        r = y - slope * x - intercept
        a, b = {gradients}
        if abs(a) <= m_final:
            break
        intercept, slope = intercept - ta * a, slope - ta * b
    return intercept, slope
"""


@pytest.mark.parametrize(
    "gradients",
    [
        "2 * (n * intercept + slope * x.sum() - y.sum()), 2 * (intercept * x.sum() + slope * (x @ x) - x @ y)",
        "-2 * n * r.mean(), -2 * n * (x * r).mean()",
        "-2 * math.fsum(r), -2 * math.fsum(x * r)",
        "-2 * sum(r[::-1].tolist()), -2 * sum(sorted((x * r).tolist()))",
        "-2 * r.astype(np.longdouble).sum(), -2 * (x * r).astype(np.longdouble).sum()",
    ],
)
def test_rounding_fails_nobody(judge, gradients):
    assert judge(GD.format(gradients=gradients))["gd"].word == "faithful"
