"""The functions in a suite's R source, told from its text, so that no R is needed."""

import re
from collections.abc import Iterable


def r_code_of(source: str, name: str) -> str:
    """An R function's text, after that of the functions that it names."""
    return "\n".join(reversed(_reached(source, name).values())) or source


def callers(name: str, among: Iterable[str], source: str) -> list[str]:
    """The other functions that call one, if only by way of a third."""
    return [other for other in among if other != name and name in _reached(source, other)]


def _reached(source: str, name: str) -> dict[str, str]:
    """The text of a function, and of each that it leads to."""
    parts = re.split(r"^(?=[`\w.]+ *(?:<-|=) *(?:function|\\))", source, flags=re.MULTILINE)
    functions = {re.split("[ <=]", part)[0].strip("`"): _first_statement(part) for part in parts}
    found = [name] if name in functions else []
    for known in found:
        words = dict.fromkeys(re.findall(r"[\w.]+", functions[known]))
        found += [word for word in words if word in functions and word not in found]
    return {known: functions[known] for known in found}


def _first_statement(text: str) -> str:
    """R text, without comments, up to where a line starts at the margin with a new statement."""
    first, *rest = re.sub(r"^\s*#.*\n", "", text, flags=re.MULTILINE).split("\n")
    depth, kept = first.count("{") - first.count("}"), [first]
    for line in rest:
        if depth <= 0 and not line[:1].isspace() and not line.startswith(("{", ")")):
            break
        depth += line.count("{") - line.count("}")
        kept.append(line)
    return "\n".join(kept)
