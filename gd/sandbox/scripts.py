"""Run a student's whole script on one case, and report the values that it comes to."""

import ast
import sys
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np

from gd.r.generator import stream
from gd.sandbox.delegation import Decoys
from gd.sandbox.lacks import lacks
from gd.sandbox.limits import OutOfTime, cpu_limit
from gd.sandbox.literals import DISTINCTIVE, literals, retype
from gd.sandbox.loader import Script
from gd.sandbox.protocol import Problem
from gd.sandbox.script_protocol import RunScript, Seen, Site, Supplied
from gd.sandbox.sketches import Sketch, Sketches
from gd.sandbox.stand_ins import Inert
from gd.sandbox.statements import Statement
from gd.sandbox.surroundings import Files, draw_nothing
from gd.text import simplified
from gd.values.compare import Tolerance, compare
from gd.values.containers import UNFIT, like
from gd.values.labels import Reading
from gd.values.models import converge_fully
from gd.values.outcome import Outcome
from gd.values.python import from_python
from gd.values.value import Value


def run_script(request: RunScript, files: Files | None, decoys: Decoys | None) -> Seen:
    run = _Run(request, files or Files([]))
    for at, sketch in enumerate(run.sketches.all):
        run.statement(at, sketch)
        if "it did not finish" in run.seen.failures.get(at, Problem("", "")).message:
            run.seen.late = True
    for name in run.sketches.variables():
        run.see(run.sketches.final(name))
    run.seen.delegates = bool(decoys and decoys.used)
    return run.seen


class _Run:
    def __init__(self, request: RunScript, files: Files) -> None:
        self.request, self.sketches, self.seen = request, Sketches(request.cells), Seen()
        main = sys.modules["__main__"] = ModuleType("__main__")
        self.script, self.files = Script(main, [], False), files
        self.variables = self.script.namespace
        self.variables["__file__"] = sys.argv[0] = "script.py"
        self.stand_ins = dict(request.stand_ins)
        self.with_gd: set[int] = set()  # the statements that drew with gd.r
        self._supply_literals()
        draw_nothing()
        converge_fully()
        stream.reset()
        seed, shift = stream.seed, request.shift
        if shift:  # as R's seeds were moved for this case
            stream.seed = lambda n: seed(n if n is None else (n + shift) % (2**31 - 1))  # type: ignore[method-assign,assignment]

    def statement(self, at: int, sketch: Sketch) -> None:
        """Run a statement, put R's values where the case calls for them, and see what it made."""
        drawn, self.files.opened = stream.drawn, False
        if sketch.only_shows:
            for count, part in enumerate(sketch.shown, 1):
                if self._wants(site := Site(at, "", count)) and not isinstance(part, ast.Name):
                    node = ast.copy_location(ast.Expr(part), part)
                    self._run(site, Statement(sketch.statement.cell, node))
            return
        self._run(Site(at, "", 1), sketch.statement)
        if stream.drawn != drawn:
            self.with_gd.add(at)
        for name in sorted(sketch.writes):
            self._load_otherwise(at, name)
            for given in self.request.typed:
                self._supply_typed(at, name, given)
            for given in self.request.drawn:
                self._supply_drawn(at, name, given)
            site = Site(at, name)
            if site in self.stand_ins and self._replace(name, self.stand_ins[site]):
                self.seen.failures.pop(at, None)
                self.seen.replaced.append(site)
            if site != self.sketches.final(name):
                self.see(site)

    def see(self, site: Site) -> None:
        if self._wants(site) and site.name in self.variables:
            self._keep(site, self.variables[site.name])

    def _wants(self, site: Site) -> bool:
        return self.request.wanted is None or site in self.request.wanted

    def _keep(self, site: Site, data: Any) -> None:
        if not (hasattr(data, "__next__") or isinstance(data, Inert)):  # looking would use it up
            with suppress(Exception, OutOfTime), cpu_limit(self.request.seconds):
                self.seen.values.append((site, from_python(data)))

    def _run(self, site: Site, statement: Statement) -> None:
        # After one statement has run out of time, the rest get little.
        seconds = self.request.seconds / (20 if self.seen.late else 1)
        shown, problem = self.script.run_statement(statement, seconds)
        if lacks.met:
            self.seen.lacks[site.at] = lacks.met
        if problem:
            self.seen.failures.setdefault(site.at, problem)
        elif self._wants(site) and isinstance(statement.node, ast.Assign):
            if isinstance(targets := statement.node.targets[0], ast.Tuple):  # t, p = ttest_ind()
                self._keep(
                    site, tuple(self.variables.get(getattr(n, "id", "")) for n in targets.elts)
                )
        elif self._wants(site) and shown is not None:
            self._keep(site, shown)

    def _replace(self, name: str, value: Value) -> bool:
        with suppress(Exception):
            if (data := like(self.variables.get(name), value)) is not UNFIT:
                self.variables[name] = data
                return True
        return False

    def _load_otherwise(self, at: int, name: str) -> None:
        """Give an assignment its table, if it could not get it from a package or an upload."""
        node = self.sketches.all[at].statement.node
        failed = at in self.seen.failures or isinstance(self.variables.get(name), Inert)
        first = all(name not in earlier.writes for earlier in self.sketches.all[:at])
        in_vain = failed and first and not self.files.opened and isinstance(node, ast.Assign)
        if in_vain and (file := self.files.mentioned(name, ast.unparse(node))):
            self.variables[name] = self.files.table(file)
            self.seen.failures.pop(at, None)

    def _supply_literals(self) -> None:
        """Two inputs with the same values can be told apart only by their names."""
        typed, statements = self.request.typed, (s.statement.node for s in self.sketches.all)
        found = list(literals(statements)) if typed else []
        for given in typed:
            alone = sum(other.usual == given.usual for other in typed) == 1
            if alone and not given.usual.dim and retype(found, given.usual, given.value):
                self.seen.supplied[given.name] = Site(-1)

    def _supply_typed(self, at: int, name: str, given: Supplied) -> None:
        """A variable is the typed input if it has that value, and that name unless it is long."""
        named = simplified(name) in map(simplified, given.names)
        if given.name in self.seen.supplied or not (named or given.usual.size() >= DISTINCTIVE):
            return
        if name in self.variables and not hasattr(self.variables[name], "__next__"):
            sides = Outcome(value=given.usual), Outcome(value=from_python(self.variables[name]))
            reading = Reading(frozenset(map(str, given.usual.names or ())), lone=False)
            same = not compare(*sides, Tolerance(relative=1e-12), reading).differences
            if same and (given.value == given.usual or self._replace(name, given.value)):
                self.seen.supplied[given.name] = Site(at, name)

    def _supply_drawn(self, at: int, name: str, given: Supplied) -> None:
        """A variable is the draw if chance went into it, and it has that name or shape."""
        sketch, taken = self.sketches.all[at], self.seen.supplied
        if given.name in taken or Site(at, name) in taken.values() or name not in self.variables:
            return
        names = {simplified(other) for other in given.names}
        if not self.sketches.is_drawn(at) or isinstance(self.variables[name], np.random.Generator):
            return
        own = from_python(self.variables[name])
        if simplified(name) not in names:
            named_later = names & set(map(simplified, self.sketches.variables()))
            if named_later or _shape(own) != _shape(given.value):
                return
        elif not own.size() and not sketch.random:  # an empty list, for a loop to fill
            return
        repeats_r = at in self.with_gd or (not sketch.random and self.with_gd & sketch.behind)
        if not (given.seeded and repeats_r):
            self.seen.own_sizes[given.name] = _shape(own)[0]
            if not self._replace(name, given.value):
                return
        taken[given.name] = Site(at, name)


def _shape(value: Value) -> tuple[int, frozenset[str]]:
    """How many rows or items a value has, and a table's columns."""
    if value.type != "frame":
        return len(value), frozenset()
    return len(value.items[0]) if value.items else 0, frozenset(
        map(simplified, value.names or ())
    ) - {""}
