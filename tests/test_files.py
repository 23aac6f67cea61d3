import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd.files import decode, write_text

portuguese = st.text('ÇÃÕÓÉÁçãõóéáºª§ {}[]",:\n0aZ', max_size=300)


@given(portuguese, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_never_taken_for_another_encoding(text, encoding):
    assert decode(f"a{text}".encode(encoding), "it") == f"a{text}"


def test_windows_text():
    assert decode("inclinação\r\n".encode("cp1252"), "it") == "inclinação\n"


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    write_text(tmp_path / "a", "old")
    with pytest.raises(LookupError):
        write_text(tmp_path / "a", "new", "no such encoding")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_text_that_mentions_an_encoding_is_not_read_in_it():
    text = 'read.csv(f, encoding = "windows-1252")  # coding: cp1252; não'
    assert decode(text.encode(), "it") == text
