"""How often feedback finds the line and a change, and what explaining adds to a wrong target.

    python benchmarks/feedback.py [SUITE FOLDER]...

A folder holds labels.csv, and the submissions beside it or in class/. With no arguments, it scores
the two classes of the tutorial.
"""

import csv
import re
import statistics
import sys
import time
from pathlib import Path

from gd.checking import ruling
from gd.course.grading import check
from gd.course.submissions import single
from gd.sandbox.pool import Pool
from gd.suites.golden import read_golden
from gd.suites.suite import find_suite

CLASSES = Path(__file__).parents[1] / "tests/classes"
explain, seconds = ruling.explain, []


def timed(evidence):
    started = time.perf_counter()
    explanation = explain(evidence)
    seconds.append(time.perf_counter() - started)
    return explanation


def wrong_targets(pool, suite, folder):
    """The label and the explanation of each target that is labelled wrong, and is caught."""
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        labels = [row for row in csv.DictReader(file) if row["label"] == "unfaithful"]
    golden, work = read_golden(suite), folder / "class" if (folder / "class").is_dir() else folder
    for name in dict.fromkeys(label["file"] for label in labels):
        verdicts = {v.target: v for v in check(pool, suite, golden, single(work / name)).verdicts}
        for label in (label for label in labels if label["file"] == name):
            verdict = verdicts[label.get("function") or label["result"]]
            if verdict.differs:
                yield label, verdict.explanation


def is_at_line(label, explanation):
    lines = map(int, re.findall(r"\d+", label["lines"]))
    pointer = explanation.pointer
    return bool(pointer) and any(abs(pointer.line.number - line) <= 1 for line in lines)


def main(arguments):
    ruling.explain = timed
    with Pool(strangers=True) as pool:
        for suite, folder in zip(arguments[::2], arguments[1::2], strict=True):
            seconds.clear()
            found = list(wrong_targets(pool, find_suite(suite), Path(folder)))
            at_line = [is_at_line(*pair) for pair in found if pair[0].get("lines")]
            changes = sum(explanation.fix is not None for _, explanation in found)
            print(
                f"{Path(folder).name}: a tested change for {changes} of {len(found)}; "
                f"the line for {sum(at_line)} of {len(at_line)}; explaining took "
                f"{statistics.median(seconds):.2f} s at the median, {max(seconds):.1f} s at most"
            )


if __name__ == "__main__":
    main(sys.argv[1:] or ["tutorial", CLASSES / "first", "tutorial", CLASSES / "second"])
