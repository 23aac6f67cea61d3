"""Files as users save them give the same numbers as a clean one, or a message."""

import json
import re
from itertools import chain, cycle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gd.errors import InputError
from gd.regression import fit
from gd.regression.tables import read_table

CLEAN = {"ação": ["Saúde", "Água; luz", "Saúde"], "valor": [1234.5, 20, -0.25], "n": [1, 2, 3]}
BRAZILIAN = 'ação;valor;n\nSaúde;1.234,50;1\n"Água; luz";20;2\nSaúde;-0,25;3\n'


@pytest.mark.parametrize(
    "content",
    [
        "ação,valor,n\nSaúde,1234.5,1\nÁgua; luz,20,2\nSaúde,-.25,3",
        'ação, valor, n\nSaúde, "1,234.5", 1\nÁgua; luz, 2e1, 2\nSaúde , -0.25, 3',
        'ação,valor,n\nSaúde,"R$ 1.234,50",1\nÁgua; luz,R$\xa020,2\nSaúde,"-R$ 0,25",3',
        *(BRAZILIAN.encode(code) for code in ("utf-8", "utf-8-sig", "cp1252", "utf-16")),
        BRAZILIAN.replace("\n", "\r\n"),
        BRAZILIAN.replace("\n", "\r"),
        BRAZILIAN.replace(";", "\t").replace("\t luz", "; luz"),
        BRAZILIAN.replace("\n", ";\n\n") + ";;;\n",
        BRAZILIAN.replace("1.234", "1\xa0234").replace("-0,25", "(0,25)"),
        BRAZILIAN.replace("1.234", " R$     1.234").replace(";20;", "; R$        20,00 ;"),
        BRAZILIAN.replace("ú", "u\u0301", 1).replace("ç", "c\u0327"),
        "Relatório, 2024\nTJSP, capital\n\n" + BRAZILIAN,
        "```\n" + BRAZILIAN + "Fonte - CNJ;;\n* estimado\nExtraído em: 2024\n```",
        "sep=;\nRelatório;;\nFonte:;CNJ;\n" + BRAZILIAN,
        BRAZILIAN.replace("\nSaúde;-", "\nação;valor;n\nSaúde;-"),
    ],
)
def test_every_spelling_gives_the_same_table(read, content):
    assert read(content).to_dict("list") == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("word", ["Ü", "É À", "AÇÃO", "§ 1º"])
def test_short_or_upper_case_text_keeps_its_accents(read, word, encoding):
    assert read(f"{word};y\n{word};1".encode(encoding)).to_dict("list") == {word: [word], "y": [1]}


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("y;x\n1,5;1.234\n2;20", {}, 1234),
        ("y;x\n1.5;1.234\n2;20", {}, 1.234),
        ("y,x\n1,1.234\n2,20", {}, 1.234),
        ("y;x\n1;1,234\n2;20", {}, 1.234),
        ("y,x\n1,R$ 1.234\n2,20", {}, 1234),
        ("y;x\n1;1.234\n2;20", {"decimal": ","}, 1234),
        ("y;x\n1;1.234\n2;20", {"decimal": "."}, 1.234),
    ],
)
def test_the_file_or_the_user_settles_1234(read, content, options, expected):
    assert list(read(content, **options)["x"]) == [expected, 20]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("y;x\n1;20\n2;1.234", r'row 3 has "1\.234".*--decimal'),
        ('y,x\n1,20\n2,"1,234"', "decimals or thousands"),
        ('y,x\n"1,5",20\n2,1.234', "decimals or thousands"),
        ("Título\n\ny;x\n1;2,5\n\n2;sigiloso\n3;4", r'row 6 has "sigiloso".*factor\(x\)'),
        ("y;x\n1;2,5\n2;3.5\n3;4,5", r'row 3 has "3\.5"'),
        ("y;x\n1;-\n2;-\n3;-\n4;7", 'row 2 has "-"'),
        ("y;x\n1;12%\n2;15%", 'row 2 has "12%"'),
        ("y,x\n1,2,5\n2,3,5", "row 2 has 3 cells, but the header has 2"),
        ("a,y,x\nb,1,2\nc,3,5\nTotal,4,7", "row 4 looks like a row of totals"),
        (
            "a,y,x\n" + "b,1,2.5\n" * 5 + "Brasil,5,12.5\nFonte: CNJ",
            "row 7 looks like a row of totals",
        ),
        ('a,y,x\nb,1,2\n"c,3,5\nd,4,7\ne,5,8', "row 3 has a quote"),
        ("y,x,x\n1,2,3", "More than one column is named x"),
        ("1,2\n3,4", "Add a header"),
        ("y,x\n", "no rows"),
        ("", "empty"),
        pytest.param("y,x\n" + "," * 20_000, "over 16,384 columns", id="wide"),
        pytest.param("y,x\n1," + "(" * 100_000, "in every row", id="a long cell"),
        ("\n<HTML><table><tr><td>y</td><td>x</td></tr></table>", "web page"),
        (b"\x81\x8d\x90\xff", "not UTF-8 or Windows-1252"),
    ],
)
def test_a_doubtful_file_is_explained(read, content, message):
    with pytest.raises(InputError, match=message):
        fit("y ~ x", read(content))


@pytest.mark.parametrize(
    ("content", "columns", "rows"),
    [
        ("y,x,,\n1,2,3,4\n2,3,4,5", ["y", "x", "X", "X"], [2, 3]),
        (",y,x\n0,,1\n1,2,3\n2,4,5", ["X", "y", "x"], [2, 3, 4]),
        (",,y,x\na,b,,1\na,c,2,3\nd,c,4,5", ["X", "X", "y", "x"], [2, 3, 4]),
        ("y\n1\n2", ["y"], [2, 3]),
        ("Casos;por UF\nuf;2019;2020\nSP;1;2\nRJ;2;5", ["uf", "2019", "2020"], [3, 4]),
        ('y,x,ementa\n1,2,"a, b, c\nd, e, f"\n2,3,g', ["y", "x", "ementa"], [2, 3]),
        ("provimento,y\nTotal,1\nParcial,2\nTotal,3", ["provimento", "y"], [2, 3, 4]),
    ],
)
def test_unusual_but_sound_layouts(read, content, columns, rows):
    frame = read(content)
    assert (list(frame.columns), list(frame.index)) == (columns, rows)


def test_a_doubtful_column_can_be_unused_or_categories(read):
    frame = read("y,x\n1,1\n2,2\n4,3+\n5,1")
    assert fit("y ~ . - x", frame).params.item() == 3
    assert list(fit("y ~ factor(x)", frame).params.index[1:]) == ["factor(x)2", "factor(x)3+"]


@pytest.mark.parametrize("place", [1, 3])
@pytest.mark.parametrize(
    "unused",
    [
        ["#N/D", "", "NA", "-", "\x01?", "=1+1", "Fonte: CNJ", "1e999"],
        ["1", "2,5", "3.5", "TRUE", "sigiloso", "01/02/2024", "9" * 30],
        ["Total", "Subtotal", "Média", "Total geral", "Brasil", "Norte"],
        [*["Parcial"] * 299, "Total"],
        ["1.234", "5.678"],
        ["1.234", "5,678", "1,234.5", "1.234,5"],
        ['"Urgente" disse', 'tubo de 5"', '"a;b;c;d"', '"duas\nlinhas"'],
        ["5000", "5000", "10000", *["0"] * 297],
        [""],
    ],
)
def test_an_unused_column_does_not_matter(read, sample, unused, place):
    cases = sample[["assunto", "tempo", "valor"]].fillna(1).round(2)
    rows = [
        line.split(";") for line in cases.to_csv(sep=";", decimal=",", index=False).splitlines()
    ]
    for row, cell in zip(rows, chain(["obs"], cycle(unused)), strict=False):
        row.insert(place, cell)
    table, formula = read("\n".join(map(";".join, rows))), "tempo ~ valor + assunto"
    assert fit(formula, table).as_dict() == fit(formula, cases).as_dict()


def test_missing_values_logicals_and_row_names_are_read_as_by_r(read):
    frame = read('"","a","x","ok"\n"1","",,VERDADEIRO\n"2",NA,NA,\n"3","two\nlines",3,FALSO')
    assert list(frame.columns) == ["X", "a", "x", "ok"]
    assert list(frame["a"].fillna("?")) == ["", "?", "two\nlines"]
    assert list(frame["x"].isna()) == [True, True, False]
    assert list(frame["ok"]) == [True, pd.NA, False]


def test_a_missing_file_is_explained(tmp_path):
    with pytest.raises(InputError, match="Check the path"):
        read_table(tmp_path / "none.csv")


cell = st.text('ab,;"\n é', max_size=5).map(lambda text: f"<{text}>")
number = st.floats(allow_infinity=False)


@settings(max_examples=40)
@given(st.lists(st.tuples(number, cell, number), min_size=1), st.sampled_from(["index", None]))
def test_what_pandas_writes_comes_back_to_the_bit(tmp_path_factory, rows, index):
    frame = pd.DataFrame(rows, columns=["x", "a", "y"]).rename_axis(index)
    frame.to_csv(path := tmp_path_factory.getbasetemp() / "pandas.csv")
    table = read_table(path)
    assert list(table.columns) == [index or "X", "x", "a", "y"]
    assert list(table["a"]) == list(frame["a"])
    np.testing.assert_array_equal(table[["x", "y"]], frame[["x", "y"]])


LONG = '"Relatório\nanual"\n\ny,x,a\n' + "1,2.5,007\n" * 600_000  # pandas reads it in parts


def test_what_turns_up_far_down_is_read_as_at_the_top(read):
    table = read((LONG.replace("ó", "o") + '2,"1,234.5",São\n').encode("cp1252"))
    assert table.iloc[[0, -1]].to_dict("index") == {
        4: {"y": 1, "x": 2.5, "a": "007"},
        600_004: {"y": 2, "x": 1234.5, "a": "São"},
    }


@pytest.mark.parametrize(
    ("end", "message"),
    [
        (b"1,2,3,4\n", "row 1004 has 4 cells"),
        (b"1,2,3,,5\n", "row 1004 has 5 cells"),
        (b'1,2,"a\n1,2,b\n1,2,"c\n', "row 1004 has a quote"),
        (b'1,2,"a\n', "row 1004 has a quote"),
    ],
)
def test_a_bad_row_far_down_is_named(read, end, message):
    with pytest.raises(InputError, match=message):
        read(LONG[: LONG.index("1,")].encode() + b"1,2.5,007\n" * 1000 + end)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_long_file_with_a_byte_order_mark(read, encoding):
    assert read(("\ufeffação;y\r\n" + "é;1\r\n" * 20_000).encode(encoding))["ação"].eq("é").all()


def test_two_encodings_in_a_long_file_are_explained(read):
    with pytest.raises(InputError, match="mixes encodings"):
        read(LONG.encode() + "1,2,São".encode("cp1252"))


def test_the_reported_files_give_rs_coefficients_or_a_cause(shared_folder):
    folder = shared_folder / "faults/tables"
    refused = {}
    for case in json.loads((folder / "expected.json").read_text()):
        try:
            result = fit(case["formula"], read_table(folder / case["file"]))
        except InputError as error:
            refused[case["file"]] = re.search(r"rows? \d+", str(error))[0]
        else:
            assert list(result.params) == pytest.approx(case["coefficients"], rel=1e-9)
    assert refused == {
        "subtotals.csv": "rows 14",
        "total_top.csv": "row 2",
        "total_notes.csv": "row 62",
        "dias.csv": "row 2",
    }


def test_labels_are_tidied_however_various_the_first_rows_are(read):
    towns = [f"Vila {number}" for number in range(1_500)] * 20
    rows = [f"{town}{' ' * (at % 7 == 0)},1" for at, town in enumerate(towns)]
    assert list(read("\n".join(["vila,y", *rows]))["vila"]) == towns
