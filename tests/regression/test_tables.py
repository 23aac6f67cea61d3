"""Files as users save them give the same numbers as a clean one, or a message."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from gd.cli.fit import fit as command
from gd.errors import InputError
from gd.regression import fit
from gd.regression.tables import read_table

CLEAN = {"ação": ["Saúde", "Água; luz", "Saúde"], "valor": [1234.5, 20, -0.25], "n": [1, 2, 3]}
BRAZILIAN = 'ação;valor;n\nSaúde;1.234,50;1\n"Água; luz";20;2\nSaúde;-0,25;3\n'


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / name, **options)

    return read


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
        BRAZILIAN.replace("ú", "u\u0301", 1).replace("ç", "c\u0327"),
        "Relatório, 2024\nTJSP, capital\n\n" + BRAZILIAN,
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


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(-(10**12), 10**12), min_size=1), st.sampled_from(["", "R$ "]))
def test_money_text_in_a_frame_is_its_value(cents, symbol):
    text = [symbol + f"{c / 100:,.2f}".translate(str.maketrans(",.", ".,")) for c in cents]
    result = fit("y ~ 0 + offset(v)", pd.DataFrame({"y": 0, "v": text}))
    assert list(result.predict()) == [c / 100 for c in cents]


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


def test_missing_values_logicals_and_row_names_are_read_as_by_r(read):
    frame = read('"","a","x","ok"\n"1","",,VERDADEIRO\n"2",NA,NA,\n"3","two\nlines",3,FALSO')
    assert list(frame.columns) == ["X", "a", "x", "ok"]
    assert list(frame["a"].fillna("?")) == ["", "?", "two\nlines"]
    assert list(frame["x"].isna()) == [True, True, False]
    assert list(frame["ok"]) == [True, pd.NA, False]


def test_a_workbook_mixes_stored_and_typed_numbers(tmp_path):
    book = Workbook()
    rows = [["Relatório"], [], ["a", "x", "ok", "dia"], ["b", 1.234, True, date(2024, 1, 31)]]
    for row in [*rows, [None, "R$ 1.000,50", False, date(2024, 2, 1)]]:
        book.active.append(row)
    book.create_sheet("Notas").append(["Fonte: CNJ"])
    book.save(path := tmp_path / "data.XLSX")
    assert read_table(path).fillna({"a": "?"}).to_dict("index") == {
        4: {"a": "b", "x": 1.234, "ok": True, "dia": "2024-01-31"},
        5: {"a": "?", "x": 1000.5, "ok": False, "dia": "2024-02-01"},
    }
    book.copy_worksheet(book.active).title = "2023"
    book.save(path)
    with pytest.raises(
        InputError, match=r"more than one sheet\. Choose with --sheet: Sheet, Notas"
    ):
        read_table(path)
    assert len(read_table(path, sheet="2023")) == 2


@pytest.mark.parametrize(
    ("save", "name"), [("saveRDS(d, {})", "d.rds"), ("save(d, k, file = {})", "d.RData")]
)
def test_rs_own_files_keep_their_types(r, sample, tmp_path, save, name):
    r.load(sample)
    r("""d <- transform(d, assunto = factor(assunto, rev(unique(assunto))), ok = tempo > 300,
        grau = ordered(pmin(recursos, 4)), dia = as.Date("2020-01-01") + seq_along(ano),
        hora = as.POSIXct("2020-01-01", "UTC") + 1e5 * sqrt(tempo), vara = as.character(ano));
        for (j in seq_along(d)) d[j, j] <- NA; class(d) <- c("tbl_df", "tbl", "data.frame");
        k <- 1""")
    r(save.format(r.quote(tmp_path / name)) + "; 0")
    formula = "tempo ~ assunto + comarca + ok + grau + dia + hora + vara + recursos"
    r.assert_agrees(fit(formula, read_table(tmp_path / name)), formula)


@pytest.mark.parametrize(
    ("name", "message"), [("d.xlsx", "not a workbook"), ("d.rds", "not R data")]
)
def test_a_damaged_file_is_explained(read, name, message):
    with pytest.raises(InputError, match=message):
        read("y,x\n1,2", name)


def test_a_missing_file_is_explained(tmp_path):
    with pytest.raises(InputError, match="Check the path"):
        read_table(tmp_path / "none.csv")


def test_pandas_types_fit_as_plain_numbers():
    plain = pd.DataFrame({"y": [1.0, 3, 4, 8, 9], "x": [1, 2, 3, 4, np.nan]})
    days = pd.to_datetime(plain["x"], unit="D")
    for x in (
        plain["x"].astype("Int64"),
        plain["x"].astype(object),
        days,
        days.dt.date,
        days - pd.Timestamp(0),
        [1, "2,0", 3, "4", None],
    ):
        assert list(fit("y ~ x", plain.assign(x=x)).params) == pytest.approx([-1.5, 2.2])


def test_the_command_prints_the_fit(sample_path, sample):
    arguments = [str(sample_path), "procedente ~ valor + I(valor)", "--family", "binomial"]
    expected = fit(arguments[1], sample, "binomial")
    assert CliRunner().invoke(command, arguments).output == expected.summary() + "\n"
    payload = json.loads(CliRunner().invoke(command, [*arguments, "--json", "--intervals"]).output)
    assert payload == expected.as_dict(intervals=True)
    assert (payload["nobs"], payload["coefficients"]["I(valor)"]) == (294, None)
