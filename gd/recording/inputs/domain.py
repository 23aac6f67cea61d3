"""A target's domain: the kind of input that each slot takes, and its plain terms in suite.toml."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from gd.errors import InputError
from gd.recording.inputs.slots import first_values, rank_of, slots
from gd.suites.cases import Args
from gd.values.value import CONTAINERS, Value

NUMERIC = ("numbers", "whole numbers")
FLAGS = (
    "may be missing", "increasing", "decreasing", "no repeats", "a size", "other labels too",
    "any case", "outer blanks", "inner blanks", "any length", "any characters", "accents",
    "may be unmatched", "may be left out", "any width", "any square", "any names",
    "symmetric", "fixed diagonal",
)  # fmt: skip
# What real data brings. Each is also the end of a key in reports/messages/cases.toml.
BEYOND = (
    "missing", "zero", "negative", "fraction", "integer", "large", "repeat", "unsorted",
    "reversed", "unknown", "accent", "case", "blanks", "hyphen", "cents", "conflict", "unmatched",
    "columns", "refused",
)  # fmt: skip
# Each field of `Kind` that holds a number or a slot, and how it is written.
TERMS = {
    "at_least": "at least {}",
    "above": "above {}",
    "at_most": "at most {}",
    "below": "below {}",
    "total": "adds up to {}",
    "fewest": "length at least {}",
    "most": "length at most {}",
    "as_long_as": "as long as {}",
    "one_longer_than": "one longer than {}",
    "one_shorter_than": "one shorter than {}",
    "within": "up to the length of {}",
    "less_than": "less than {}",
    "up_to": "not after {}",
    "key_with": "no repeats within {}",
    "fixed_by": "one for each {}",
}
LINKS = {"as_long_as": 0, "one_longer_than": 1, "one_shorter_than": -1}
RELATIONS = (*LINKS, "within", "less_than", "up_to", "key_with", "fixed_by")
LONGEST = 5000


@dataclass
class Kind:
    """What one slot takes. With no bound on its length, it keeps the length of the example's."""

    sort: str
    flags: set[str] = field(default_factory=set)
    codes: list[Any] = field(default_factory=list)  # if any, the only values
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    below: float | None = None
    total: float | None = None
    fewest: int | None = None
    most: int | None = None
    as_long_as: str | None = None
    one_longer_than: str | None = None
    one_shorter_than: str | None = None
    within: str | None = None
    less_than: str | None = None
    up_to: str | None = None
    key_with: str | None = None
    fixed_by: str | None = None
    beyond: list[str] = field(default_factory=list)

    @property
    def link(self) -> tuple[str, int] | None:
        """The slot that sets its length, and how much longer it is."""
        return next(((to, gap) for name, gap in LINKS.items() if (to := getattr(self, name))), None)

    @property
    def is_ordered(self) -> bool:
        return bool(self.flags & {"increasing", "decreasing"})

    @property
    def may_repeat(self) -> bool:
        """Whether any item may take the value of any other."""
        is_bound = self.is_ordered or self.total is not None or self.key_with
        return self.sort != "as given" and not (is_bound or "no repeats" in self.flags)

    @property
    def upper(self) -> str | None:
        """The slot that it does not exceed."""
        return self.less_than or self.up_to

    def admits(self, item: Any) -> bool:
        if item is None or item != item:
            return "may be missing" in self.flags
        if self.codes and "other labels too" not in self.flags:
            is_respelled = self.sort == "text" and tidied(item) in map(tidied, self.codes)
            return is_respelled or item in self.codes
        if self.sort not in NUMERIC or math.isinf(item):
            return True
        return not (
            (self.sort == "whole numbers" and item % 1)
            or (self.at_least is not None and item < self.at_least)
            or (self.above is not None and item <= self.above)
            or (self.at_most is not None and item > self.at_most)
            or (self.below is not None and item >= self.below)
        )


Domain = dict[str, Kind]


def tidied(text: str) -> str:
    return " ".join(text.lower().split())


def fits(args: Args, domain: Domain) -> bool:
    """Whether arguments lie inside a domain, but for the shape of their text."""
    values = first_values(args)
    kinds = ((domain.get(slot), value) for slot, value in slots(args))
    return all(
        _fits_alone(kind, value) and _fits_others(kind, value, values)
        for kind, value in kinds
        if kind and kind.sort != "as given" and value.type != "null"
    ) and keeps_bounds(args, domain)


def keeps_bounds(args: Args, domain: Domain) -> bool:
    """Whether each input stays under any other that bounds it."""
    values = first_values(args)
    return all(
        a < b if kind.less_than else a <= b
        for slot, kind in domain.items()
        if slot in values and kind.upper in values
        for a, b in paired(values[slot], values[kind.upper or ""])
    )


def _fits_alone(kind: Kind, value: Value) -> bool:
    if not (kind.fewest or 0) <= value.height <= (LONGEST if kind.most is None else kind.most):
        return False
    if value.type in CONTAINERS:
        return True
    if not all(map(kind.admits, value.items)):
        return False
    if value.dim and squared(value, kind).items != value.items:
        return False
    items = value.known()
    if kind.is_ordered:
        ranks = [rank_of(item) for item in items[:: -1 if "decreasing" in kind.flags else 1]]
        if any(a > b for a, b in pairwise(ranks)):
            return False
    if kind.total is not None and not math.isclose(sum(items), kind.total):
        return False
    return "no repeats" not in kind.flags or len(set(items)) == len(items)


def squared(matrix: Value, kind: Kind) -> Value:
    """A matrix made symmetric, and its diagonal even, as far as its kind asks for that."""

    def place(row: int, column: int) -> int:
        if row == column and "fixed diagonal" in kind.flags:
            return 0
        if "symmetric" in kind.flags:
            row, column = sorted((row, column))
        return column * matrix.height + row

    sides = range(matrix.height)
    if matrix.dim != (len(sides), len(sides)):
        return matrix
    return matrix.replace(matrix.items[place(row, column)] for column in sides for row in sides)


def _fits_others(kind: Kind, value: Value, values: Mapping[str, Value]) -> bool:
    if kind.link and kind.link[0] in values:
        other, gap = kind.link
        if value.height != values[other].height + gap:
            return False
    data = values.get(kind.within or "")
    if data and max(value.known(), default=0) > data.height:
        return False
    if key := values.get(kind.fixed_by or ""):
        pairs = set(zip(key.items, value.items, strict=False))
        if len(pairs) > len(set(key.items)):
            return False
    if partner := values.get(kind.key_with or ""):
        keys = list(zip(value.items, partner.items, strict=False))
        return len(set(keys)) == len(keys)
    return True


def paired(one: Value, other: Value) -> Iterator[tuple[Any, Any]]:
    """The ranks of the known items that R would pair: by position, or each with a lone one."""
    if one.items and other.items:
        for at in range(max(len(one), len(other))):
            a, b = one.items[at % len(one)], other.items[at % len(other)]
            if a is not None and b is not None:
                yield rank_of(a), rank_of(b)


def written(domain: Domain) -> dict[str, str]:
    """A domain as suite.toml holds it."""
    return {slot: "; ".join(_terms(kind)) for slot, kind in domain.items()}


def _terms(kind: Kind) -> Iterator[str]:
    yield kind.sort
    if kind.codes:
        yield "one of " + ", ".join(map(_code_text, kind.codes))
    for name, template in TERMS.items():
        if (value := getattr(kind, name)) is not None:
            yield template.format(value if isinstance(value, str) else f"{value:.12g}")
    yield from (flag for flag in FLAGS if flag in kind.flags)
    if kind.beyond:
        yield "beyond: " + ", ".join(kind.beyond)


def _code_text(code: Any) -> str:
    if not isinstance(code, str):
        return f"{code:.17g}"
    return json.dumps(code, ensure_ascii=False) if re.search("['\\\\\n]", code) else f"'{code}'"


def parsed(texts: Mapping[str, str], inferred: Domain, where: str) -> Domain:
    """The inferred domain, with what an instructor wrote in the place of any slot's."""
    domain = dict(inferred)
    for slot, text in texts.items():
        try:
            if slot not in inferred:
                raise ValueError(f"no such input; the inputs are {', '.join(inferred)}")
            domain[slot] = _kind(text, inferred[slot], inferred)
        except ValueError as error:
            raise InputError(f"In suite.toml, the domain of {where}, `{slot}`: {error}.") from None
    for slot in texts:
        chain = [slot]
        while link := domain[chain[-1]].link:
            if link[0] in chain:
                raise InputError(
                    f"In suite.toml, the domain of {where}: the length of `{slot}` depends on "
                    "itself. Give one of the linked inputs `length at least 1` instead."
                )
            chain.append(link[0])
    return domain


QUOTED = r"""'[^']*'|"(?:[^"\\]|\\.)*\""""


def _kind(text: str, usual: Kind, domain: Domain) -> Kind:
    sort, *terms = [t.strip() for t in re.findall(rf"(?:{QUOTED}|[^;])+", text)] or [""]
    groups = NUMERIC, ("labels", "text")
    allowed = [*next((g for g in groups if usual.sort in g), [usual.sort]), "as given"]
    if sort in FLAGS or sort.startswith("beyond:"):
        sort, terms = "as given", [sort, *terms]
    if sort not in allowed:
        raise ValueError(f"it must start with {' or '.join(map(repr, dict.fromkeys(allowed)))}")
    kind = Kind(sort)
    for term in filter(None, terms):
        _read_term(term, kind, domain)
    lowest = max((n for n in (kind.at_least, kind.above) if n is not None), default=-math.inf)
    highest = min((n for n in (kind.at_most, kind.below) if n is not None), default=math.inf)
    if lowest > highest or (kind.most is not None and (kind.fewest or 0) > kind.most):
        raise ValueError("its lower bound is above its upper bound")
    return kind


def _read_term(term: str, kind: Kind, domain: Domain) -> None:
    if term in FLAGS:
        kind.flags.add(term)
    elif term.startswith("one of "):
        found = re.findall(rf"{QUOTED}|[^,\s][^,]*", term.removeprefix("one of "))
        kind.codes = [_code(code.strip(), kind) for code in found]
    elif term.startswith("beyond:"):
        kind.beyond = re.findall(r"[^\s,]+", term.removeprefix("beyond:"))
        if odd := set(kind.beyond) - set(BEYOND):
            raise ValueError(f"`{min(odd)}` cannot follow `beyond:`; use {', '.join(BEYOND)}")
    else:
        for name, template in TERMS.items():
            if term.startswith(start := template.format("")):
                setattr(kind, name, _operand(name, term.removeprefix(start), kind, domain))
                return
        known_terms = [*(t.format("...") for t in TERMS.values()), "one of ...", *FLAGS]
        raise ValueError(f"`{term}` is not a term; use: {'; '.join(known_terms)}; beyond: ...")


def _operand(name: str, text: str, kind: Kind, domain: Domain) -> Any:
    term = TERMS[name].format(text)
    if name in RELATIONS:
        if text not in domain:
            raise ValueError(f"`{term}` names no input; the inputs are {', '.join(domain)}")
        sorts = {kind.sort, domain[text].sort}
        if name in ("less_than", "up_to") and sorts != {"dates"} and not sorts <= set(NUMERIC):
            raise ValueError(f"`{term}` needs two numbers or two dates")
        if name == "within" and kind.sort not in NUMERIC:
            raise ValueError(f"`{term}` is for numbers")
        return text
    if name in ("fewest", "most"):
        if not (text.isdecimal() and int(text) <= LONGEST):
            raise ValueError(f"`{term}` needs a whole number from 0 to {LONGEST}")
        return int(text)
    if kind.sort not in NUMERIC:
        raise ValueError(f"`{term}` is for numbers")
    return _number(text)


def _code(text: str, kind: Kind) -> Any:
    if kind.sort in NUMERIC:
        return _number(text)
    if kind.sort not in ("labels", "text"):
        raise ValueError("`one of` is for numbers, labels and text")
    return json.loads(text) if text.startswith('"') else text.removeprefix("'").removesuffix("'")


def _number(text: str) -> float:
    if not re.fullmatch(r"-?\d+(\.\d+)?(e[+-]?\d\d?)?", text):
        raise ValueError(f"`{text}` is not a number such as 0.5")
    return float(text)
