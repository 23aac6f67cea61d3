"""How often work that passes the public cases fails on hidden ones, over several seeds.

python -m benchmarks.hidden [SUITE CLASS]...; by default, the tutorial and both test classes.
"""

import sys
from collections import Counter
from pathlib import Path

from gd.checking.judge import asked
from gd.course.grading import check
from gd.course.ported import draw_from_ports, ports_for
from gd.course.roster import gather
from gd.live_r.session import RSession
from gd.recording.hidden import draw_hidden
from gd.sandbox.pool import Pool
from gd.suites.golden import read_golden
from gd.suites.hidden import joined
from gd.suites.suite import find_suite

SEEDS = range(1, 6)
DEFAULT = ["tutorial", "tests/classes/first", "tutorial", "tests/classes/second"]


def passes(judgement):
    return {v.target for v in judgement.verdicts if v.word in ("faithful", "fragile")}


def measure(pool, name, folder):
    suite = find_suite(name)
    golden, ports = read_golden(suite), ports_for(suite)
    with RSession() as r:
        drawn = [
            draw_from_ports(ports, golden, seed) if ports else draw_hidden(r, suite, golden, seed)
            for seed in SEEDS
        ]
    tried, failed = 0, Counter()
    for submission in gather(Path(folder), asked(suite, golden))[0]:
        public = passes(check(pool, suite, golden, submission))
        for hidden in drawn if public else ():
            lost = public - passes(check(pool, suite, joined(golden, hidden), submission))
            tried += len(public)
            failed.update(f"{submission.name} {target}" for target in lost)
    print(f"{folder}: {failed.total()} of {tried} passes were lost", *failed.items(), sep="\n  ")


if __name__ == "__main__":
    places = sys.argv[1:] or DEFAULT
    with Pool(strangers=True) as pool:
        for name, folder in zip(places[::2], places[1::2], strict=True):
            measure(pool, name, folder)
