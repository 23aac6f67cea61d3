import pytest

from gd.explaining.evidence import Explanation


@pytest.fixture
def unexplained(monkeypatch):
    """Spares the search for a change, where only the verdicts matter."""
    monkeypatch.setattr("gd.checking.ruling.explain", lambda _: Explanation())
