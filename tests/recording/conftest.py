import pytest
import tomli_w

from gd.recording.functions.target import FunctionRecorder, study
from gd.suites.golden import Golden
from gd.suites.sealed import FORMAT
from gd.suites.suite import find_suite


@pytest.fixture
def suite_of(r, tmp_path):
    """A suite of one function, which `r` has loaded, from its source and example calls."""

    def make(source, *calls, domain=None, effort=0.15):
        name = calls[0].split("(")[0]
        function = {"cases": {f"example-{i}": call for i, call in enumerate(calls, 1)}}
        spec = {
            "source": "f.R",
            "effort": effort,
            "functions": {name: function | {"domain": domain or {}}},
        }
        (tmp_path / "f.R").write_text(source)
        (tmp_path / "suite.toml").write_text(tomli_w.dumps(spec))
        r.load(source, {}, "f.R")
        return find_suite(tmp_path), name

    return make


@pytest.fixture
def subject_of(r, suite_of):
    return lambda *args, **options: study(r, *suite_of(*args, **options))[0]


@pytest.fixture
def recorded(r, suite_of):
    """A suite and its golden, as `judge` takes them."""

    def record(*args, **options):
        suite, name = suite_of(*args, **options)
        target = FunctionRecorder(r, suite, name).target(lambda: None)
        return suite, Golden(FORMAT, r.platform, suite.digests(), {name: target})

    return record
