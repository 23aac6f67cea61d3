import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from gd.course.grading import check
from gd.course.submissions import single
from gd.live_r.install import why_no_r
from gd.live_r.session import RSession
from gd.sandbox.pool import Pool
from gd.suites.golden import read_golden
from gd.suites.suite import find_suite

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the tests already fill every core
os.environ["GD_PARITY_DEBUG"] = "1"  # no fault of ours is passed over
ROOT = Path(__file__).parents[1]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that runs the command takes seconds, so only those of tests/cli are in `make test`."""
    for item in items:
        runs_the_command = "cli" in item.fixturenames and item.path.parent.name != "cli"
        if runs_the_command and not item.get_closest_marker("slow"):
            item.add_marker("end_to_end")


def _lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared_folder():
    if not (ROOT.parent / "shared").is_dir():
        pytest.skip("reads ../shared, which is absent")
    return ROOT.parent / "shared"


@pytest.fixture(scope="session")
def needs_r():
    if reason := why_no_r():
        _lacking(reason)


@pytest.fixture(scope="session")
def r(needs_r):
    with RSession() as session:
        yield session


@pytest.fixture(scope="session")
def chromium():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    return next(found, None) or _lacking("no Chromium on PATH")


@pytest.fixture(scope="session")
def cli():
    """Runs the real command, and holds every run to the rule of no tracebacks."""

    def run(*args, status=0, cwd=ROOT, env=None, **options):
        done = subprocess.run(
            [sys.executable, "-m", "gd", *map(str, args)],
            capture_output=True,
            encoding="utf-8",
            cwd=cwd,
            env=os.environ | {"LC_ALL": "C.UTF-8", "LANGUAGE": ""} | (env or {}),
            **options,
        )
        done.text = done.stdout + done.stderr
        assert "Traceback" not in done.text and "a fault in gd-parity" not in done.text, done.text
        assert done.returncode == status, done.text
        done.json = json.loads(done.stdout) if "--json" in args and done.stdout else None
        return done

    return run


@pytest.fixture(scope="session")
def pool():
    with Pool(strangers=True) as started:
        yield started


@pytest.fixture(scope="session")
def tutorial():
    suite = find_suite("tutorial")
    return suite, read_golden(suite)


@pytest.fixture(scope="session")
def faithful():
    return (ROOT / "examples/faithful.py").read_text()


@pytest.fixture
def judge(pool, tutorial, tmp_path):
    """A translation's verdicts, by function; its notes are under None."""

    def run(source, name="answer.py", suite=tutorial):
        file = tmp_path / name
        file.write_bytes(source if isinstance(source, bytes) else source.encode())
        found = check(pool, *suite, single(file))
        return {verdict.target: verdict for verdict in found.verdicts} | {None: found.notes}

    return run


@pytest.fixture
def checkout(tmp_path):
    """A copy of the project to damage; `cli(..., cwd=checkout)` runs it."""
    for folder in ("gd", "data", "r_reference"):
        shutil.copytree(ROOT / folder, tmp_path / "copy" / folder)
    return tmp_path / "copy"


@pytest.fixture(scope="session")
def edit():
    def replace(file, old, new):
        text = file.read_text()
        assert old in text
        file.write_text(text.replace(old, new))

    return replace
