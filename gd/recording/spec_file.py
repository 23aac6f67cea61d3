"""Write the suite.toml that `init` leaves for the instructor to edit."""

import re
from collections.abc import Iterator
from pathlib import Path

import tomli_w

from gd.files import write_text
from gd.suites.spec import Spec
from gd.values.codec import to_plain

REMARKS = {
    "seed": "of the hidden cases: keep this folder, and give students `gd-parity handout`",
    "data": "names for the cases to use, and files that the functions read",
    "seconds": "the limit for one statement of the script",
}
SECTIONS = {
    "inputs": "What the script reads, types in or draws. Each case varies these.",
    "results": (
        "What is checked. Rename a table to give a result another name, or delete it to drop it.\n"
        "A script that lacks a result which is not `required` loses nothing."
    ),
    "functions": "Each case is an R call. `record` adds more, from the function's domain.",
    "set_aside": "What cannot be checked. Reports list it; delete a line to hide it.",
}
HINTS = """\
# module = "my_port"  # your Python module or .py file, for `verify`

# Other names that students may give to a result, a parameter or a column:
# [aliases]
# media = ["mean"]
"""


def write_spec(file: Path, spec: Spec) -> None:
    write_text(file, "".join(_lines(spec)))


def one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", text)


def _lines(spec: Spec) -> Iterator[str]:
    fields = {"format": spec.format} | to_plain(spec)
    for name, result in spec.results.items():
        fields["results"][name]["required"] = result.required
    yield "# After changing the R source, a case, a domain or the data, run `gd-parity record`.\n"
    for key, value in fields.items():
        if key not in SECTIONS:
            remark = f"  # {REMARKS[key]}" if key in REMARKS else ""
            yield tomli_w.dumps({key: value}).rstrip() + remark + "\n"
    yield HINTS
    for key, remark in SECTIONS.items():
        if key in fields:
            yield "\n" + "".join(f"# {line}\n" for line in remark.splitlines())
            yield tomli_w.dumps({key: fields[key]})
