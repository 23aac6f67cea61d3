"""Write a text that a regular expression matches, by way of Python's own parser."""

import re
import string
import warnings
from functools import cache
from importlib import import_module
from random import Random
from typing import Any

POSIX = {
    "alpha": r"a-zA-ZÀ-ú", "alnum": r"a-zA-ZÀ-ú0-9", "upper": "A-ZÀ-Ú", "lower": "a-zà-ú",
    "digit": "0-9", "space": r"\s", "blank": " ", "punct": r".,;:!?()/\-",
}  # fmt: skip
ALPHABET = string.ascii_letters + string.digits * 3 + "áéíóúãõçêÁÉÇ" + "   ..,,--//():;"
CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
FILLERS = (" ", " o ", " desde logo o ", ", por fim, ")  # what `.*` stands for


def sample(pattern: str, random: Random) -> str:
    """A match of one of the pattern's alternatives; empty if Python cannot read the pattern."""
    return _text(_parsed(pattern), random, {})


def spared(pattern: str) -> list[str]:
    """The characters of each item that a negated class lists, as the digits of [^a-z0-9]."""
    repeats = (
        (operand[2] if "REPEAT" in op.name else [(op, operand)]) for op, operand in _parsed(pattern)
    )
    classes = (items for parts in repeats for op, items in parts if op.name == "IN")
    negated = (items[1:] for items in classes if items[0][0].name == "NEGATE")
    return [members for items in negated for item in items if (members := _members((item,)))]


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """R's pattern, for any letter case; one that Python cannot read is empty."""
    pattern = re.sub(r"\[:(\w+):\]", lambda found: POSIX.get(found[1], ""), pattern)
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(re.sub(r"\\p\{L\w?\}", r"\\w", pattern), re.IGNORECASE)
    except (re.error, OverflowError):
        return re.compile("")


@cache
def _parsed(pattern: str) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return import_module("re._parser").parse(compiled(pattern).pattern)


def _text(parts: Any, random: Random, groups: dict[int, str]) -> str:
    return "".join(_part(operation.name, operand, random, groups) for operation, operand in parts)


def _part(operation: str, operand: Any, random: Random, groups: dict[int, str]) -> str:
    match operation:
        case "LITERAL":
            return chr(operand)
        case "NOT_LITERAL":
            return random.choice(ALPHABET.replace(chr(operand), ""))
        case "ANY":
            return random.choice(" .a")
        case "IN":
            return random.choice(_members(tuple(operand)) or " ")
        case "BRANCH":
            return _text(random.choice(operand[1]), random, groups)
        case "SUBPATTERN":
            groups[operand[0]] = _text(operand[-1], random, groups)
            return groups[operand[0]]
        case "GROUPREF":
            return groups.get(operand, "")
        case "ASSERT":  # what must stand before or after
            return _text(operand[1], random, groups)
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            fewest, most, inner = operand
            if most > 99 and [kind.name for kind, _ in inner] == ["ANY"]:
                return random.choice(FILLERS)
            more = 6 if random.random() < 0.25 else 3  # at times past any width that text is cut to
            count = min(random.randint(fewest, min(most, fewest + more)), 99)
            return "".join(_text(inner, random, groups) for _ in range(count))
    return ""


@cache
def _members(items: tuple[tuple[Any, Any], ...]) -> str:
    """The common characters of a class, and any others that it spells out."""
    spelled = "".join(chr(operand) for kind, operand in items if kind.name == "LITERAL")

    def listed(character: str) -> bool:
        return character in spelled or any(_holds(k.name, o, character) for k, o in items)

    negated = items[0][0].name == "NEGATE"
    return "".join(c for c in ALPHABET + spelled if listed(c) != negated)


def _holds(kind: str, operand: Any, character: str) -> bool:
    if kind == "RANGE":
        return bool(operand[0] <= ord(character) <= operand[1])
    if kind != "CATEGORY":
        return False
    matches = re.match(CATEGORIES[operand.name.split("_")[-1]], character)
    return bool(matches) != ("NOT" in operand.name)
