import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd.sandbox.statements import bound_names, statements

IPYTHON = [
    "", "# note", "!ls", "! pip install numpy", "% cd /content", "%matplotlib inline", "?abs", "abs??",
    "a, b = !ls", "!{sys.executable} -m pip install numpy", "!pip install -q numpy \\\n    pandas",
    "pip install numpy", "if True:\n    !ls \\\n  -l", "%time t = 1", "t = %time 1", "u = (5\n% 2)",
]  # fmt: skip


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def places(name, text):
    return {bound: s.where for s in statements(name, text) for bound in bound_names(s.node)}


@given(
    st.sampled_from(["", "%%time\n", "\n%%capture out\n", "%%python3\n", "%%writefile a.py\n"]),
    st.lists(st.sampled_from(IPYTHON), max_size=5),
)
def test_ipython_loses_no_statement_and_moves_no_line(magic, lines):
    cell = magic + "\n".join([*lines, "last = 1"])
    found = places("a.ipynb", notebook("%%bash\nls (", cell))
    assert found["last"] == f"a.ipynb[2]:{len(cell.splitlines())}"
    assert ("t" in found) == any("%time" in line for line in lines)


def test_an_indented_cell_runs_as_in_jupyter():
    assert places("a.ipynb", notebook("\n  a = 1\n  b = 2"))["b"] == "a.ipynb[1]:3"


def test_a_notebook_of_an_older_format_is_read():
    nbformat = pytest.importorskip("nbformat", exc_type=ImportError)  # Wine 8 cannot load it
    sheet = nbformat.v3.new_worksheet(cells=[nbformat.v3.new_code_cell("a = 1")])
    old = nbformat.v3.writes_json(nbformat.v3.new_notebook(worksheets=[sheet]))
    assert places("a.ipynb", old) == {"a": "a.ipynb[1]:1"}


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"cells": 3}', '{"nbformat": 9}', "[" * 9999])
def test_a_damaged_notebook_is_one_problem(text):
    (problem,) = statements("a.ipynb", text)
    assert "damaged" in problem.message and problem.defines == ["*"]


def test_a_cell_that_does_not_parse_is_quoted_and_loses_only_itself():
    problem, kept = statements("a.ipynb", notebook("!ls\n\ndef f(:\n  pass", "a = 1"))
    assert (problem.where, problem.defines, kept.where) == ("a.ipynb[1]:3", ["f"], "a.ipynb[2]:1")
    assert problem.message.endswith("def f(:")


def test_imports_and_the_main_block_come_apart():
    source = "import a, b as c\nif __name__ == '__main__':\n    d = [e for e in a]\n    f = 1"
    assert [[*bound_names(s.node)] for s in statements("a.py", source)] == [*map(list, "acdf")]
    assert len(statements("a.py", source, main=False)) == 3
