"""A million draws by `gd.r` against the same draws in R: R's CPU time over ours."""

import subprocess
import sys
import time
from statistics import geometric_mean
from timeit import repeat

from gd.live_r.install import find_r

REPEATS = 7
SETUP = "from gd import r; r.set_seed(1); w = r.runif(1000)"
DRAWS = {
    "runif(1e6)": "r.runif(10**6)",
    "rnorm(1e6)": "r.rnorm(10**6)",
    "sample(1e6)": "r.sample(10**6)",
    "sample(5e6, 1e6)": "r.sample(5 * 10**6, 10**6)",
    "sample(1e8, 1e6)": "r.sample(10**8, 10**6)",
    "sample(1000, 1e6, TRUE)": "r.sample(1000, 10**6, True)",
    "sample(1e6, 1e6, TRUE)": "r.sample(10**6, 10**6, True)",
    "sample(5, 1e6, TRUE, w[1:5])": "r.sample(5, 10**6, True, w[:5])",
    "sample(1000, 1e6, TRUE, w)": "r.sample(1000, 10**6, True, w)",
    "for (i in 1:1e3) sample(1e3, 1e3, TRUE)": "for _ in range(1000): r.sample(1000, 1000, True)",
}
# R's clock for CPU time counts whole milliseconds, so each timing makes three calls.
R_TIMER = """set.seed(1); w <- runif(1000)
cat(min(replicate({repeats}, sum(system.time(for (k in 1:3) {call})[1:2]))) / 3)"""
FIRST_CALL = """import time
{setup}
start = time.process_time()
{call}
print(time.process_time() - start)"""


def printed(*command):
    return float(subprocess.check_output(command))


def main():
    print(f"{'':40} R, ms  ours, ms   ratio  first call, ms")
    ratios = []
    for in_r, call in DRAWS.items():
        theirs = printed(find_r() / "bin/Rscript", "-e", R_TIMER.format(repeats=REPEATS, call=in_r))
        ours = min(repeat(call, SETUP, time.process_time, REPEATS, number=3)) / 3
        first = printed(sys.executable, "-c", FIRST_CALL.format(setup=SETUP, call=call))
        ratios.append(theirs / ours)
        print(
            f"{in_r:40}{theirs * 1e3:6.1f}{ours * 1e3:10.1f}{ratios[-1]:7.1f}x{first * 1e3:16.0f}"
        )
    print(f"geometric mean {geometric_mean(ratios):.1f}x, worst {min(ratios):.1f}x")
    importing = printed(sys.executable, "-c", FIRST_CALL.format(setup="", call="import gd.r"))
    print(f"import gd.r: {importing * 1e3:.1f} ms")


if __name__ == "__main__":
    main()
