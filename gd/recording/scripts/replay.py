"""Run a suite's script in R, on the given inputs or on others."""

import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from gd.errors import InputError
from gd.files import MOST_BYTES, encoding_of, read_text
from gd.live_r.session import RError, RSession
from gd.recording.scripts.flow import SEEDS, Flow, Step
from gd.recording.watching import Site
from gd.suites.cases import Args
from gd.suites.script import SHIFT, Input, Layout, file_bytes, read_cells
from gd.suites.spec import InputSpec
from gd.values.codec import Data, from_plain
from gd.values.value import Value

# What gd.r can draw as R does; any other draw puts the two streams apart.
REPEATABLE = {"sample", "sample.int", "slice_sample", "sample_n", "runif", "rnorm"}
OTHER_DRAWS = re.compile(r"r(binom|pois|exp|t|beta|gamma|chisq|geom|lnorm|f)")


class Words(Data):
    """What one statement spells out."""

    numbers: list[float]
    strings: list[str]
    names: list[str]


class _Reply(Data):
    steps: list[Step]
    taken: list[Value]
    results: list[Value]


class Watched(Data):
    marks: list[int] = []
    sides: list[float] = []
    gaps: dict[str, list[float | None]] = {}  # how far each number is above an edge, by that edge


@dataclass
class Replay:
    steps: list[Step]
    inputs: Args  # with what was typed and drawn
    results: Args


class Replayer:
    """A script loaded in R. `tables` and `layouts` are its given files and tables."""

    def __init__(
        self,
        r: RSession,
        script: str,
        specs: dict[str, InputSpec],
        results: list[str],
        tables: Args,
        layouts: dict[str, Layout],
        seconds: float,
    ) -> None:
        self.r, self.script, self.specs, self._results = r, script, specs, results
        self.tables, self.layouts, self._seconds = tables, layouts, seconds
        self._places: dict[str, int] = {}  # of the statement that types or draws each input
        self._last: tuple[Args, Replay] | None = None
        try:
            r.prepare("load_script", script=script)
            self.words = from_plain(r.ask("constants", script=script), list[Words])
        except RError as error:
            raise InputError(f"R could not load the script: {error}") from None
        self.spoken = [word for said in self.words for word in (*said.names, *said.strings)]
        self.numbers = {number for said in self.words for number in said.numbers}
        self.given = self.run({})
        self.flow = Flow(self.given.steps)
        for name, spec in specs.items():
            if spec.kind in ("typed", "drawn"):
                self._places[name] = self._place_of(name, spec)
        if self._places:
            self.given = self.run({})

    def run(
        self,
        args: Args,
        epsilon: float = 0,
        results: Sequence[str] = (),
        *,
        from_the_end: bool = False,
        jitter: int = 0,
    ) -> Replay:
        """Replay with `args` in place of the given inputs.

        With `results`, only the statements behind those run; `epsilon` is where solvers stop,
        sorts put their ties `from_the_end`, and a `jitter` of 1 or 2 rounds arithmetic otherwise.
        """
        if not results and self._last and self._last[0] is args:
            return self._last[1]
        only = sorted(self.flow.slice(self.flow.last_writer[n] for n in results)) if results else []
        results, taken = results or self._results, {} if results else self._places
        with self._job(args, only) as job:
            found = self.r.ask(
                "replay",
                20 * self._seconds,
                taken=[self.specs[name].r or name for name in taken],
                taken_at=[at + 1 for at in taken.values()],
                results=results,
                epsilon=epsilon,
                from_the_end=from_the_end,
                jitter=jitter,
                **job,
            )
        reply = from_plain(found, _Reply)
        inputs = self.tables | args | dict(zip(taken, reply.taken, strict=True))
        replay = Replay(reply.steps, inputs, dict(zip(results, reply.results, strict=True)))
        self._last = self._last if only else (args, replay)
        return replay

    @cached_property
    def sites(self) -> list[Site]:
        """The tests and the edges in the statements behind the results."""
        writers = self.flow.last_writer
        behind = self.flow.slice(writers[name] for name in self._results if name in writers)
        places = [at + 1 for at in sorted(behind) if not self.flow.steps[at].setting]
        return from_plain(self.r.prepare("script_sites", places=places), list[Site])

    def watch(self, args: Args, measure: str = "") -> Watched:
        """What the sites reach on some inputs; `measure` is as in live_r/R/replay.R."""
        steps, watched = self.flow.steps, {site.statement - 1 for site in self.sites}
        functions = {steps[at].assigns for at in watched if "function" in self.words[at].names}
        callers = (at for at, step in enumerate(steps) if functions & {*step.reads})
        only = sorted(self.flow.slice([*watched, *callers]))
        if not only:
            return Watched()
        with self._job(args, only) as job:
            found = self.r.ask("watch", 20 * self._seconds, measure=measure, **job)
        return from_plain(found, Watched)

    @contextmanager
    def _job(self, args: Args, only: list[int]) -> Iterator[dict[str, Any]]:
        """What R needs for a run on some inputs, whose files exist meanwhile."""
        tables = self.tables | {name: args[name] for name in self.tables if name in args}
        typed = [name for name in self._places if name in args and self.specs[name].kind == "typed"]
        with tempfile.TemporaryDirectory(dir=self.r.folder) as folder:
            given: dict[str, Value | str] = dict(tables)
            for name, layout in self.layouts.items():
                given[name] = path = str(Path(folder, Path(name).name))
                Path(path).write_bytes(file_bytes(tables[name], layout))
            yield {
                "given": given,
                "typed": [args[name] for name in typed],
                "typed_at": [self._places[name] + 1 for name in typed],
                "only": [at + 1 for at in only],
                "shift": args[SHIFT].items[0] if SHIFT in args else 0,
                "seconds": self._seconds,
            }

    def inputs_behind(self, variable: str) -> list[str]:
        behind = self.flow.behind(variable)
        read = {name for at in behind for name in self.flow.steps[at].inputs}
        return [name for name in self.specs if name in read or self._places.get(name) in behind]

    def input(self, name: str) -> Input:
        """An input, as the golden describes it."""
        spec = self.specs[name]
        holders = [step.assigns for step in self.flow.steps if step.loads and name in step.inputs]
        names = [n for n in (spec.python, spec.r, *holders, name) if n]
        seeded = spec.kind == "drawn" and self._is_seeded(self._places[name])
        return Input(spec.kind, list(dict.fromkeys(names)), self.layouts.get(name), seeded)

    def _is_seeded(self, place: int) -> bool:
        """Whether a seed comes before a draw, with nothing drawn since that gd.r cannot draw."""
        for at in range(place, -1, -1):
            step, names = self.flow.steps[at], set(self.words[at].names)
            repeatable = names & REPEATABLE and not any(map(OTHER_DRAWS.fullmatch, names))
            if step.draws and not step.positions and not repeatable:
                return False
            if SEEDS in step.inputs:
                return True
        return False

    def _place_of(self, name: str, spec: InputSpec) -> int:
        places = self.flow.writers(spec.r or name)[spec.assignment - 1 :][:1]
        if not places or (spec.kind == "typed" and not self.flow.steps[places[0]].assigns):
            raise InputError(f"The script does not assign the input `{name}`; mend suite.toml.")
        return places[0]


def read_inputs(
    specs: dict[str, InputSpec], paths: dict[str, Path]
) -> tuple[Args, dict[str, Layout]]:
    """The tables in a suite's input files, and how the text files among them are laid out."""
    tables, layouts = {}, {}
    for name, path in paths.items():
        if specs[name].kind == "file":
            tables[name], layouts[name] = read_file(path)
            continue
        try:
            tables[name] = Value.from_json(json.loads(read_text(path)))
        except (ValueError, TypeError) as error:
            raise InputError(f"{path} is damaged ({error}); run `gd-parity init` again.") from None
    return tables, layouts


def read_file(path: Path) -> tuple[Value, Layout]:
    """A text file's cells. Of one that is over the limit of size, the first part."""
    with path.open("rb") as file:
        content = b"".join(file.readlines(MOST_BYTES // 2))
    encoding = encoding_of(content, path.name)
    return read_cells(re.sub("\r\n?", "\n", content.decode(encoding)), encoding)
