import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("check nothing.py", "no file nothing.py"),
        ("check examples", "gd-parity grade"),
        ("check README.md", "not a .py or .ipynb"),
        ("check examples/faithful.py --suite nothing", "one of: tutorial, logistic"),
        ("check examples/faithful.py --junit README.md/x.xml", "cannot use"),
        ("check examples/faithful.py --junit examples/faithful.py", "not written by gd-parity"),
        ("grade nothing --out build/x", "no folder or zip"),
        ("grade README.md --out build/x", "not a folder, a whole zip"),
        ("reproduce README.md", "damaged"),
        ("init README.md --out build/x", "not an .R"),
    ],
)
def test_bad_input_exits_2_with_the_cause(cli, args, message):
    assert message in cli(*args.split(), status=2).stderr


def test_help_loads_nothing_heavy():
    code = "import sys, gd.cli; print({'numpy', 'pandas', 'numba', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_every_module_imports_without_the_linux_only_ones():
    code = """
import pkgutil, sys, gd, IPython
from importlib import import_module
sys.modules.update(dict.fromkeys(["resource", "pyseccomp", "py_landlock", "rpy2"]))
for module in pkgutil.walk_packages(gd.__path__, "gd."):
    if module.name not in ("gd.__main__", "gd.sandbox.confine"):  # imported only on Linux
        import_module(module.name)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_redirected_output_is_utf_8_whatever_the_locale(cli):
    done = cli("check", "lição.py", status=2, env={"PYTHONIOENCODING": "cp1252"})
    assert "lição.py" in done.stderr


def test_doctor_runs_code_in_a_worker(cli, tmp_path):
    no_r = {"GD_PARITY_R_DIR": str(tmp_path), "R_HOME": "", "PATH": ""}
    assert "workers: one ran Python code" in cli("doctor", env=no_r).stdout
