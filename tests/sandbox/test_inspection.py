import pytest

from gd.sandbox.candidate import Candidate
from gd.sandbox.protocol import Call, Load
from gd.sandbox.signature import bind
from gd.suites.cases import Parameter
from gd.values.value import Value


@pytest.mark.parametrize(
    "source",
    [
        "import numpy as np\nf = np.subtract",
        "import numpy as np\nf = np.vectorize(lambda u, v: u - v)",
        "import numpy as np\nf = np.frompyfunc(lambda u, v: u - v, 2, 1)",
        "from operator import sub as f",
        "def f(*numbers): return numbers[0] - numbers[1]",
        "def f(a, *rest): return a - rest[0]",
        "def f(b, a, /): return a - b",
        "def f(**named): return named['a'] - named['b']",
        pytest.param("from numba import vectorize\n@vectorize\ndef f(b, a): return a - b", marks=pytest.mark.slow),
    ],
)  # fmt: skip
def test_any_callable_gets_its_arguments(pool, source):
    with Candidate(pool, Load({"f": "f"}, {"a.py": source}, ["a.py"])) as candidate:
        matches = bind([Parameter("a"), Parameter("b")], candidate.loaded.signatures["f"], {})
        args = {"a": Value("double", [5.5]), "b": Value("double", [2.0])}
        args = {matches[name].parameter.name: value for name, value in args.items()}
        assert candidate.call(Call("f", args, 20)).value.items == (3.5,)


@pytest.mark.parametrize(
    ("body", "used"),
    [("d.query('n > @least')", True), ("d[d.eval('n > @least')]", True), ("d['least']", False)],
)
def test_a_parameter_that_only_a_query_names_is_used(pool, body, used):
    files = {"a.py": f"def f(d, least): return {body}"}
    with Candidate(pool, Load({"f": "f"}, files, ["a.py"])) as candidate:
        assert candidate.loaded.signatures["f"].parameters[1].used == used
