"""Runs the `$ gd-parity` commands of a page and compares their output; `...` stands for any text.

It is also a script, so that the wheel check can run the README with no pytest and no R.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path


def run_page(page, folder=None, with_r=True):
    blocks = re.findall(r"```console\n(.*?)```", Path(page).read_text("utf-8"), re.S)
    blocks = [block for block in blocks if with_r or "$ gd-parity init" not in block]
    commands = re.findall(r"^\$ gd-parity (.*)\n((?:[^$\n].*\n|\n)*)", "".join(blocks), re.M)
    for command, shown in commands:
        done = subprocess.run(
            [sys.executable, "-m", "gd", *shlex.split(command)],
            capture_output=True,
            encoding="utf-8",
            cwd=folder,
            env=os.environ | {"LC_ALL": "C.UTF-8", "LANGUAGE": ""},
        )
        pattern = ".*".join(
            re.escape(" ".join(part.split())) for part in (shown or "...").split("...")
        )
        output = " ".join(done.stdout.split())
        assert done.returncode < 2 and re.fullmatch(pattern, output), (
            f"{command}\n{done.stdout}{done.stderr}"
        )
    return len(commands)


if __name__ == "__main__":
    count = run_page(sys.argv[1], with_r=False)
    assert count
    print(f"{count} commands gave the output shown")
