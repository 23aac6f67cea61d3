import pytest

from gd.r.generator import stream


@pytest.fixture(autouse=True)
def new_session():
    """The choice of the rule before R 3.6 outlasts a seed, and must not outlast a test."""
    stream.reset()
    yield
    stream.reset()
