import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from gd.processes import Channel, Gone

CHILD = "import sys, time\nfor line in sys.stdin: exec(eval(line)); print(7, flush=True)"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs job control")


def channel():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return Channel.to(
        subprocess.Popen([sys.executable, "-c", CHILD], start_new_session=True, **pipes)
    )


@pytest.mark.parametrize("job", ["time.sleep(60)", "while True: pass"])
def test_a_child_that_waits_or_computes_too_long_is_late(job):
    with pytest.raises(Gone) as gone:
        channel().ask(job, 0.3)
    assert gone.value.late


def test_a_child_that_dies_is_not_late():
    with pytest.raises(Gone) as gone:
        channel().ask("sys.exit()", 30)
    assert not gone.value.late


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells why a child stands still")
def test_time_in_which_a_child_is_kept_from_running_does_not_count():
    held = channel()
    pid = held.ask("", 30) and held._pid
    os.kill(pid, signal.SIGSTOP)
    with subprocess.Popen(["sh", "-c", f"sleep 1.2; kill -CONT {pid}"]):
        assert held.ask("", 0.5) == 7
    held.close()


@posix
def test_ctrl_z_and_fg_fail_nobody():
    checker = f"""
import subprocess, sys
from gd.processes import Channel
child = subprocess.Popen([sys.executable, "-c", {CHILD!r}], stdin=-1, stdout=-1, start_new_session=True)
channel = Channel.to(child)
channel.ask("", 30)
channel.ask("import os, signal; os.kill(os.getppid(), signal.SIGSTOP)", 1)
print(channel.ask("time.sleep(0.3)", 1))
"""
    with subprocess.Popen([sys.executable, "-c", checker], stdout=subprocess.PIPE) as process:
        os.waitpid(process.pid, os.WUNTRACED)
        time.sleep(1.5)
        process.send_signal(signal.SIGCONT)
        assert process.stdout.read() == b"7\n"


def test_a_busy_worker_with_no_server_dies_with_its_checker():
    checker = """
from gd.sandbox import pool
pool.CAN_FORK = False
from gd.sandbox.candidate import Candidate
from gd.sandbox.protocol import Call, Load
with pool.Pool(strangers=True) as workers:
    candidate = Candidate(workers, Load({"f": "f"}, {"a.py": "def f():\\n while True: pass"}, ["a.py"]))
    print(workers._scratch, flush=True)
    candidate.call(Call("f", {}, 60))
"""
    with subprocess.Popen(
        [sys.executable, "-c", checker], stdout=subprocess.PIPE, text=True
    ) as process:
        scratch = process.stdout.readline().strip()
        family = psutil.Process(process.pid).children(recursive=True)
        time.sleep(0.3)
        process.kill()
    for _ in range(200):
        if not (alive := [member for member in family if _runs(member)]):
            break
        time.sleep(0.1)
    shutil.rmtree(scratch, ignore_errors=True)
    assert family and not alive


def _runs(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
