"""Results on a terminal. Other people's text is never read as markup."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from gd.checking.verdicts import GOLDEN, Judgement
from gd.reports.wording import Wording
from gd.text import printable

if TYPE_CHECKING:
    from gd.citing.reproduce import Reproduction

STYLES = dict.fromkeys(("different", "unfaithful", "broken"), "bold red")
STYLES |= dict.fromkeys(("not run", "not checked", "missing", "fragile", "accepted"), "yellow")
MOST_LISTED = 8


def say(*parts: str | tuple[str, str]) -> None:
    """Print a line of texts, each with a style or without."""
    clean = [printable(p) if isinstance(p, str) else (printable(p[0]), p[1]) for p in parts]
    Console(highlight=False).print(Text.assemble(*clean), soft_wrap=True)


def feedback(shown: dict[str, Any], words: Wording) -> None:
    """Print what a student is told."""
    for target in shown["functions"]:
        verdict = target["verdict"]
        counted = target["cases"] and verdict not in ("broken", "not checked")
        score = f" ({words('agrees-on', **target)})" if counted else ""
        say(
            (target["function"], "bold"),
            ": ",
            (words(verdict), STYLES.get(verdict, "green")),
            score,
        )
        _indented(feedback_lines(target, words))
        _indented((f"{words('note')}: {note}" for note in target["notes"]), "dim")
    for note in shown["notes"]:
        say((f"{words('note')}: {note}", "yellow"))


def feedback_lines(target: dict[str, Any], words: Wording) -> Iterator[str]:
    """One target's explanation, as lines of plain text."""
    yield from target["explanations"] + target["clues"]
    if witness := target["witness"]:
        yield f"{words('smallest-call')}:"
        yield f"  {witness['call']}"
        yield f"  R:      {witness['expected']}"
        yield f"  Python: {witness['obtained']}"
        yield from witness["differences"]


def parity_table(judgement: Judgement, words: Wording, footnotes: Iterable[object] = ()) -> None:
    """Print a row for each verdict, then the differences, and last the headline."""
    table = Table("Python", "Against", "Result", "Cases", "ULP", "", box=None, pad_edge=False)
    table.columns[3].justify = table.columns[4].justify = "right"
    for column in table.columns[:5]:
        column.no_wrap = True
    for verdict in judgement.verdicts:
        table.add_row(
            Text(printable(verdict.target)),
            Text(printable(verdict.against)),
            Text(verdict.status, STYLES.get(verdict.status, "green")),
            str(verdict.cases or ""),
            "" if verdict.ulps is None else f"{verdict.ulps:.6g}",
            Text(printable(verdict.detail) if verdict.word == "faithful" else "", "dim"),
        )
    console = Console()
    console.width = console.width if console.is_terminal else 160
    for line in console.render_lines(table, pad=False):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        console.print(text)
    say()
    explained = {v.target for v in judgement.verdicts if v.differs and v.against == GOLDEN}
    for verdict in judgement.verdicts:
        if verdict.differs:
            say((f"{verdict.target} against {verdict.against}: ", "bold red"), verdict.detail)
            if verdict.against == GOLDEN or verdict.target not in explained:
                _indented(feedback_lines(words.verdict(verdict), words))
    for reason in dict.fromkeys(v.detail for v in judgement.verdicts if v.word == "not checked"):
        say(("Not checked: ", "yellow"), reason)
    for footnote in footnotes:
        say(str(footnote))
    say((words.headline(judgement, table=True), "bold green" if judgement.agrees else "bold red"))


def reproduction(result: "Reproduction") -> None:
    if result.moved:
        say(("Not reproduced. ", "bold red"), "What moved:")
        _indented(result.moved[:MOST_LISTED])
        if len(result.moved) > MOST_LISTED:
            _indented([f"and {len(result.moved) - MOST_LISTED} more"])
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


def _indented(lines: Iterable[str], style: str = "") -> None:
    for line in lines:
        say((f"  {line}", style))
