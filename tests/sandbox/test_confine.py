"""Each guard is tried on a file or a loopback socket that the test made."""

import socket
import sys

import pytest

from gd.sandbox.candidate import Candidate
from gd.sandbox.pool import Pool
from gd.sandbox.protocol import Call, Load

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")


def attempt(pool, statement):
    source = f"import os, socket, threading\ndef f():\n    {statement}"
    with Candidate(pool, Load({"f": "f"}, {"a.py": source}, ["a.py"])) as candidate:
        return candidate.call(Call("f", {}, 5))


@pytest.mark.parametrize(
    "statement",
    [
        "open(P).read()",
        "os.listdir(os.path.dirname(P))",
        "open(P, 'a').write('x')",
        "open(P + '.new', 'w')",
        "os.remove(P)",
        "os.truncate(P, 0)",
        "os.chmod(P, 0o777)",
        "os.rename(P, 'mine')",
        "os.symlink(P, 'link'); open('link').read()",
        "os.fork()",
    ],
)
def test_a_submission_cannot_touch_the_graders_files(pool, tmp_path, statement):
    file = tmp_path / "grades.txt"
    file.write_text("secret")
    before = file.stat().st_mode
    assert "PermissionError" in attempt(pool, f"P = {str(file)!r}; {statement}").message
    assert (file.read_text(), file.stat().st_mode, list(tmp_path.iterdir())) == (
        "secret",
        before,
        [file],
    )


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_a_submission_cannot_use_the_network(pool, kind):
    with socket.socket(type=kind) as ours:
        ours.bind(("127.0.0.1", 0))
        statement = f"socket.socket(type={int(kind)}).connect({ours.getsockname()})"
        assert "PermissionError" in attempt(pool, statement).message


def test_seccomp_refuses_to_truncate_a_file_opened_for_reading(pool):
    assert "not permitted" in attempt(pool, "os.open('a.py', os.O_RDONLY | os.O_TRUNC)").message


def test_a_submission_has_a_scratch_folder_and_threads(pool):
    statement = "t = threading.Thread(target=lambda: open('x', 'w').close()); t.start(); t.join(); return sorted(os.listdir())"
    assert attempt(pool, statement).value.items == ("a.py", "x")


def test_a_submission_does_not_see_the_graders_environment(monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    with Pool(strangers=True) as pool:
        assert "COURSE_TOKEN" not in attempt(pool, "return list(os.environ)").value.items


def test_goldens_inside_a_readable_folder_stay_hidden(tmp_path):
    from gd.sandbox.confine import _around

    for folder in ("numpy", "gd/bundled"):
        (tmp_path / folder).mkdir(parents=True)
    assert list(_around(tmp_path, [tmp_path / "gd"])) == [tmp_path / "numpy"]


def test_without_confinement_grade_refuses_and_check_says_so(cli, root, tmp_path):
    import pyseccomp

    no_landlock = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    no_landlock.add_rule(pyseccomp.ERRNO(38), 444)  # as on an old kernel
    old = {"preexec_fn": no_landlock.load}
    (tmp_path / "class").mkdir()
    (tmp_path / "class/a.py").write_text((root / "examples/faithful.py").read_text())
    grade = "grade", tmp_path / "class", "--out", tmp_path / "out"
    assert "--trusted" in cli(*grade, status=2, **old).text
    assert not (tmp_path / "out").exists()
    cli(*grade, "--trusted", **old)
    assert "ran unconfined" in cli("check", tmp_path / "class/a.py", **old).text
