"""A lesson's functions as a suite's: their R source, and the lesson's calls as their cases."""

from pathlib import Path

from gd.files import read_text, write_text
from gd.live_r.session import RError, RSession
from gd.recording.lesson import FoundFunction, Lesson
from gd.recording.spec_file import one_line
from gd.suites.r_source import callers
from gd.suites.spec import FunctionSpec, Spec
from gd.suites.suite import Suite
from gd.values.value import Value

INLINE = 70  # a longer argument goes to examples.R, under a name


def add_functions(r: RSession, lesson: Lesson, folder: Path, spec: Spec) -> None:
    """Write the functions' files, and put each function in `spec`: as a target, or as set aside."""
    usable = [function for function in lesson.functions if not _obstacle(function)]
    spec.set_aside |= {
        f.name: why for f in lesson.functions if (why := _obstacle(f)) and not f.method
    }
    if not usable:
        return
    title = f"# The functions of {one_line(spec.title)}, and what they need."
    definitions = [function.code for function in lesson.functions]
    parts = (
        title,
        "\n".join(lesson.libraries),
        "\n".join(lesson.globals),
        *dict.fromkeys(definitions),
    )
    spec.source = "reference.R"
    write_text(folder / spec.source, "\n\n".join(filter(None, parts)) + "\n")
    named: dict[str, str] = {}  # by R code

    def short(code: str) -> str:
        return code if len(code) <= INLINE else named.setdefault(code, f"example_{len(named) + 1}")

    for function in usable:
        args = (
            ", ".join(f"{p} = {short(code)}" for p, code in call.args) for call in function.calls
        )
        cases = {f"example-{i}": f"{function.symbol}({text})" for i, text in enumerate(args, 1)}
        spec.functions[function.name] = FunctionSpec(cases=cases)
    data = {name: read_text(Path(lesson.files[name])) for f in usable for name in f.files}
    if named:
        data["examples.R"] = "".join(f"{name} <- {code}\n" for code, name in named.items())
    for name, text in data.items():
        write_text(folder / name, text)
    spec.data = list(data)
    suite = Suite(folder, spec)
    r.load(suite.source, suite.data, spec.source)
    for function in usable:
        if why := _unlike_the_lesson(r, function, spec.functions[function.name]):
            del spec.functions[function.name]
            spec.set_aside[function.name] = why
    asked = [f.name for f in usable if f.direct and f.name in spec.functions]
    for function in (f for f in usable if not f.direct and f.name in spec.functions):
        spec.functions[function.name].required = not callers(function.name, asked, suite.source)


def _obstacle(function: FoundFunction) -> str:
    if function.method:
        return "it is a method, and is checked through its generic"
    if not function.called:
        return (
            "no call to it in the lesson succeeds; add a call such as "
            f"`{function.name}(...)`, with example inputs, and run init again"
        )
    if not function.calls:
        return "an argument cannot go to Python: a function, a model, or a nameless value in `...`"
    return ""


def _unlike_the_lesson(r: RSession, function: FoundFunction, spec: FunctionSpec) -> str:
    """Why the cases do not give what the lesson's own calls gave, if they do not."""
    for call, text in zip(function.calls, spec.cases.values(), strict=True):
        try:
            args = Value.from_json(r.ask("arguments", name=function.name, text=text)).fields()
        except RError as error:
            return f"the lesson's call cannot be made again: {error}"
        (outcome,) = r.run(function.name, [args], ["plain"])
        if outcome.value != call.returned and not outcome.flags:
            how = (
                f"R stops: {outcome.message}" if outcome.value is None else "it gives another value"
            )
            return f"it depends on more than its arguments: outside the lesson, {how}"
    return ""
