import pytest

from gd.regression.tables import read_table


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read its table."""

    def read(content, name="data.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / name, **options)

    return read
