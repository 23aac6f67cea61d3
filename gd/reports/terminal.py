"""Results on a terminal. Other people's text is never read as markup."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from gd.checking.verdicts import Reproduction, Strength, Verification
from gd.reports.wording import Wording, printable, strength_line

STYLES = {"different": "bold red", "unfaithful": "bold red", "broken": "bold red"}
STYLES |= {"not run": "yellow", "missing": "yellow"}
MOST_LISTED = 8


def say(*parts: str | tuple[str, str]) -> None:
    clean = [printable(p) if isinstance(p, str) else (printable(p[0]), p[1]) for p in parts]
    Console(highlight=False).print(Text.assemble(*clean), soft_wrap=True)


def headline(result: Verification) -> str:
    count = Counter(check.status for check in result.checks)
    ran = len(result.checks) - count["not run"]
    text = (
        (f"All {ran} checks agree" if ran > 1 else "The one check agrees")
        if result.agrees
        else f"{count['different']} of {ran} checks differ"
    )
    return text + (f"; {count['not run']} not run." if count["not run"] else ".")


def verification(result: Verification) -> None:
    table = Table("Python", "Against", "Result", "Cases", "ULP", "", box=None, pad_edge=False)
    table.columns[3].justify = table.columns[4].justify = "right"
    for column in table.columns[:5]:
        column.no_wrap = True
    for check in result.checks:
        brief = check.status in ("different", "not run")  # their details follow, unwrapped
        table.add_row(
            Text(printable(check.subject)),
            Text(printable(check.against)),
            Text(check.status, STYLES.get(check.status, "green")),
            str(check.cases or ""),
            "" if check.ulps is None else f"{check.ulps:.6g}",
            Text("" if brief else printable(check.detail), "dim"),
        )
    console = Console()
    console.width = console.width if console.is_terminal else 160
    for line in console.render_lines(table, pad=False):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        console.print(text)
    say()
    for check in result.checks:
        if check.status == "different":
            say((f"{check.subject} against {check.against}: ", "bold red"), check.detail)
    for reason in dict.fromkeys(c.detail for c in result.checks if c.status == "not run"):
        say(("Not run: ", "yellow"), reason)
    strengths(result.strengths, most=0)
    say((headline(result), "bold green" if result.agrees else "bold red"))


def strengths(found: list[Strength], most: int = 1000) -> None:
    for strength in found:
        say(strength_line(strength))
        for name in strength.survivors[:most]:
            say(f"  survives: {name}")


def assessment(shown: dict[str, Any], words: Wording) -> None:
    for function in shown["functions"]:
        verdict = function["verdict"]
        counted = function["cases"] and verdict != "broken"
        score = f" ({words('agrees-on', **function)})" if counted else ""
        say(
            (function["function"], "bold"),
            ": ",
            (words(verdict), STYLES.get(verdict, "green")),
            score,
        )
        _indented(function["explanations"])
        if witness := function["witness"]:
            _indented([f"{words('smallest-call')}:", f"  {witness['call']}"])
            _indented([f"  R:      {witness['expected']}", f"  Python: {witness['obtained']}"])
            _indented(witness["differences"])
        _indented((f"{words('note')}: {note}" for note in function["notes"]), "dim")
    for note in shown["notes"]:
        say((f"{words('note')}: {note}", "yellow"))


def _indented(lines: Iterable[str], style: str = "") -> None:
    for line in lines:
        say((f"  {line}", style))


def reproduction(result: Reproduction) -> None:
    if result.moved:
        say(("Not reproduced. ", "bold red"), "What moved:")
        more = len(result.moved) - MOST_LISTED
        _indented(result.moved[:MOST_LISTED] + [f"and {more} more"] * (more > 0))
    else:
        say(("Reproduced: ", "bold green"), result.digest)
    if result.failures:
        say(("The record itself reports failures:", "yellow"))
        _indented(result.failures)
    if result.circumstances:
        say("What differs in the environment:")
        _indented(result.circumstances)
    elif result.moved:
        say("The environment is the same.")
