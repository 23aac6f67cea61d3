"""The peer of `grade`: 100 Hypothesis examples for each function, against cached R answers.

It runs the submissions unconfined, so it is only for the synthetic class in tests/.
"""

import contextlib
import io
import json
import os
import signal
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

CALL_SECONDS = 1


def out_of_time(*_):
    raise TimeoutError


def load(file):
    source = file.read_bytes()
    if file.suffix == ".ipynb":
        cells = [c["source"] for c in json.loads(source)["cells"] if c["cell_type"] == "code"]
        lines = "\n".join(map("".join, cells)).splitlines()
        source = "\n".join(line for line in lines if not line.startswith(("%", "!")))
    exec(source, scope := {"__name__": "submission"})
    return scope


def passes(function, answers):
    def call(container, x, y, *rest):
        signal.alarm(CALL_SECONDS)
        try:
            result = function(container(x), container(y), *rest)
        finally:
            signal.alarm(0)
        return list(result.values()) if isinstance(result, dict) else np.ravel(result)

    container = np.array
    try:
        call(container, *answers[0][0])
    except AttributeError:
        container = pd.Series

    @settings(max_examples=100, derandomize=True, database=None, deadline=None,
              phases=[Phase.generate], suppress_health_check=list(HealthCheck))  # fmt: skip
    @given(st.sampled_from(range(len(answers))))
    def agrees(index):
        args, expected = answers[index]
        assert np.allclose(call(container, *args), expected, rtol=1e-9)

    agrees()
    return True


def main():
    os.environ["MPLBACKEND"] = "Agg"
    signal.signal(signal.SIGALRM, out_of_time)
    answers, faithful = json.loads(Path(sys.argv[2]).read_text()), 0
    for file in sorted(Path(sys.argv[1]).glob("s*")):
        with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(Exception):
            scope = load(file)
            for name in answers:
                with contextlib.suppress(Exception):
                    faithful += passes(scope[name], answers[name])
    print(faithful)


if __name__ == "__main__":
    main()
