import shutil

import pytest
from msgspec.structs import replace

from gd.course.grading import check
from gd.course.ported import draw_from_ports, ports_for
from gd.course.secrecy import Secrets
from gd.course.submissions import single
from gd.recording.hidden import record_hidden
from gd.suites.golden import read_golden
from gd.suites.hidden import Hidden, hidden_file
from gd.suites.sealed import write_sealed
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
                assert name != "tutorial" or case.expected.passes == in_r.passes


def test_hidden_cases_do_not_keep_a_change_from_being_found(pool, tutorial, root):
    work = single(root / "tests/classes/first/s10.py")
    _, wrong = check(pool, *tutorial, work, Secrets(*tutorial)).verdicts
    assert "ta=0.001," in str(wrong.explanation.fix)


def test_a_suite_without_hidden_cases_gets_them_from_r_once(
    needs_r, words, old_suite, lookup_table
):
    table, honest = lookup_table(old_suite), (old_suite.folder / "port.py").read_text()
    assert set(words(old_suite, table, hidden=False)) == {"faithful"}
    assert set(words(old_suite, table, hidden=True)) == {"unfaithful"}
    assert set(words(old_suite, honest, hidden=True)) == {"faithful"}
    golden = read_golden(old_suite)
    assert Secrets(old_suite, golden).golden_for("") == Secrets(old_suite, golden).golden_for("")


def test_with_no_r_either_grade_refuses_unless_it_is_for_practice(
    cli, old_suite, lookup_table, tmp_path
):
    (table := tmp_path / "table.py").write_text(lookup_table(old_suite))
    no_r = {"GD_PARITY_R_DIR": str(tmp_path / "none"), "R_HOME": "", "PATH": ""}
    command = "grade", table, "--suite", old_suite.folder, "--out", tmp_path / "out"
    assert "--public-only" in cli(*command, env=no_r, status=2).stderr
    assert not (tmp_path / "out").exists()
    cli(*command, "--public-only", env=no_r)
    assert "copied answers would pass" in (tmp_path / "out/marks.csv").read_text()


def test_a_target_with_no_hidden_case_does_not_pass(words, old_suite, lookup_table, monkeypatch):
    monkeypatch.setattr("gd.live_r.install.why_no_r", lambda: "no R")
    write_sealed(hidden_file(old_suite), Hidden(2, 1, old_suite.digests(), {"prazo": []}))
    assert words(old_suite, lookup_table(old_suite), hidden=True) == ["not checked"]


def test_one_hidden_answer_confirms_nothing_beside_a_table(
    words, tutorial, faithful, lookup_table, checkout
):
    suite = find_suite(checkout / "data/tutorial")
    hidden = draw_from_ports(ports_for(suite), tutorial[1], 1)
    del hidden.functions["fi"][1:]
    write_sealed(hidden_file(suite), replace(hidden, digests=suite.digests()))
    half_a_table = lookup_table(suite) + faithful.partition("def gd")[0]
    assert words(suite, half_a_table, hidden=True) == ["not checked", "unfaithful"]
    assert words(suite, faithful, hidden=True) == ["faithful"] * 2


@pytest.mark.slow
def test_small_numbers_get_hidden_cases_unless_all_are_public(
    needs_r, cli, words, lookup_table, tmp_path
):
    (tmp_path / "aula.R").write_text(
        "quadrado <- function(x) x^2\nquadrado(2)\n"
        'rito <- function(urgente) if (urgente) "liminar" else "comum"\nrito(TRUE)\n'
    )
    cli("init", tmp_path / "aula.R", "--out", tmp_path / "suite")
    suite = find_suite(tmp_path / "suite")
    assert words(suite, lookup_table(suite), hidden=True) == ["unfaithful", "faithful"]


def test_recording_again_keeps_the_hidden_cases(r, old_suite):
    texts = []
    for _ in range(2):
        record_hidden(r, old_suite, read_golden(old_suite))
        texts.append(hidden_file(old_suite).read_text())
    assert texts[0] == texts[1] and '"hidden 1"' in texts[0]
