"""Put a case's typed and drawn inputs, and R's stand-ins, into a script's variables."""

import ast
import re
from contextlib import suppress
from typing import Any

import numpy as np

from gd.sandbox.literals import DISTINCTIVE, literals, retype
from gd.sandbox.script_protocol import RunScript, Seen, Site, Supplied
from gd.sandbox.sketches import Sketches
from gd.sandbox.typed_rows import retype_rows
from gd.text import simplified
from gd.values.compare import Tolerance, compare
from gd.values.containers import UNFIT, like
from gd.values.labels import Reading
from gd.values.outcome import Outcome
from gd.values.python import from_python
from gd.values.value import Value

TIDYING = re.compile(r"\b(sort\w*|dropna|drop_duplicates|fillna)\(")


class Supplies:
    """What it finds a place for, it notes in `seen`."""

    def __init__(
        self, request: RunScript, sketches: Sketches, variables: dict[str, Any], seen: Seen
    ) -> None:
        self.request, self.sketches, self.variables, self.seen = request, sketches, variables, seen
        self.with_gd: set[int] = set()  # the statements that drew with gd.r
        self._stand_ins = dict(request.stand_ins)
        self._rewrite_literals()

    def put(self, site: Site) -> None:
        """Replace a variable that a statement has just set, if the case has a value for it."""
        if site.name in self.variables and not hasattr(self.variables[site.name], "__next__"):
            for given in self.request.typed:
                self._put_typed(site, given)
            for given in self.request.drawn:
                self._put_drawn(site, given)
        for given in self.request.drawn if site.at in self.seen.failures else ():
            self._put_short_draw(site, given)
        if site in self._stand_ins and self._replace(site.name, self._stand_ins[site]):
            self.seen.failures.pop(site.at, None)
            self.seen.replaced.append(site)

    def _replace(self, name: str, value: Value) -> bool:
        with suppress(Exception):
            if (data := like(self.variables.get(name), value)) is not UNFIT:
                self.variables[name] = data
                return True
        return False

    def _rewrite_literals(self) -> None:
        """Two inputs with the same values can be told apart only by their names."""
        typed, statements = self.request.typed, [s.statement.node for s in self.sketches.all]
        found = list(literals(statements)) if typed else []
        for given in typed:
            alone = sum(other.usual == given.usual for other in typed) == 1
            values = given.usual, given.value
            if alone and (retype(found, *values) or retype_rows(statements, *values)):
                self.seen.supplied[given.name] = Site(-1)

    def _put_typed(self, site: Site, given: Supplied) -> None:
        """A variable is the typed input if it has that value, and that name unless it is long."""
        named = _is_named(site, given)
        if given.name in self.seen.supplied or not (named or given.usual.size() >= DISTINCTIVE):
            return
        sides = Outcome(value=given.usual), Outcome(value=from_python(self.variables[site.name]))
        reading = Reading(frozenset(map(str, given.usual.names or ())), lone=False)
        same = not compare(*sides, Tolerance(relative=1e-12), reading).differences
        if same and (given.value == given.usual or self._replace_untidied(site, given.value)):
            self.seen.supplied[given.name] = site

    def _replace_untidied(self, site: Site, value: Value) -> bool:
        """Replace a variable, unless its statement also sorts or cleans: that would be lost."""
        code = ast.unparse(self.sketches.all[site.at].statement.node)
        return not TIDYING.search(code) and self._replace(site.name, value)

    def _put_short_draw(self, site: Site, given: Supplied) -> None:
        """From a table with too few rows, R draws them all, and Python's libraries refuse."""
        named = _is_named(site, given)
        short = given.value.height < given.usual.height and given.name not in self.seen.supplied
        if (
            named
            and short
            and self.sketches.is_drawn(site.at)
            and self._replace(site.name, given.value)
        ):
            self.seen.failures.pop(site.at, None)
            self.seen.supplied[given.name] = site

    def _put_drawn(self, site: Site, given: Supplied) -> None:
        """A variable is the draw if chance went into it, and it has that name or shape."""
        sketch, taken, data = (
            self.sketches.all[site.at],
            self.seen.supplied,
            self.variables[site.name],
        )
        if given.name in taken:
            return
        if not self.sketches.is_drawn(site.at) or isinstance(data, np.random.Generator):
            return
        own = from_python(data)
        if site in taken.values():  # R may draw a table a column at a time
            wider = (d for d in self.request.drawn if taken.get(d.name) == site)
            if (
                own.type != "frame"
                or not _is_shaped_like(own, given.value)
                or any(len(d.value) >= len(given.value) for d in wider)
            ):
                return
        elif not _is_named(site, given):
            names = set(map(simplified, given.names))
            named_later = names & set(map(simplified, self.sketches.variables()))
            if named_later or not _is_shaped_like(own, given.value):
                return
        elif not own.size() and not sketch.random:  # an empty list, for a loop to fill
            return
        repeats_r = site.at in self.with_gd or (not sketch.random and self.with_gd & sketch.behind)
        if not (given.seeded and repeats_r):
            self.seen.own_sizes[given.name] = own.height
            if not self._replace(site.name, given.value):
                return
        taken[given.name] = site


def _is_named(site: Site, given: Supplied) -> bool:
    return simplified(site.name) in map(simplified, given.names)


def _is_shaped_like(own: Value, drawn: Value) -> bool:
    """Whether it has as many rows or items as R's draw, and all the columns."""
    if own.height != drawn.height or (own.type == "frame") != (drawn.type == "frame"):
        return False
    ours, theirs = ({*map(simplified, v.names or ())} - {""} for v in (drawn, own))
    return drawn.type != "frame" or ours <= theirs
