"""`init` on lessons of four functions, against R running each lesson once."""

import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.grading import run
from gd.live_r.install import find_r

LESSONS = Path("tests/lessons/functions")


def main():
    for lesson in sorted(LESSONS.glob("*/*.R")):
        start = time.perf_counter()
        subprocess.run([Path(find_r(), "bin", "Rscript"), lesson], capture_output=True, check=True)
        peer = time.perf_counter() - start
        with tempfile.TemporaryDirectory() as scratch:
            suite = Path(scratch, "suite")
            seconds, memory = run("gd", "init", lesson, "--out", suite, repeats=1)
            size = (suite / "golden.json").stat().st_size / 1000
        print(
            f"init {lesson.name}: {seconds:.1f} s, {seconds / peer:.0f}x one run in R; "
            f"{memory:.0f} MB; a golden of {size:.0f} KB"
        )


if __name__ == "__main__":
    main()
