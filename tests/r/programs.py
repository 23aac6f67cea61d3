"""Seeded programs that both R and gd.r can run. `python -m tests.r.programs` records R's answers.

A program is a list of calls, each a name, arguments and keywords; its answer is their results.
"""

import hashlib
import json
import math
import subprocess
import tempfile
import warnings
from pathlib import Path
from random import Random

import numpy as np

from gd import InputError, r
from gd.live_r.install import find_r

GOLDEN = Path(__file__).with_name("golden.json")
R_NAMES = {"from_": "from", "set_seed": "reseed"}
R_START = """
out <- file(commandArgs(TRUE), "wb")
reseed <- function(...) { set.seed(...); numeric() }
put <- function(call) {
  x <- tryCatch(suppressWarnings(as.double(call)), error = function(e) NULL)
  writeBin(if (is.null(x)) -1 else c(length(x), x), out)
}
"""


class Chance(Random):
    """Built on `random` alone, the one method whose stream Python promises to keep."""

    def pick(self, *options):
        return options[int(self.random() * len(options))]

    def whole(self, low, high):
        return low + int(self.random() * (high - low + 1))

    def decimal(self, places=2):
        return self.whole(-(10**4), 10**4) / 10**places

    def double(self, low=-30, high=30):
        return math.ldexp(self.random() - 0.5, self.whole(low, high))


def draws(c):
    kind = c.pick("Rejection", "Rejection", "Rounding")
    seed = c.pick(c.whole(0, 3000), c.whole(-(2**31) + 1, 2**31 - 1))
    calls = [("set_seed", [seed], {"sample_kind": kind})]
    for _ in range(c.whole(3, 8)):
        calls.append(c.pick(continuous, continuous, equal, equal, unequal, odd)(c))
    return [*calls, ("runif", [1], {})]  # shows whether both have used as many words


def continuous(c):
    low = c.decimal()
    parameters = c.pick([], [low, abs(low) + c.random()], [[0, low, -3], [abs(low), 200.5]])
    return c.pick("runif", "rnorm"), [c.pick(0, 1, 5, c.whole(0, 700)), *parameters], {}


def equal(c):
    n = c.pick(c.whole(1, 12), c.whole(1, 3000), 2 ** c.whole(1, 17) + c.whole(-1, 1))
    if c.random() < 0.2:
        n = c.pick(10**7 + 1, 2 ** c.whole(24, 51) + c.whole(-1, 1), c.whole(10**8, 10**15))
    size = c.pick(1, 2, min(n, 500), c.whole(0, min(n, 300)))
    items = [c.decimal() for _ in range(c.whole(1, 20))]
    return "sample", c.pick([n, size], [n, size], [n, size, True], [items], [n % 90]), {}


def unequal(c):
    n = c.pick(c.whole(2, 12), c.whole(2, 60), c.whole(195, 260))
    weight = c.pick(c.random, lambda: c.whole(0, 3), lambda: 0.1, lambda: c.random() * c.random())
    size = c.pick(1, n, c.whole(0, n))
    return "sample", [n, size, c.pick(True, False), [weight() for _ in range(n)]], {}


def odd(c):
    edges = [[c.pick(0, 0, 1, 2, -1, math.inf, math.nan) for _ in range(k)] for k in (3, 2)]
    return c.pick(
        (c.pick("runif", "rnorm"), [7, *edges], {}),
        (c.pick("runif", "rnorm"), [c.pick(2.7, [4, 4, 4], -1), edges[0][0], edges[1][0]], {}),
        ("sample", [c.pick(0, 0.5, 6.5, [7], [], -3), c.pick(0, 1, 2.7, 9), c.pick(True, False)], {}),
        ("set_seed", [c.decimal()], {}),
    )  # fmt: skip


def roundings(c):
    digits = c.pick(c.whole(0, 4), c.whole(0, 4), c.whole(-4, 17), c.whole(-310, 325), c.decimal(3))
    power = max(-305, min(int(digits), 315))
    halves = [float(f"{c.whole(-(10**k), 10**k)}5e{-power - 1}") for k in range(16)]
    others = [float(f"{c.double(0, 55):.17f}e{-power}") for _ in range(16)]
    return [("round", [[*halves, *others, 0.0, -0.0, math.inf, math.nan, 5e-324], digits], {})]


def sums(c):
    terms = [c.double(*c.pick((0, 0), (-70, 70), (1020, 1024))) for _ in range(c.whole(0, 12))]
    terms += [-term for term in terms if c.random() < 0.7]
    terms += c.pick([], [], [], [-0.0], [math.nan], [math.inf], [math.inf, -math.inf])
    return [("sum", [sorted(terms, key=lambda _: c.random())], {"na_rm": c.pick(True, False)})]


def sequences(c):
    start, step = c.pick(c.decimal(), c.whole(-5, 5)), c.pick(c.decimal(3), c.whole(-3, 3))
    end = c.pick(c.decimal(), round(start + step * c.whole(0, 30), 3), start + 3 - 1e-8)
    given = {"from_": start, "to": end, "by": step, "length_out": c.pick(c.whole(0, 20), 2.5)}
    return [("seq", [], {name: v for name, v in given.items() if c.random() < 0.65})]


KINDS = {"draws": draws, "round": roundings, "sum": sums, "seq": sequences}


def programs(kind, seeds):
    return [KINDS[kind](Chance(seed)) for seed in seeds]


def in_python(program):
    def result(name, args, keywords):
        try:
            with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
                found = getattr(r, name)(*args, **keywords)
        except InputError:
            return None
        return _bits([] if found is None else found)

    return [result(*call) for call in program]


def in_r(programs):
    calls = "".join(f"put({_as_r(*call)})\n" for program in programs for call in program)
    numbers, at = np.frombuffer(run_r(R_START + calls + "close(out)")), 0

    def result():
        nonlocal at
        size, first = int(numbers[at]), at + 1
        at = first + max(size, 0)
        return None if size < 0 else _bits(numbers[first:at])

    return [[result() for _ in program] for program in programs]


def run_r(source):
    """What the script writes to the file that its argument names."""
    with tempfile.TemporaryDirectory() as folder:
        script, out = Path(folder, "script.R"), Path(folder, "out")
        script.write_text(source, "utf-8")
        subprocess.run([find_r() / "bin/Rscript", "--vanilla", script, out], check=True)
        return out.read_bytes()


def _bits(numbers):
    return [number.hex() for number in np.ravel(numbers).astype(float).tolist()]


def _as_r(name, args, keywords):
    named = [f"{R_NAMES.get(k, k.replace('_', '.'))} = {literal(v)}" for k, v in keywords.items()]
    return f"{R_NAMES.get(name, name)}({', '.join([*map(literal, args), *named])})"


def literal(value):
    if isinstance(value, list):
        return f"c({', '.join(map(literal, value))})" if value else "numeric()"
    if isinstance(value, float):  # in hexadecimal, as R misreads some decimals
        if 0 < abs(value) < 2**-1022:
            return f"({math.ldexp(value, 1074).hex()} * 2^-1074)"
        return value.hex().replace("inf", "Inf").replace("nan", "NaN")
    return str(value).upper() if isinstance(value, bool) else json.dumps(value)


def digest(answer):
    return hashlib.sha256(json.dumps(answer).encode()).hexdigest()[:10]


if __name__ == "__main__":
    golden = {
        "r": run_r("writeLines(paste(R.version.string, R.version$arch), commandArgs(TRUE))")
        .decode()
        .strip()
    }
    for kind in KINDS:
        answers = in_r(programs(kind, range(1000 if kind == "draws" else 300)))
        golden[kind] = " ".join(map(digest, answers))
    GOLDEN.write_text(json.dumps(golden, indent=1) + "\n")
