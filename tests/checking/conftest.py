import pytest

from gd.explaining.evidence import Explanation
from gd.suites.golden import read_golden
from gd.suites.suite import find_suite


@pytest.fixture
def unexplained(monkeypatch):
    """Spares the search for a change, where only the verdicts matter."""
    monkeypatch.setattr("gd.checking.ruling.explain", lambda _: Explanation())


@pytest.fixture(scope="session")
def recorded(cli, needs_r):
    """Gives the suite and the golden of a lesson, written into a folder that has its data."""

    def record(folder, lesson):
        (folder / "aula.R").write_text(lesson)
        cli("init", "aula.R", "--out", "suite", cwd=folder)
        suite = find_suite(folder / "suite")
        return suite, read_golden(suite)

    return record
