import datetime as dt

import numpy as np
import pandas as pd
import pytest

from gd.values.containers import like
from gd.values.python import from_python
from gd.values.value import Value, plain


@pytest.mark.parametrize(
    "own",
    [
        "2024-12-31",
        dt.date(2024, 12, 31),
        dt.datetime(2024, 12, 31),
        pd.Timestamp("2024-12-31"),
        np.datetime64("2024-12-31"),
    ],
)
def test_a_date_is_put_in_as_the_script_holds_its_own(own):
    data = like(own, Value("date", ["2023-02-01"]))
    assert type(data) is type(own) and from_python(data).items == ("2023-02-01",)


def test_a_table_keeps_the_scripts_own_columns_and_index():
    own = pd.DataFrame({"Dias": [1, 2], "lento": [False, True]}, [7, 9])
    data = like(own, Value("frame", [Value("double", [3.0, 4.0])], names=["dias"]))
    pd.testing.assert_frame_equal(data, own.assign(Dias=[3, 4]))


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ({"SP": ("grande", 9)}, {"AC": ("pequeno", 2.0)}),
        ({"SP": {"Porte": "grande", "Juízes": 9}}, {"AC": {"Porte": "pequeno", "Juízes": 2.0}}),
        (
            {"sigla": ["SP", "RJ"], "porte": ["grande"] * 2, "juizes": [9, 8]},
            {"sigla": ["AC"], "porte": ["pequeno"], "juizes": [2.0]},
        ),
    ],
)
def test_a_table_in_a_dict_is_put_in_by_row_or_by_column_as_the_script_has_it(own, expected):
    columns = [plain("AC"), plain("pequeno"), plain(2.0)]
    assert like(own, Value("frame", columns, names=["sigla", "porte", "juizes"])) == expected
