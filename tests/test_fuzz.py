"""Each reader, given damaged input, reads it or raises InputError, and nothing else."""

import io
import json
import os
import shutil
import zipfile
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gd import InputError, fit
from gd.course.moodle import fill, read_worksheet
from gd.course.roster import gather
from gd.files import digest
from gd.regression.tables import read_table
from gd.suites.golden import read_golden
from gd.suites.suite import find_suite

fuzz = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 60)), suppress_health_check=list(HealthCheck)
)
cuts = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.integers(0, 6),
        st.binary(max_size=3) | st.sampled_from([b'"', b",", b";", b"\n", b"[", b"=", b"1"]),
    ),
    min_size=1,
    max_size=4,
)
FRAME = pd.DataFrame({"y": [1, 0, 3, 2, 0, 1], "x": [1, 2, None, 4, 5, 0], "g": list("abcabc")})
TOKENS = [
    *"yxg.+-*:/^()~,10!&`'",
    "I(",
    "log(",
    "factor(",
    "offset(",
    "==",
    '"a"',
    "%in%",
    "c(",
    " ",
    "1e308",
    "NA",
]


def damaged(content, edits):
    for place, length, insert in edits:
        at = int(place * len(content))
        content = content[:at] + insert + content[at + length :]
    return content


@fuzz
@given(st.lists(st.sampled_from(TOKENS), max_size=9), st.sampled_from(["gaussian", "poisson"]))
def test_formula(tokens, family):
    with suppress(InputError):
        assert fit("y ~ " + "".join(tokens), FRAME, family).nobs in range(1, 7)


@pytest.fixture(scope="module")
def tables():
    FRAME.to_excel(workbook := io.BytesIO(), index=False)
    return {
        "a.csv": FRAME.to_csv(sep=";", decimal=",").encode(),
        "a.xlsx": workbook.getvalue(),
        "a.rds": b"X\n\0\0\0\3\0\4\5\2\0\3\5\0\0\0\0\5UTF-8\0\0\0\16\0\0\0\1" + bytes(8),
    }


@fuzz
@given(name=st.sampled_from(["a.csv", "a.xlsx", "a.rds"]), edits=cuts)
def test_table(tables, tmp_path, name, edits):
    (tmp_path / name).write_bytes(damaged(tables[name], edits))
    with suppress(InputError):
        assert len(read_table(tmp_path / name))


@fuzz
@given(edits=cuts, inside=st.booleans())
def test_zip_of_notebooks(tmp_path, edits, inside):
    notebook = json.dumps(
        {"cells": [{"cell_type": "code", "source": ["%time 1\n", "def fi(): 1"]}]}
    ).encode()
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("a/1.ipynb", "a/2.py", "b/1.ipynb"):
            archive.writestr(
                zipfile.ZipInfo(name), damaged(notebook, edits * inside), zipfile.ZIP_DEFLATED
            )
    (tmp_path / "class.zip").write_bytes(damaged(content.getvalue(), edits * (not inside)))
    with suppress(InputError):
        for submission in gather(tmp_path / "class.zip", ["fi"])[0]:
            files, trouble = submission.read()
            assert not (files and trouble) and isinstance(submission.code(), str)


@fuzz
@given(edits=cuts)
def test_worksheet(root, tmp_path, edits):
    content = (root / "examples/moodle/planilha.csv").read_bytes()
    (tmp_path / "a.csv").write_bytes(damaged(content, edits))
    with suppress(InputError):
        rows = read_worksheet(tmp_path / "a.csv")
        assert fill(rows, [], 1, {}, str).rows == rows


@fuzz
@given(name=st.sampled_from(["suite.toml", "golden.json"]), edits=cuts)
def test_suite_and_golden(root, tmp_path, name, edits):
    file = shutil.copytree(root / "tests/fixtures/suite-1", tmp_path, dirs_exist_ok=True) / name
    file.write_bytes(damaged(file.read_bytes(), edits))
    with suppress(ValueError):  # with its seal mended, the damage reaches the decoder
        golden = {
            key: value for key, value in json.loads(file.read_bytes()).items() if key != "seal"
        }
        file.write_text(json.dumps(golden | {"seal": digest(golden)}))
    with suppress(InputError):
        assert read_golden(find_suite(tmp_path)).format <= 2
