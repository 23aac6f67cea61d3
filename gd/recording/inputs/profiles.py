"""What the examples and the R source show of each slot."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from gd.recording.inputs.following import Followed, pattern_place
from gd.recording.inputs.slots import day_of, rank_of
from gd.recording.inputs.uses import merged
from gd.recording.inputs.vocabulary import (
    ALGEBRA,
    CASELESS,
    COMPARING,
    COMPUTING,
    COUNTING,
    INTERPOLATING,
    KEEPING_TIES,
    TEXT,
    TRIMMING,
    WINDOWS,
)
from gd.values.value import CONTAINERS, Value

WORDS = r"[^\W\d]{4}.* .*[^\W\d]{4}"
STEPS = "dia|semana|mes|day|week|month"
IDENTIFIERS = r"(^|[_.])(id|num|numero|cod|codigo|processo|cpf|cnpj|key)($|[_.])"


@dataclass(eq=False)
class Slot(Followed):
    values: list[Value] = field(default_factory=list)  # in the examples
    choices: list[str] = field(default_factory=list)  # the columns or the names that it picks among
    names_a_column: bool = False
    is_used: bool = True
    picks_from: str = ""  # the column in which R looks for this lone value
    members: list[str] = field(default_factory=list)  # its parts that R never names, if alike
    settings: Collection[str] = ()  # the function's optional parameters

    @cached_property
    def items(self) -> list[Any]:
        return [item for value in self.values for item in value.known()]

    @cached_property
    def sort(self) -> str:
        types = {value.type.replace("integer", "double") for value in self.values}
        if len(types) > 1 or self.values[0].flavour == "file":
            return {"frame": "table"}.get(self.values[0].type, "as given")
        match types.pop():
            case "frame":
                return "table"
            case "list":
                mixed = len({item.type for item in self.items}) > 1 and not self.values[0].names
                return "as given" if self.is_column or mixed else "list"
            case _ if not self.items or (self.is_column and self.name.endswith("[]")):
                return "as given"
            case "logical":
                return "true or false"
            case "double" if any(map(math.isfinite, self.items)):
                whole = all(n % 1 == 0 for n in self.items if math.isfinite(n))
                return (
                    "whole numbers" if whole and not self._is_rounded_as_it_comes() else "numbers"
                )
            case "date" | "time" | "character" if all(map(day_of, self.items)):
                return "dates"
            case "character" if self._is_taken_apart():
                return "text"
            case "character" | "factor":
                return "labels"
        return "as given"

    def _is_rounded_as_it_comes(self) -> bool:
        """Whether R takes off a fraction that no arithmetic can have made."""
        factors = (m.others for m in self.meets(r"\*", "near"))
        is_whole = all(not f.far and f.numbers() and f.numbers()[0] % 1 == 0 for f in factors)
        harmless = {"$", "[", "[[", "*"} if is_whole else {"$", "[", "[["}  # as cents are counted
        return self.values[0].type == "double" and any(
            not (m.at or m.others.constants or m.use.args[0].through - harmless)
            for m in self.meets("floor|ceiling|trunc|round", "near")
        )

    def _is_taken_apart(self) -> bool:
        answers = {"%in%", "==", "table"}  # about a text, and no longer the text
        whole = (m for m in self.meets(TEXT) if not m.use.args[m.at].through & answers)
        as_data = [m for m in whole if m.at != pattern_place(m)]
        is_option = self.optional and self.is_lone and not self.meets(f"{CASELESS}|{TRIMMING}")
        return bool(as_data) and not self.names_a_column and not is_option

    @property
    def is_only_tidied(self) -> bool:
        """Whether R changes no more than its case and outer blanks, to match it whole."""
        is_tidying = re.compile(f"{CASELESS}|{TRIMMING}").fullmatch
        calls = (meeting.use.call for meeting in self.meets(TEXT))
        return all(map(is_tidying, calls)) and bool(self.constant_texts())

    @cached_property
    def is_lone(self) -> bool:
        single = all(len(value) == 1 for value in self.values)
        is_plain = not self.is_column and self.values[0].type not in CONTAINERS
        return single and is_plain and not self.stands_for_many

    @property
    def stands_for_many(self) -> bool:
        """Whether R takes it for a vector, though each example may have only one item."""
        return not self.values[0].flavour and self.source.takes_many(self.names)

    @property
    def may_be_left_out(self) -> bool:
        """Whether it is a part of a list that R asks for, and can do without."""
        is_part = not self.is_column and "." in self.name.removeprefix(self.parameter)
        asked = (m.use.args[0] for m in self.meets(r"is\.null|%\|\|%", "near") if not m.at)
        return is_part and any(arg.far <= self.names for arg in asked)

    @property
    def is_dates(self) -> bool:
        return self.sort == "dates"

    @property
    def is_years(self) -> bool:
        near_today = self.sort == "whole numbers" and all(1900 <= n <= 2100 for n in self.items)
        named = any(re.search("(^|[_.])(ano|year)", name.lower()) for name in self.names)
        return near_today and (named or len(set(self.items)) > 2 or bool(self.picks_from))

    @property
    def is_prose(self) -> bool:
        """Words, and not just a code or an amount."""
        text = "".join(self.items)
        has_words = self.sort == "text" and any(re.search(WORDS, item) for item in self.items)
        return has_words or sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))

    @property
    def repeats(self) -> bool:
        return any(len(set(items)) < len(items) for items in map(Value.known, self.values))

    @property
    def is_ranked(self) -> bool:
        """Whether R looks for its top or its ranks, in a way that keeps ties."""
        at_an_end = (m.others.through & {"max", "min"} for m in self.meets("=="))
        return any(at_an_end) or bool(self.meets(KEEPING_TIES))

    @property
    def orders_a_window(self) -> bool:
        """Whether R sorts rows by it, and then looks from each row to those before or after."""
        keys = [m.use for m in self.meets("arrange|order", "near") if self.is_column]
        windows = self.source.calls(WINDOWS)
        is_time = self.sort in ("dates", "whole numbers") and not self.meets("sum|mean|desc")
        return is_time and any(
            key is use for w in windows for use in self._before(w) for key in keys
        )

    @property
    def is_identifier(self) -> bool:
        return any(re.search(IDENTIFIERS, name.lower()) for name in self.names)

    @property
    def could_be_key(self) -> bool:
        if self.sort == "whole numbers":
            serial = max(self.items) - min(self.items) <= 3 * len(self.items)
            return self.is_years or ((serial or self.is_identifier) and not self.meets(COMPUTING))
        is_name = (
            self.sort == "labels" and self.values[0].type != "factor" and not self.constant_texts()
        )
        return is_name or (self.is_dates and self.order != "")

    @property
    def is_a_step(self) -> bool:
        """Whether it may say when a row happened: a date, a year, or a count from 1."""
        counts = self.sort == "whole numbers" and set(self.items) == set(
            range(1, len(set(self.items)) + 1)
        )
        is_named_so = any(re.fullmatch(STEPS, name.lower()) for name in self.names)
        return self.is_dates or self.is_years or counts or is_named_so

    @property
    def has_row_names(self) -> bool:
        first = self.values[0]
        return first.flavour == "row names" or bool(first.dimnames and first.dimnames[0])

    @cached_property
    def is_picked_by_place(self) -> bool:
        """As a pair is, by x[1] and x[2]."""
        picks = [m for m in self.meets(r"\[\[?", "near") if m.at == 0 and not m.others.lengths]
        last = max((n for m in picks if not m.others.far for n in m.others.numbers()), default=0)
        return last > 1 and all(len(value) == last for value in self.values)

    @property
    def is_picked_from(self) -> bool:
        """Whether R takes some item, row or column of it by a constant."""
        picks = {c for m in self.meets(r"\[\[?", "near") if m.at == 0 for c in m.others.constants}
        is_measured = self.source.meetings(self.names, COMPARING, "lengths")
        return bool(picks - {1, -1} if is_measured else picks)  # any shape has a first row

    @cached_property
    def has_any_shape(self) -> bool:
        """Whether it is a matrix whose rows and columns R treats all alike, however many."""
        shapes = [value.dim or (0, 0) for value in self.values]
        return any(a != b for a, b in shapes) and not (self.is_picked_from or self.meets(ALGEBRA))

    @property
    def is_any_square(self) -> bool:
        """Whether it is a square matrix of no set size. Two by two is a kind of its own."""
        shapes = [value.dim or (0, 0) for value in self.values]
        return all(a == b for a, b in shapes) and max(shapes) > (2, 2) and not self.is_picked_from

    @property
    def may_be_wider(self) -> bool:
        """Whether it is a square matrix that R might as well take with another column."""
        is_square = all(v.dim == (v.height,) * 2 and not v.dimnames for v in self.values)
        return is_square and not (self.is_picked_from or self.meets(COUNTING))

    @cached_property
    def resizable(self) -> bool:
        first = self.values[0]
        if self.is_lone or self.is_column or self.names_a_column or self.is_picked_by_place:
            return False
        if self._is_folded():
            return False
        if first.dim:
            return first.dim[0] > max(first.dim[1], 3) or self.has_any_shape
        if first.names and first.type != "frame":
            return False
        # An optional vector is mostly a setting, of a length that the rest of the code counts on.
        fewest = min(value.height for value in self.values)
        if not (self.optional and fewest):
            return True
        return self.stands_for_many and (fewest == 1 or bool(self.meets(r"%in%|is\.null")))

    def _is_folded(self) -> bool:
        """Whether R makes it a matrix, or shapes one by its length: any other would be recycled."""
        folds = (use.args for use in self.source.calls("matrix|array") if use.args)
        return any(
            args[0].far
            and not args[0].through
            and self.names & (args[0].far | merged(args).lengths)
            for args in folds
        )

    @cached_property
    def order(self) -> str:
        if self.sort not in ("numbers", "whole numbers", "dates") or self.values[0].dim:
            return ""
        series = [list(map(rank_of, value.known())) for value in self.values]
        steps = [b - a for ranks in series for a, b in pairwise(ranks) if a != b]
        enough = 1 if self.is_picked_by_place or self.optional or self._sets_breaks() else 2
        if len(steps) >= enough and min(steps) > 0:
            return "increasing"
        return "decreasing" if len(steps) > enough and max(steps) < 0 else ""

    def _sets_breaks(self) -> bool:
        return any(meeting.at for meeting in self.meets("cut|findInterval|hist", "near"))

    @property
    def holds_knots(self) -> bool:
        """Whether R draws a curve through it, for which Python's libraries want it sorted."""
        return any(not meeting.at for meeting in self.meets(INTERPOLATING, "near"))

    @cached_property
    def holds_limits(self) -> bool:
        """Whether it is a sorted table of brackets or bounds, and not data."""
        if not self.order or self.is_dates:
            return False
        if self._sets_breaks() or (self.optional and not self.resizable) or math.inf in self.items:
            return True
        # To cap what was computed from it, or to hold it to a setting, is to look nothing up in it.
        rivals = (
            m.others.far - self.names - set(self.settings)
            for m in self.meets(r"[<>]=?|p?m(in|ax)", "near")
            if "[" in m.use.args[m.at].through or m.others.far.isdisjoint(self.names)
        )
        return not self.is_column and (self.is_picked_by_place or any(rivals))
