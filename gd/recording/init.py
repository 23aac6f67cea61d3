"""A recorded suite from a lesson."""

import json
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from gd.errors import InputError
from gd.files import write_text
from gd.live_r.session import RSession
from gd.recording.examples import add_functions
from gd.recording.hidden import new_seed
from gd.recording.inputs.domain import written
from gd.recording.lesson import Lesson, lesson_text, run_lesson
from gd.recording.outline import Outline, candidates, helpers, outline, result_specs, skipped
from gd.recording.recorder import Recording, record
from gd.recording.scripts.columns import columns_of
from gd.recording.scripts.flow import Flow
from gd.recording.scripts.replay import Replayer, read_file
from gd.recording.scripts.results import CONSTANT, UNVARIED
from gd.recording.scripts.trimming import capped, trim
from gd.recording.scripts.typed import TypedInputs, is_data
from gd.recording.spec_file import one_line, write_spec
from gd.suites.script import file_bytes
from gd.suites.spec import Spec
from gd.suites.suite import Suite
from gd.values.value import Value

MOST_RESULTS = 40
MOST_LISTED = 8  # of the columns that were hidden


@dataclass
class Findings:
    """What `init` has to tell, beside what it recorded."""

    skipped: list[str] = field(default_factory=list)  # statements, and what each cost
    absent: list[str] = field(default_factory=list)  # packages
    data: list[str] = field(default_factory=list)  # what the suite holds of the lesson's
    helpers: list[str] = field(default_factory=list)  # functions that only results vouch for
    optional: list[str] = field(default_factory=list)  # and those that are checked if present
    unnamed: int = 0  # values that the lesson shows, and that were not taken as results

    def lines(self) -> list[str]:
        lines = [f"skipped {line}" for line in self.skipped]
        if self.absent:
            packages = " ".join(f"--package {name}" for name in self.absent)
            lines.append(f"To install what the lesson lacks: gd-parity setup-r {packages}")
        for name in self.helpers:
            lines.append(f"`{name}` only serves the results; to ask for it too, set graded = true.")
        for name in self.optional:
            lines.append(
                f"`{name}` is a helper, checked if it is there; to demand it, set required = true."
            )
        if self.unnamed:
            lines.append(
                f"To check what it only prints or plots too ({self.unnamed}), add --printed."
            )
        return lines + [f"The suite holds the lesson's data: {line}." for line in self.data]


def init(
    file: Path,
    out: Path,
    seconds: float,
    progress: Callable[[int], Callable[[], None]],
    *,
    printed: bool = False,
) -> tuple[Recording, Findings]:
    """Make and record a suite. With `printed`, values that the lesson only shows are results too.

    `progress` is told how many functions there are, and gives what to call at each step.
    """
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} already exists, and init never overwrites; choose another --out.")
    lesson_text(file)
    out.parent.mkdir(parents=True, exist_ok=True)
    spec = Spec(title=one_line(file.stem), seconds=seconds, seed=new_seed())
    # Built beside its place and then moved in, so that an interrupt leaves no half a suite.
    with tempfile.TemporaryDirectory(prefix=".gd-parity-", dir=out.parent) as drafts:
        draft = Path(drafts, "suite")
        with RSession(online=True) as r:
            lesson = run_lesson(r, file, seconds)
            flow = Flow(lesson.steps)
            findings = Findings(skipped(lesson, flow), lesson.absent)
            add_functions(r, lesson, draft, spec)
            if results := _choose_results(r, lesson, flow, spec, findings, printed):
                found = outline(lesson, flow, results)
                for name, is_shown in helpers(flow, spec.functions, found.results).items():
                    if is_shown:
                        spec.functions[name].required = False
                    else:
                        spec.functions[name].graded, spec.functions[name].required = False, True
                        findings.helpers.append(name)
                findings.data = _add_script(r, lesson, found, Suite(draft, spec))
        findings.optional = [name for name, f in spec.functions.items() if not f.required]
        if spec.data:
            findings.data.append(", ".join(spec.data))
        try:
            if not spec.functions and not spec.results:
                raise InputError(
                    "It needs a function that it calls, or a result computed from data."
                )
            recording = record(Suite(draft, spec), progress(len(spec.functions)), note_domains=True)
        except InputError as error:
            reasons = [f"`{name}`: {why}" for name, why in spec.set_aside.items()]
            lines = "\n".join([*reasons, *Findings(findings.skipped, findings.absent).lines()])
            raise InputError(f"{file} has nothing to check. {error}\n{lines}".strip()) from None
        for name, why in list(recording.golden.set_aside.items()):
            if why in (CONSTANT, UNVARIED):
                del spec.results[name], recording.golden.set_aside[name]
                spec.set_aside |= {name: why} if why == UNVARIED else {}
        # A step may now be the last.
        spec.results = result_specs(lesson, flow, list(spec.results), findings.optional)
        write_spec(draft / "suite.toml", spec)
        if out.exists():
            for made in draft.iterdir():
                shutil.move(made, out)
        else:
            draft.rename(out)
    return recording, findings


def _choose_results(
    r: RSession, lesson: Lesson, flow: Flow, spec: Spec, findings: Findings, printed: bool
) -> list[str]:
    """The variables to check, in R's order. Those that cannot be are set aside in the spec."""
    named, shown, set_aside = candidates(lesson, flow)
    named = [name for name in named if name not in spec.functions]  # a name that is used twice
    spec.set_aside |= set_aside
    computes = any(not flow.steps[flow.last_writer[name]].draws for name in named)
    if not printed and (computes or spec.functions):
        findings.unnamed, shown = len(shown), []
    if not (computes or shown):
        return []
    results = sorted((named + shown)[:MOST_RESULTS], key=flow.last_writer.__getitem__)
    script, seconds = outline(lesson, flow, results).script, spec.seconds
    unlike = r.ask("unlike_the_lesson", 20 * seconds, script=script, names=results, seconds=seconds)
    why = "its statements, run by themselves and offline, do not give the lesson's value"
    spec.set_aside |= {name: why for name in unlike if name in named}
    return [name for name in results if name not in unlike]


def _add_script(r: RSession, lesson: Lesson, found: Outline, suite: Suite) -> list[str]:
    """Write the script and its data, and put them in the spec. Says what data the suite holds."""
    spec, tables, layouts, rows = suite.spec, {}, {}, {}
    for name, given in found.inputs.items():
        if given.kind == "file":
            table, layouts[name] = read_file(Path(lesson.files[name]))
            tables[name], rows[name] = capped(table), table.height
        elif given.kind == "table":
            reply = r.ask("lesson_table", name=name, script=found.script)
            tables[name], rows[name] = capped(Value.from_json(reply["table"])), reply["rows"]
    replayer = Replayer(
        r, found.script, found.inputs, list(found.results), tables, layouts, spec.seconds
    )
    hidden = trim(replayer)
    spec.script, spec.results = "script.R", found.results
    required = [name for name, result in spec.results.items() if result.required or result.shown]
    spec.inputs = replayer.specs = {
        name: given
        for name, given in found.inputs.items()
        if given.kind != "typed" or is_data(replayer, name, required)
    }
    domains = TypedInputs(replayer, Random(0)).domains()
    domains |= {name: written(columns.domain) for name, columns in columns_of(replayer).items()}
    for name, given in spec.inputs.items():
        given.domain = domains.get(name, {})
    write_text(suite.folder / spec.script, found.script)
    for name, path in suite.input_files.items():
        path.parent.mkdir(exist_ok=True)
        if name in layouts:
            path.write_bytes(file_bytes(replayer.tables[name], layouts[name]))
        else:
            write_text(path, json.dumps(replayer.tables[name].to_json()))
    return [
        f"{table.height:,} of the {rows[name]:,} rows of {name}{_but_for(hidden.get(name, []))}"
        for name, table in replayer.tables.items()
    ]


def _but_for(columns: list[str]) -> str:
    listed, more = ", ".join(columns[:MOST_LISTED]), len(columns) - MOST_LISTED
    return listed and f", with codes in place of {listed}" + (
        f" and {more} more" if more > 0 else ""
    )
