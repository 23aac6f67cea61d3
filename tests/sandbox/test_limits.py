import sys

import pytest

from gd.sandbox.candidate import Candidate
from gd.sandbox.protocol import Call, Load
from gd.sandbox.scratch import OVERFULL

# These files have their size but take no room.
GROW = "held = [open(f'f{n}', 'w') for n in range(9)]; [f.truncate(2**25) for f in held]"


def attempt(pool, body, seconds=20):
    source = f"import os, threading, time\ndef f():\n    {body}"
    with Candidate(pool, Load({"f": "f"}, {"a.py": source}, ["a.py"])) as candidate:
        return candidate.call(Call("f", {}, seconds))


@pytest.mark.parametrize(
    "body",
    [
        GROW,
        "[open(f'f{n}', 'w').close() for n in range(101)]",
        "os.makedirs('d/' * 60)",
        pytest.param(
            "held = [open(f'f{n}', 'w') for n in range(9)]; [(os.remove(f.name), f.truncate(2**25)) for f in held]",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows these"),
        ),
    ],
)
def test_scratch_space_has_a_total_limit(pool, body, monkeypatch):
    monkeypatch.setattr("gd.sandbox.scratch.MOST_FILES", 100)
    assert attempt(pool, f"{body}; threading.Event().wait(20)").message == OVERFULL


def test_scratch_space_within_the_limit_is_free(pool):
    body = GROW.replace("range(9)", "range(7)") + "; threading.Event().wait(0.5); return 7"
    assert attempt(pool, body).value.items == (7,)


def test_an_endless_loop_runs_out_of_time(pool):
    assert attempt(pool, "while True: pass", 0.1).kind == "timeout"


def test_pauses_take_no_time_and_wake_no_busy_thread(pool):
    body = "time.sleep(99); t = time.process_time(); threading.Event().wait(0.6); return time.process_time() - t"
    assert attempt(pool, body).value.items[0] < 0.2


def test_a_module_with_the_name_of_a_windows_device_is_imported(pool):
    files = {"a.py": "from aux import f", "aux.py": "def f(): return 7"}
    with Candidate(pool, Load({"f": "f"}, files, ["a.py"])) as candidate:
        assert candidate.call(Call("f", {}, 5)).value.items == (7,)
