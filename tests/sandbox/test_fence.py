"""With no confinement: each guard is tried on a file or a loopback socket that the test made."""

import socket

import pytest

from gd.sandbox.candidate import Candidate
from gd.sandbox.pool import Pool
from gd.sandbox.protocol import Call, Load
from gd.values.value import plain

SOURCE = """
import os, pathlib, shutil, socket, subprocess, sys, tempfile, pandas as pd
def f(statement, P):
    exec(statement)
"""


@pytest.fixture(scope="module")
def attempt():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gd.sandbox.pool.CAN_FORK", False)
        load = Load({"f": "f"}, {"a.py": SOURCE}, ["a.py"])
        with Pool(strangers=True) as pool, Candidate(pool, load) as candidate:
            assert pool.unconfined
            yield lambda statement, path="": candidate.call(
                Call("f", {"statement": plain(statement), "P": plain(str(path))}, 20)
            )


@pytest.mark.parametrize(
    "statement",
    [
        "pd.DataFrame({'a': [1]}).to_csv(P)",
        "pathlib.Path(P + '.new').write_text('x')",
        "os.remove(P)",
        "os.replace('a.py', P)",
        "shutil.copy('a.py', P)",
        "shutil.move(P, 'mine')",
        "shutil.rmtree(os.path.dirname(P))",
        "subprocess.run([sys.executable, '-c', f'open({P!r}, \"w\")'])",
    ],
)
def test_the_students_own_files_are_not_changed(attempt, tmp_path, statement):
    file = tmp_path / "results.csv"
    file.write_text("mine")
    assert "PermissionError" in attempt(statement, file).message
    assert (file.read_text(), list(tmp_path.iterdir())) == ("mine", [file])


def test_the_network_is_off(attempt):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        assert "network" in attempt(f"socket.socket().connect({ours.getsockname()})").message


def test_reading_and_the_scratch_folder_are_free(attempt):
    statement = "print(open(P).read()); os.mkdir('d'); open('d/x', 'w').close(); shutil.rmtree('d'); tempfile.TemporaryFile(); open(os.devnull, 'w')"
    assert attempt(statement, __file__).kind == "value"


def test_calling_r_is_still_delegating(attempt):
    assert attempt("subprocess.run(['Rscript', '-e', '1'])").flags == ("delegates",)
