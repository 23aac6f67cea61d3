"""Use an installed gd-parity as students and instructors do, with no R, on any system."""

import csv
import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
FAITHFUL = (CHECKOUT / "examples/faithful.py").read_text("utf-8")
WRONG = (CHECKOUT / "examples/wrong.py").read_text("utf-8")
# Names that Windows cannot give to a file, and folders inside a student's.
CLASS = {
    "aux.py": FAITHFUL,
    "e agora?.py": WRONG,
    "Conceição/src/work.py": "from con import fi, gd",
    "Conceição/src/con.py": FAITHFUL,
    "João/work.py": "from lib.sizes import MOST\n" + FAITHFUL.replace("1000", "MOST"),
    "João/lib/sizes.py": "MOST = 1000",
}
PORTABLE_TESTS = [
    *(f"tests/sandbox/test_{name}.py" for name in ("delegation", "fence", "limits", "statements")),
    "tests/test_processes.py",
    "tests/test_files.py",
]


def run(folder: Path, *args: str, status: int = 0) -> str:
    """Run a command with its output redirected, which must then be UTF-8."""
    print("gd-parity", args[0], flush=True)
    done = subprocess.run([sys.executable, "-m", "gd", *args], cwd=folder, capture_output=True)
    assert done.returncode == status, done
    return done.stdout.decode("utf-8")


def use(folder: Path) -> None:
    assert "workers" in run(folder, "doctor")
    (folder / "lição.py").write_text(FAITHFUL, "utf-8")
    (folder / "wrong.py").write_text(WRONG, "utf-8")
    assert json.loads(run(folder, "check", "lição.py", "--json"))["file"] == "lição.py"
    assert "ã" in run(folder, "check", "wrong.py", "--lang", "pt", status=1)

    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        for name, text in CLASS.items():
            archive.writestr(name, text)
    run(folder, "grade", "class.zip", "--out", "marks", "--trusted", status=1)
    lines = (folder / "marks/gradebook.csv").read_text("utf-8-sig").splitlines(keepends=True)
    rows = list(csv.DictReader(lines, delimiter=";" if ";" in lines[0] else ","))
    assert {row["file"] for row in rows if row["verdict"] != "faithful"} == {"e agora?.py"}, rows
    assert len(rows) == 2 * len(list(folder.glob("marks/feedback/*.html"))) == 8, rows

    run(folder, "verify", "--r", "never")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="new user ") as scratch:
        use(Path(scratch))
    tests = [sys.executable, "-m", "pytest", "-q", "-m", "not slow", *PORTABLE_TESTS]
    sys.exit(subprocess.call(tests, cwd=CHECKOUT))
