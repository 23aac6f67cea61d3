"""Verdicts in words, in English or Portuguese."""

import locale
import os
import re
import tomllib
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from gd.checking.verdicts import Judgement, Verdict
from gd.explaining.evidence import Note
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

    def __call__(self, code: str, **details: object) -> str:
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
        ran = len(judgement.verdicts) - unchecked
        agreed = f"All {ran} checks agree" if ran > 1 else "The one check agrees"
        text = (agreed, f"{differing} of {ran} checks differ", "Could not check")[judgement.status]
        return text + (f"; {unchecked} not run." if unchecked else ".")

    def judgement(self, judgement: Judgement) -> dict[str, Any]:
        """All that any report shows of a judgement; `check --json` prints just this."""
        return {
            "file": printable(judgement.subject),
            "agrees": judgement.agrees,
            "headline": self.headline(judgement, table=False),
            "functions": list(map(self.verdict, judgement.verdicts)),
            "notes": list(map(self.note, judgement.notes)),
        }

    def verdict(self, verdict: Verdict) -> dict[str, Any]:
        explanation = verdict.explanation
        witness = explanation.witness
        return {
            "function": verdict.target,
            "verdict": verdict.word,
            "passed": verdict.passed,
            "cases": verdict.cases,
            "mistakes": [note.name or note.code for note in explanation.causes],
            "explanations": list(map(self.note, explanation.causes)),
            "witness": witness
            and {
                "call": printable(witness.call),
                "expected": printable(witness.expected),
                "obtained": printable(witness.obtained),
                "differences": list(map(self.note, witness.differences)),
            },
            "notes": list(map(self.note, [*explanation.clues, *verdict.notes])),
        }
