import shutil

import pytest

from gd.course.grading import check
from gd.course.ported import draw_from_ports, ports_for
from gd.course.secrecy import Secrets
from gd.course.submissions import single
from gd.recording.hidden import record_hidden
from gd.suites.golden import read_golden
from gd.suites.hidden import hidden_file
from gd.suites.suite import find_suite
from gd.values.compare import Tolerance, compare
from gd.values.labels import Reading


@pytest.fixture
def words(pool, tmp_path):
    def judge(suite, code, *, hidden):
        (file := tmp_path / "work.py").write_text(code)
        golden = read_golden(suite)
        secrets = Secrets(suite, golden) if hidden else None
        return [v.word for v in check(pool, suite, golden, single(file), secrets).verdicts]

    return judge


@pytest.fixture
def old_suite(root, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return find_suite(shutil.copytree(root / "tests/fixtures/suite-1", tmp_path / "suite"))


def test_a_table_passes_check_on_the_tutorial_but_not_grade(
    words, tutorial, faithful, lookup_table
):
    suite, table = tutorial[0], lookup_table(tutorial[0])
    assert words(suite, table, hidden=False) == ["faithful"] * 2
    assert words(suite, table, hidden=True) == ["unfaithful"] * 2
    assert words(suite, faithful, hidden=True) == ["faithful"] * 2


@pytest.mark.parametrize("name", ["tutorial", "logistic"])
def test_the_ports_hidden_answers_are_rs(r, name):
    suite = find_suite(name)
    golden, ports = read_golden(suite), ports_for(suite)
    r.load(suite.source, {}, name)
    assert draw_from_ports(ports, golden, 1) == draw_from_ports(ports, golden, 1)
    assert (
        draw_from_ports(ports, golden, 1).functions != draw_from_ports(ports, golden, 2).functions
    )
    for seed in range(3):
        for function, cases in draw_from_ports(ports, golden, seed).functions.items():
            assert len(cases) == 8
            for case, in_r in zip(cases, r.run(function, [c.args for c in cases]), strict=True):
                close = Tolerance(case.tolerance / 100)
                assert not compare(in_r, case.expected, close, Reading()).differences


def test_a_suite_without_hidden_cases_gets_them_from_r_once(
    needs_r, words, old_suite, lookup_table
):
    table, honest = lookup_table(old_suite), (old_suite.folder / "port.py").read_text()
    assert set(words(old_suite, table, hidden=False)) == {"faithful"}
    assert set(words(old_suite, table, hidden=True)) == {"unfaithful"}
    assert set(words(old_suite, honest, hidden=True)) == {"faithful"}
    golden = read_golden(old_suite)
    assert Secrets(old_suite, golden).golden_for("") == Secrets(old_suite, golden).golden_for("")


def test_with_no_r_either_a_table_is_not_checked(words, old_suite, lookup_table, monkeypatch):
    monkeypatch.setattr("gd.live_r.install.why_no_r", lambda: "no R")
    assert not Secrets(old_suite, read_golden(old_suite))
    assert set(words(old_suite, lookup_table(old_suite), hidden=True)) == {"not checked"}
    assert set(words(old_suite, (old_suite.folder / "port.py").read_text(), hidden=True)) == {
        "faithful"
    }


def test_recording_again_keeps_the_hidden_cases(needs_r, old_suite):
    texts = []
    for _ in range(2):
        record_hidden(old_suite, read_golden(old_suite))
        texts.append(hidden_file(old_suite).read_text())
    assert texts[0] == texts[1] and '"hidden 1"' in texts[0]
