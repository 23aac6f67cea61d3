"""A recorded suite from a lesson."""

import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import tomli_w

from gd.errors import InputError
from gd.files import write_text
from gd.recording.lesson import FoundFunction, Lesson, run_lesson
from gd.recording.recorder import Recording, record
from gd.suites.sealed import FORMAT
from gd.suites.suite import find_suite

INLINE = 70  # a longer argument goes to examples.R, under a name
EXAMPLE = "add a call such as `{name}(...)` to the lesson, with example inputs, and run init again"


def init(
    file: Path, out: Path, seconds: float, progress: Callable[[int], Callable[[], None]]
) -> Recording:
    """`progress` is told how many functions there are, and gives what to call at each step."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} already exists, and init never overwrites; choose another --out.")
    lesson = run_lesson(file, seconds)
    left_out = {f.name: why for f in lesson.functions if (why := _obstacle(f))}
    usable = [function for function in lesson.functions if function.name not in left_out]
    if not usable:
        reasons = "".join(f" `{name}`: {why}." for name, why in left_out.items())
        raise InputError(
            f"{file} has no function to check.{reasons or ' Define one, and call it.'}"
        )
    out.parent.mkdir(parents=True, exist_ok=True)
    # Built beside its place and then moved in, so that an interrupt leaves no half a suite.
    with tempfile.TemporaryDirectory(prefix=".gd-parity-", dir=out.parent) as drafts:
        draft = Path(drafts, "suite")
        write_text(draft / "reference.R", _reference(file, lesson))
        _write_spec(draft, file, usable, seconds)
        recording = record(find_suite(draft), progress(len(usable)))
        if out.exists():
            for made in draft.iterdir():
                shutil.move(made, out)
        else:
            draft.rename(out)
    recording.golden.set_aside |= left_out
    return recording


def _obstacle(function: FoundFunction) -> str:
    if not function.source:
        return "it was made by another function or a package, so it has no source of its own"
    if function.method:
        return "it is a method, and is checked through its generic"
    if not function.called:
        return "the lesson never calls it; " + EXAMPLE.format(name=function.name)
    return (
        ""
        if function.calls
        else "an argument cannot go to Python: a function, a model, a time, a bare column name, "
        "or a value without a name in `...`"
    )


def _reference(file: Path, lesson: Lesson) -> str:
    title = f"# The functions of {_one_line(file.name)}, and what they need."
    definitions = [f"{f.symbol} <- {f.source}" for f in lesson.functions if f.source]
    parts = title, "\n".join(lesson.libraries), "\n".join(lesson.globals), *definitions
    return "\n\n".join(filter(None, parts)) + "\n"


def _write_spec(folder: Path, file: Path, functions: list[FoundFunction], seconds: float) -> None:
    named: dict[str, str] = {}  # by R code

    def short(code: str) -> str:
        return code if len(code) <= INLINE else named.setdefault(code, f"example_{len(named) + 1}")

    tables = [
        tomli_w.dumps({"functions": {f.name: {"cases": {
            f"example-{i}": f"{f.symbol}({', '.join(f'{p} = {short(code)}' for p, code in call)})"
            for i, call in enumerate(f.calls, 1)
        }}}})
        for f in functions
    ]  # fmt: skip
    data = 'data = ["examples.R"]  # names for the cases to use\n' if named else ""
    if named:
        write_text(
            folder / "examples.R", "".join(f"{name} <- {code}\n" for code, name in named.items())
        )
    write_text(
        folder / "suite.toml",
        "# After changing a case or the R source, run `gd-parity record` on this folder.\n"
        f"format = {FORMAT}\n{tomli_w.dumps({'title': _one_line(file.stem)})}"
        f'source = "reference.R"\n{data}'
        f"seconds = {seconds:g}  # the time budget of `record`\n"
        '# module = "my_port"  # your Python module or .py file, for `verify`\n\n'
        "# Other names that students may give to a parameter, or to a part of a result:\n"
        '# [aliases]\n# media = ["mean"]\n\n'
        "# Each case is an R call. `record` adds varied ones in their image.\n" + "\n".join(tables),
    )


def _one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", text)
