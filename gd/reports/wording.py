"""Verdicts in words, in English or Portuguese."""

import locale
import os
import re
import tomllib
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path
from textwrap import dedent
from typing import Any

from msgspec.structs import asdict

from gd.checking.verdicts import Judgement, Verdict
from gd.explaining.code import Line, file_and_cell
from gd.explaining.evidence import Change, Note, Parting, Pointer, Witness
from gd.suites.suite import Suite
from gd.text import printable

LANGUAGES = ("en", "pt")


def system_locale(category: str = "LC_MESSAGES") -> str:
    """The user's locale for a category, such as pt_BR."""
    names = ["LC_ALL", category, "LANG"]
    if category == "LC_MESSAGES":
        names.insert(0, "LANGUAGE")
    with suppress(ValueError):
        found = (
            next(filter(None, map(os.environ.get, names)), None) or locale.getlocale()[0] or "en"
        )
        return re.split("[.:@]", found.replace("Portuguese_Brazil", "pt_BR"))[0]  # as on Windows
    return "en"


@cache
def catalogue() -> dict[str, list[str]]:
    """Every message of messages/, by its key."""
    files = sorted(Path(__file__).with_name("messages").glob("*.toml"))
    return {key: texts for f in files for key, texts in tomllib.loads(f.read_text("utf-8")).items()}


class Wording:
    """Call it with a message's key, and the values for its blanks."""

    def __init__(self, suite: Suite | None = None, language: str | None = None) -> None:
        self.language = language or (
            "pt" if system_locale().lower().startswith(("pt", "port")) else "en"
        )
        self._mistakes = suite.spec.mistakes if suite else {}
        self._shows_fix = not suite or suite.spec.feedback == "fix"

    def __call__(self, code: str, /, **details: object) -> str:
        template = catalogue()[code][LANGUAGES.index(self.language)]
        return printable(template.format_map(defaultdict(str, details)))

    def note(self, note: Note) -> str:
        if mistake := self._mistakes.get(note.code):
            return printable((self.language == "pt" and mistake.pt) or mistake.en)
        return self(note.code, **note.details)

    def headline(self, judgement: Judgement, *, table: bool) -> str:
        """The judgement in a line: for a parity `table`, or for a student."""
        if not table:
            return self(("all-faithful", "not-all-faithful", "could-not-check")[judgement.status])
        unchecked = sum(verdict.word == "not checked" for verdict in judgement.verdicts)
        differing = sum(verdict.differs for verdict in judgement.verdicts)
        accepted = sum(verdict.status == "accepted" for verdict in judgement.verdicts)
        ran = len(judgement.verdicts) - unchecked - accepted
        agreed = f"All {ran} checks agree" if ran > 1 else "The one check agrees"
        text = (agreed, f"{differing} of {ran} checks differ", "Could not check")[judgement.status]
        asides = {"accepted as known to differ": accepted, "not run": unchecked}
        return "; ".join([text, *(f"{n} {what}" for what, n in asides.items() if n)]) + "."

    def judgement(self, judgement: Judgement, *, instructor: bool = False) -> dict[str, Any]:
        """All that any report shows of a judgement; `check --json` prints just this."""
        return {
            "file": printable(judgement.subject),
            "agrees": judgement.agrees,
            "headline": self.headline(judgement, table=False),
            "functions": [self.verdict(v, instructor=instructor) for v in judgement.verdicts],
            "notes": list(map(self.note, judgement.notes)),
        }

    def verdict(self, verdict: Verdict, *, instructor: bool = False) -> dict[str, Any]:
        """One verdict. A suite can hold back the tested change from all but the `instructor`."""
        explanation = verdict.explanation
        fix = explanation.fix if instructor or self._shows_fix else None
        causes = [*explanation.causes, *(fix.reasons if fix else ())]
        if explanation.fix and not causes:
            causes = [Note("held-back")]
        pointer, parting = explanation.pointer, explanation.parting
        among_files = bool(pointer and pointer.among_files)
        changes: list[dict[str, Any]] = [
            {"place": self._place(change.line, among_files), "lines": _diff(change)}
            for change in (fix.changes if fix else ())
        ]
        tested = fix and self("tested-within" if fix.beyond else "tested", **asdict(fix))
        return {
            "function": verdict.target,
            "verdict": verdict.word,
            "passed": verdict.passed,
            "cases": verdict.cases,
            "mistakes": [note.name or note.code for note in causes],
            "explanations": list(map(self.note, causes)),
            "line": self._line(pointer.line, among_files) if pointer else "",
            "code": pointer and self._code(pointer),
            "fix": "\n".join(line for change in changes for line in change["lines"]),
            "changes": changes,
            "tested": tested or "",
            "step": parting and self._step(parting),
            "witness": explanation.witness and self._witness(explanation.witness),
            "other_failures": list(map(self._witness, explanation.others)),
            "clues": [self("clue", text=self.note(clue)) for clue in explanation.clues],
            "notes": list(map(self.note, verdict.notes)),
        }

    def _line(self, line: Line, among_files: bool) -> str:
        """A bare number, if that is enough to find the line."""
        file, cell = file_and_cell(line.where)
        if not (cell or among_files):
            return str(line.number)
        place = self("cell-line" if cell else "line", cell=cell, number=line.number)
        return printable(f"{file}, {place}") if among_files else place

    def _place(self, line: Line, among_files: bool) -> str:
        """A line's place, to start a sentence."""
        place = self._line(line, among_files)
        place = self("line", number=place) if place.isdigit() else place
        return place if among_files else place.capitalize()

    def _code(self, pointer: Pointer) -> dict[str, Any]:
        return {
            "place": self._place(pointer.line, pointer.among_files),
            "text": printable(pointer.text),
            "number": pointer.line.number,
            "first": pointer.first,
            "around": printable(dedent("\n".join(pointer.around))).split("\n"),
        }

    def _step(self, parting: Parting) -> dict[str, str]:
        if not (parting.expected or parting.obtained):
            alone = {"heading": self("in-r"), "r_code": printable(parting.r_code)}
            return alone | {"expected": "", "obtained": ""}
        name = f"{parting.name} = " if parting.name else ""
        sides = {"expected": parting.expected, "obtained": parting.obtained}
        return {
            "heading": self("parts-in-pass" if parting.turn else "parts-here", turn=parting.turn),
            "r_code": printable(parting.r_code),
            **{k: printable(name + v) if v else self("no-such-step") for k, v in sides.items()},
        }

    def _witness(self, witness: Witness) -> dict[str, Any]:
        return {
            "call": printable(witness.call),
            "expected": printable(witness.expected),
            "obtained": printable(witness.obtained),
            "differences": list(map(self.note, witness.differences)),
            "brief": printable(witness.brief or witness.call),
            "inputs": list(map(asdict, witness.inputs)),
            "results": list(map(asdict, witness.results)),
            "reason": self("beyond-input", what=self.note(witness.reason))
            if witness.reason
            else "",
        }


def _diff(change: Change) -> list[str]:
    """A change's lines after their signs, without the margin that they all share."""
    lines = [(sign, text) for sign, text in change.lines if text.strip()]
    margin = min((len(text) - len(text.lstrip()) for _, text in lines), default=0)
    return [printable(f"{sign} {text[margin:]}") for sign, text in lines]
