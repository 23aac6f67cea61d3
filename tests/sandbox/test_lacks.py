import sys
from importlib import import_module

import pytest

from gd.checking.unjudged import lack_of
from gd.sandbox.candidate import Candidate
from gd.sandbox.protocol import Call, Load
from gd.sandbox.versions import differs_from_colab

HEAD = "import warnings, numpy as np, pandas as pd\nwarnings.filterwarnings('ignore')\n"
TABLE = "t = pd.DataFrame({'g': ['a', 'b'], 'n': [1, 7]}); "


def run(pool, top, body="return 7"):
    source = f"{top}\ndef f():\n    {body}"
    with Candidate(pool, Load({"f": "f"}, {"a.py": source}, ["a.py"])) as candidate:
        return candidate.call(Call("f", {}, 20))


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("import no_such_library, math", "return math.floor(7.5)"),
        ("try:\n import no_such_library\n import math\nexcept ImportError: exit()", "return math.floor(7.5)"),
        ("try:\n from no_such_library import n\nexcept ImportError:\n n = 7", "return n"),
        ("from google.colab import drive, files\ndrive.mount('/content/drive')", "files.download('a.csv'); return 7"),
        ("import lets_plot as lp", "lp.ggplot([1]) + lp.geom_line(); return 7"),
        ("from lets_plot import *", "(ggplot([1], aes(x='a')) + geom_line()).show(); return 7"),
        ("", "import holoviews.util as u, math; u.output(1)[0].show(); return math.floor(7.5)"),
        ("from tqdm.notebook import tqdm, trange", "return sum(tqdm([1, 3], desc='x')) + sum(trange(3))"),
        ("import tqdm", "with tqdm.tqdm(total=3) as bar: bar.update(1); return len(tqdm.trange(7))"),
        ("import pandas as pd\nfrom tqdm import tqdm\ntqdm.pandas()", "return pd.Series([-7]).progress_apply(abs)"),
        ("get_ipython().run_cell_magic('time', '', 'n = 7')", "get_ipython().system('ls'); display(n); return n"),
    ],
)  # fmt: skip
def test_a_library_that_only_shows_things_or_is_not_used_costs_nothing(pool, top, body):
    outcome = run(pool, top, body)
    assert (outcome.value and outcome.value.items, outcome.flags) == ((7,), ()), outcome


@pytest.mark.parametrize(
    ("top", "body", "lack"),
    [
        ("import no_such_library as lib", "return lib.n", "no_such_library"),
        ("from no_such_library import *", "return n", "no_such_library"),
        ("n = 7\nimport no_such_library\nn = no_such_library.n", "return n", "no_such_library"),
        ("try:\n import no_such_library\n n = 7\nexcept ImportError: pass", "return n", "no_such_library"),
        ("", "try: import no_such_library\n    except ImportError: return 0", "no_such_library"),
        ("import lets_plot", "return lets_plot.data()['n'].sum()", "lets_plot"),
        ("import lets_plot", "return [n for n in lets_plot.data()]", "lets_plot"),
        ("from google import colab", "return int(colab.userdata.get('n'))", "google.colab"),
        # The student's own faults
        ("import no_such_library", "return typo", ""),
        ("import nunpy as np", "return np.pi", ""),
        ("from numpy.nothing import n", "return n", ""),
        ("from lets_plot import *", "return typo(1)", ""),
        (HEAD, "return pd.Series({'a': 1})[1]", ""),
        (HEAD, "return pd.Series([1, 2])[-1]", ""),
        (HEAD, TABLE + "return t.groupby('g').apply(lambda d: d['typo'])", ""),
        (HEAD, TABLE + "t[t.n > 0]['m'] = 7; return t['m']", ""),
    ],
)  # fmt: skip
def test_what_the_machine_lacks_is_told_from_the_students_fault(pool, top, body, lack):
    outcome = run(pool, top, body)
    assert lack_of(outcome) == lack and (lack or outcome.kind == "error"), outcome


@pytest.mark.parametrize(
    ("library", "body"),
    [
        ("pandas", "return pd.Series({'a': 1, 'b': 7})[1]"),
        ("pandas", TABLE + "return t[['n']].applymap(abs).n.max()"),
        ("pandas", TABLE + "t['n'][0] = 7; return t.n.min()"),
        ("pandas", TABLE + "t['n'].replace(1, 7, inplace=True); return t.n.min()"),
        ("pandas", TABLE + "t.loc[0, 'n'] = 7.5; return t.n.min()"),
        ("pandas", TABLE + "t.n.values[0] = 7; return t.n.min()"),
        ("pandas", TABLE + "return t.groupby('g').apply(lambda d: d['n'].sum() * len(d['g'])).max()"),
        ("pandas", "return pd.Series([7, None]).fillna(method='ffill')[1]"),
        ("pandas", "return pd.to_numeric('7', errors='ignore')"),
        ("pandas", "return len(pd.date_range('2020-01-01', periods=7, freq='M'))"),
        ("numpy", "return np.trapz([7, 7])"),
        ("numpy", "return float(np.array([7]))"),
        ("numpy", "return np.percentile([7, 8], 50, interpolation='lower')"),
    ],
)  # fmt: skip
def test_code_for_colabs_versions_works_there_and_is_recognised_here(pool, library, body):
    import_module(library)
    outcome = run(pool, HEAD, body)
    if differs_from_colab(library):
        assert lack_of(outcome).startswith(f"{library}=="), outcome
    else:
        assert (outcome.value.items, outcome.flags) == ((7,), ())


def test_an_f_string_for_a_newer_python_is_no_syntax_error_of_the_students(pool):
    source = 'def f():\n    return f"{", ".join("ab")}"'
    with Candidate(pool, Load({"f": "f"}, {"a.py": source}, ["a.py"])) as candidate:
        lacks = [problem.lacks for problem in candidate.loaded.problems]
    assert lacks == (["python>=3.12"] if sys.version_info < (3, 12) else [])


@pytest.mark.parametrize(
    ("start", "old", "new", "word"),
    [
        ("import no_such_library, math", "", "", "faithful"),
        ("from no_such_library import fast", "def fi", "@fast\ndef fi", "not checked"),
        ("import no_such_library", "abs(", "no_such_library.abs(", "not checked"),
        ("import no_such_library", "return intercept\n", "return intercept + (ta == 1 and no_such_library.n)\n", "not checked"),
        ("import no_such_library", "return intercept\n", "return intercept + 1 + (ta == 1 and no_such_library.n)\n", "unfaithful"),
        ("import lets_plot", "return intercept\n", "lets_plot.show(x); return -intercept\n", "unfaithful"),
    ],
)  # fmt: skip
def test_a_lack_gives_not_checked_and_never_hides_a_fault(judge, faithful, start, old, new, word):
    verdict = judge(f"{start}\n{faithful.replace(old, new)}")["fi"]
    assert verdict.word == word
    assert (word == "not checked") == ("no_such_library" in verdict.detail)
