"""One number, date or string, drawn in the image of an example and after a theme."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from math import isfinite
from random import Random
from typing import Any

from gd.recording.traits import Traits
from gd.values.value import Value

# Dictionary order and Python's order disagree on these.
WORDS = ("acordo", "Óbito", "Tutela", "ética", "Multa", "zona", "Ação", "dano")
DATE_FORMATS = {r"\d{4}-\d\d-\d\d": "%Y-%m-%d", r"\d\d/\d\d/\d{4}": "%d/%m/%Y"}
MONEY = re.compile(r"\d{1,3}(?:\.\d{3})*,\d\d(?!\d)")
WORDY = re.compile(r"[^\W\d]+(?:[ -][^\W\d]+)*")


@dataclass
class Draws:
    random: Random
    theme: str
    source: Traits

    def item(self, like: Value, known: list[Any]) -> Any:
        model = self.random.choice(known)
        match like.type:
            case "logical":
                return self.random.random() < 0.5
            case "factor":
                return self.random.choice(like.levels or known)
            case "date":
                return self._date(*map(date.fromisoformat, (model, known[0]))).isoformat()
            case "character":
                return self._text(model)
        if set(known) == {0, 1} or not isfinite(model):
            return model
        number = self._number([n for n in known if isfinite(n)])
        return max(-(10**9), min(round(number), 10**9)) if like.type == "integer" else float(number)

    def words(self) -> list[str]:
        """Those that the source spells out, also as alternatives in a pattern."""
        parts = (part for text in self.source.strings for part in text.strip("^$()").split("|"))
        return [part for part in parts if WORDY.fullmatch(part)]

    def _number(self, known: list[float]) -> float:
        random, low, high = self.random, min(known), max(known)
        digits = next((d for d in range(4) if all(round(n, d) == n for n in known)), 4)
        like = random.uniform(low, high) if low < high else low * random.uniform(0.5, 2)
        like = round(like, digits) if digits < 4 else float(f"{like:.4g}")
        match self.theme:
            case "small":
                return random.randint(1, 6)
            case "signs":
                return float(f"{like * random.uniform(-1, 1):.3g}")
            case "zeros":
                return random.choice((0, 0, like))
            case "large":
                return round(like * 1000, 2)
            case "tiny":
                return float(f"{like / (max(high, -low) or 1):.2g}")
            case "halves":
                return self._half()
            case "edges" if self.source.numbers:
                return random.choice(self.source.numbers) + random.choice((0, 0, 0, 1, -1))
        return like

    def _half(self) -> float:
        """A tie for `round`, or one that becomes so when scaled by a constant in the source."""
        random, constants = self.random, [n for n in self.source.numbers if n]
        places = random.choice([0, 1, 2, *(n for n in constants * 2 if n in (1, 2, 3, 4))])
        half = float(f"{random.randrange(random.choice((10, 300)))}5e-{int(places) + 1}")
        if constants and random.random() < 0.6:
            constant = random.choice(constants)
            return float(f"{half * max(constant, 1 / constant):.10g}")
        return half

    def _date(self, model: date, first: date) -> date:
        start, reach = model, 10 if self.theme in ("small", "tiny") else 400
        days = self.random.randint(-reach, reach)
        if self.theme == "edges":  # gaps of just the sizes that the source names; ends of months
            start = self.random.choice((date(2024, 2, 29), date(2023, 12, 31), first, first, first))
            days = int(
                self.random.choice([0, 1, *(n for n in self.source.numbers if abs(n) < 5e3)])
            )
        with suppress(OverflowError):
            return start + timedelta(days)
        return model

    def _text(self, model: str) -> str:
        for pattern, spelling in DATE_FORMATS.items():
            if re.fullmatch(pattern, model):
                with suppress(ValueError):
                    day = datetime.strptime(model, spelling).date()
                    return self._date(day, day).strftime(spelling)
                return model
        if MONEY.search(model):
            amount = self.random.randrange(10 ** self.random.randint(2, 10)) / 100
            return MONEY.sub(f"{amount:,.2f}".translate(str.maketrans(",.", ".,")), model)
        # A leading zero stays a zero, and no new one appears.
        text = re.sub(r"(?<=\d)\d|[1-9]", lambda _: self.random.choice("123456789"), model)
        if self.theme == "spelling":
            return self._respelled(text)
        if WORDY.fullmatch(text.strip()) and self.theme in ("words", "large"):
            return text.replace(text.strip(), self.random.choice(WORDS))
        if WORDY.fullmatch(text) and self.theme == "edges":
            return self.random.choice([text, *self.words()])
        return text

    def _respelled(self, text: str) -> str:
        """As people also type it; only for functions that work on text."""
        if not re.search(r"[^\W\d]", text):  # a case number, a tax number...
            digits = re.sub(r"\D", "", text)
            return self.random.choice(
                (text, digits, digits.lstrip("0") or digits, digits[3:] or digits)
            )
        extra = self.random.choice(self.words() or WORDS)
        spellings = text.upper(), text.lower(), text.title(), f" {text}  ", f"{text} {extra}"
        joined = (text.replace(" ", mark, 1) for mark in (", ", "-", "  ", " - "))
        return self.random.choice((*spellings, *joined, f"{text}."))
