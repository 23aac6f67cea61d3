"""What a worker sees of a script, as students write them."""

import pytest

from gd.checking.runs import ScriptRunner
from gd.sandbox.protocol import Load
from gd.suites.cases import Case
from gd.suites.script import GIVEN, Input, Layout, Script
from gd.values.outcome import Outcome
from gd.values.tree import show
from gd.values.value import Value

HEADING = ["vara", "Dias.Uteis"]
START = "import pandas as pd\nd = pd.read_csv('d.csv', names=['vara', 'dias'], header=0)\n"


def table(*days):
    columns = [Value("character", "abab"), Value("character", map(str, days))]
    return {"d.csv": Value("frame", columns, names=HEADING)}


CASES = [Case(str(n), table(n, 2, 3, 4), Outcome()) for n in (1, 5, 9)]
SCRIPT = Script(
    {"d.csv": Input("file", ["d"], Layout(heading=[HEADING]))}, {GIVEN: CASES[0].args}, {}
)


@pytest.fixture
def seen(pool):
    """The text of each value that a script comes to, in each case."""

    def run(source, **others):
        with ScriptRunner(pool, Load({}, {"a.py": source} | others, ["a.py"]), SCRIPT) as runner:
            runs = [runner.run([case], {})[0] for case in CASES]  # all in one worker
        run.sketches = runner.sketches
        return [set(map(show, sighting.values.values())) for sighting in runs]

    return run


@pytest.mark.parametrize(
    "source",
    [
        "def total(t): return t.dias.sum()\nprint('Total:', total(d))",
        "def mostrar(t):\n    print(f'{t.dias.sum():.1f}')\nmostrar(d)",
        "if len(d):\n    print('Total: ' + str(d.dias.sum()) + ' dias')",
        "print(f'{d.dias.sum() / 100 + 0.001:.0%}')",
        "print(round(d.dias.sum(), -2))",
        "import os\nif os.path.exists('/content/d.csv'):\n    total = d.dias.sum()",
        "import io\nfrom google.colab import files\n(x,) = files.upload().values()\nt = pd.read_csv(io.BytesIO(x), header=0, names=['a', 'b']).b.sum()",
        "def main():\n    total = d.dias.sum()\n    return 0\nmain()",
        "def main(nome='d.csv', k=1):\n    t = pd.read_csv(nome)\n    t.nada\n    total = k * d.dias.sum()\nmain(k=1)",
        "def main():\n    total = d.dias.sum()\n    return {'total': total, 'x': d.nada}\nr = main()",
        "def main():\n    return {'total': d.dias.sum()}\nr = main()",
        "def somar():\n    global total\n    total = d.dias.sum()\n    return 0\nx = somar()",
        "resultados = {}\nresultados['n'] = len(d)\nresultados['total'] = d.dias.sum()",
        "d.assign(x=d.dias).to_csv('/content/drive/l.csv')\nt = pd.read_csv('/content/drive/l.csv').x.sum()",
        "import seaborn as sns\nx = sns.load_dataset('d')\ntotal = x.dias_uteis.sum()",
        "figuras = []\nfiguras.append(d.dias.sum())\ntotal = figuras[0]",
    ],
)
def test_a_value_is_seen_however_the_script_comes_to_it(seen, source):
    for total, values in zip(("10", "14", "18"), seen(START + source), strict=True):
        assert {total, f"{total}.0"} & values


def test_a_functions_own_variable_never_overwrites_the_scripts(seen):
    source = "t = d\ndef grafico():\n    t = d.head(1)\ngrafico()\ntotal = t.dias.sum() + 100"
    assert "110" in seen(START + source)[0]


def test_what_a_loop_prints_is_a_table(seen):
    (values, *_) = seen(START + "for vara, g in d.groupby('vara'):\n    print(vara, g.dias.sum())")
    assert {"[4, 6]", "{'0': ['a', 'b'], '1': [4, 6]}"} <= values


def test_a_run_finds_nothing_of_the_run_before(seen):
    source = "import os, dados\nantes = os.path.exists('x')\nopen('x', 'w')\nt = dados.d.dias.sum()"
    assert seen(source, **{"dados.py": START}) == [{"False", n} for n in ("10", "14", "18")]


def test_a_table_is_changed_through_a_function_or_another_name(seen):
    seen(START + "def f(t):\n    t['x'] = 1\nf(d)\nantes = d.x\ne = d\ne['y'] = 2\ndepois = d.y")
    behind = {n: seen.sketches.behind(seen.sketches.final(n)) for n in ("antes", "depois")}
    assert behind == {"antes": {0, 1, 2, 3, 4}, "depois": {0, 1, 2, 3, 5, 6, 7}}
