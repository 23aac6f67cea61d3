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

from gd.checking.verdicts import Assessment, Note, Strength, Verdict
from gd.suites.suite import Suite

LANGUAGES = ("en", "pt")


def system_locale(category: str = "LC_MESSAGES") -> str:
    names = ("LANGUAGE",) * (category == "LC_MESSAGES") + ("LC_ALL", category, "LANG")
    with suppress(ValueError):
        found = (
            next(filter(None, map(os.environ.get, names)), None) or locale.getlocale()[0] or "en"
        )
        return re.split("[.:@]", found.replace("Portuguese_Brazil", "pt_BR"))[
            0
        ]  # as Windows has it
    return "en"


def printable(text: object) -> str:
    """Without the control characters that would steer a terminal or break XML."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "?", str(text))


@cache
def _catalogue() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("messages.toml").read_text("utf-8"))


class Wording:
    def __init__(self, suite: Suite, language: str | None = None) -> None:
        self.language = language or (
            "pt" if system_locale().lower().startswith(("pt", "port")) else "en"
        )
        self._mistakes = suite.spec.mistakes

    def __call__(self, code: str, **details: object) -> str:
        template = _catalogue()[code][LANGUAGES.index(self.language)]
        return printable(template.format_map(defaultdict(str, details)))

    def note(self, note: Note) -> str:
        if mistake := self._mistakes.get(note.code):
            return printable((self.language == "pt" and mistake.pt) or mistake.en)
        return self(note.code, **note.details)

    def assessment(self, assessment: Assessment) -> dict[str, Any]:
        """All that any report shows of a translation; `check --json` prints just this."""
        return {
            "file": printable(assessment.file),
            "agrees": assessment.agrees,
            "functions": [self._verdict(verdict) for verdict in assessment.verdicts],
            "notes": list(map(self.note, assessment.notes)),
        }

    def _verdict(self, verdict: Verdict) -> dict[str, Any]:
        witness = verdict.witness
        return {
            "function": verdict.function,
            "verdict": verdict.verdict,
            "passed": verdict.passed,
            "cases": verdict.cases,
            "mistakes": [note.name or note.code for note in verdict.mistakes],
            "explanations": list(map(self.note, verdict.mistakes)),
            "witness": witness
            and {
                "call": printable(witness.call),
                "expected": printable(witness.expected),
                "obtained": printable(witness.obtained),
                "differences": list(map(self.note, witness.differences)),
            },
            "notes": list(map(self.note, verdict.notes)),
        }


def strength_line(strength: Strength) -> str:
    total = strength.exposed + len(strength.survivors)
    spare = f" ({len(strength.equivalent)} more equivalent)" if strength.equivalent else ""
    return f"{strength.function}: the cases expose {strength.exposed} of {total} mutants{spare}"
