import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from gd.suites.script import file_bytes, read_cells

CELLS = st.text('aé1 .,;\t"\n', max_size=5)
ROWS = st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=8)


@given(ROWS, st.sampled_from(",;\t"))
def test_a_table_is_split_into_its_cells_and_written_back(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([("a", "b", "c"), *rows])
    table, layout = read_cells(text.getvalue(), "utf-8")
    assert list(zip(*(column.items for column in table.items), strict=True)) == rows
    assert file_bytes(table, layout).decode() == text.getvalue()


@given(st.text('aé1 .,;\t"\n\0', max_size=60))
def test_any_text_keeps_its_letters_and_digits(text):
    written = file_bytes(*read_cells(text, "utf-8")).decode()
    assert list(filter(str.isalnum, written)) == list(filter(str.isalnum, text))


def test_a_title_stays_above_the_header():
    table, layout = read_cells("Varas;;\n;;\nvara;dias;valor\na;1;2\n  \nb;3;4\n", "utf-8")
    assert table.names == ("vara", "dias", "valor") and table.items[0].items == ("a", "b")
    assert file_bytes(table, layout).startswith(b"Varas;;\n;;\nvara;")
