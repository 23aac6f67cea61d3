"""The dates, times, amounts and other numbers inside a text."""

import re
from calendar import monthrange
from collections.abc import Iterator
from random import Random

from gd.recording.inputs.slots import day_of, day_text

MONTHS = ("jan", "fev", "mar", "abr", "mai", "jun", "jul", "ago", "set", "out", "nov", "dez")
MINUTES_A_DAY = 1440
DAY = rf"\b\d\d?(?=º? (?i:de (?P<month>{'|'.join(MONTHS)})))"  # of a date that is written out
FIGURES = re.compile(
    r"(?P<date>\d\d/\d\d/\d{4}|\d{4}-\d\d-\d\d)|(?P<clock>\b\d\d?[:h]\d\d\b)"
    r"|(?P<money>(?<![\d.])\d{1,3}(\.\d{3})*,\d\d(?!\d))|(?P<year>\b(19|20)\d\d\b)"
    rf"|(?P<day>{DAY})|\d+"
)
SHAPES = {
    r"\d\d?/\d\d?/\d{3,4}": "15/06/2022",
    r"\d{4}-\d\d-\d\d": "2022-06-15",
    r"(?<=de )\d{4}\b": "2022",
    r"[\d.]*\.[\d.]*,\d+": "1.500,00",
}
SLIPS = 0.08  # of the dates and times, which are put at or just past the end of their range


def redigited(text: str, random: Random) -> str:
    """The text with other dates, amounts and digits of the same shape."""
    is_code = sum(map(str.isdigit, text)) > 7 and "," not in text

    def other(found: re.Match[str]) -> str:
        old = found[0]
        match found.lastgroup:
            case "date":
                day = day_of(old)
                new = day_text(day + random.randint(-400, 400), old) if day else old
                slips = "/" in old and random.random() < SLIPS
                return f"{random.randint(29, 31)}{new[2:]}" if slips else new
            case "clock" | "day":
                return _within_range(found, random)
            case "money":
                return _as_money(random.randrange(10 ** random.randint(2, 10)) / 100)
            case "year":
                return str(int(old) + random.randint(-12, 2))
        may_pad = old[0] == "0" or is_code
        zeros = random.choice((0, 0, 0, random.randrange(min(len(old), 7)))) if may_pad else 0
        first = random.choice("0123456789" if may_pad else "123456789")
        rest = "".join(random.choices("0123456789", k=len(old) - 1))
        return "0" * zeros + (first + rest)[zeros:]

    return FIGURES.sub(other, text)


def plausible(match: str, random: Random) -> str:
    """A pattern's match, with a real date, time or amount for any digits that have its shape."""

    def ranged(found: re.Match[str]) -> str:
        return _within_range(found, random) if found.lastgroup in ("clock", "day") else found[0]

    for shape, model in SHAPES.items():
        match = re.sub(shape, redigited(model, random), match)
    return FIGURES.sub(ranged, match)


def zeroed(text: str) -> str:
    """The text with zeros for its amounts and other numbers; its dates and times stay."""

    def zeros(found: re.Match[str]) -> str:
        return re.sub(r"\d", "0", found[0]) if found.lastgroup in (None, "money") else found[0]

    return FIGURES.sub(zeros, text)


def without_cents(text: str) -> str:
    """The text with its amounts written as whole ones."""
    return FIGURES.sub(lambda found: found[0][:-3] if found["money"] else found[0], text)


def moved(text: str, gap: float) -> Iterator[str]:
    """The text with each of its figures in turn greater by a gap, in days, minutes or units."""
    for found in FIGURES.finditer(text):
        if new := _moved(found, gap):
            yield text[: found.start()] + new + text[found.end() :]


def is_impossible(text: str) -> bool:
    """Whether a text has a day that its month lacks, or a time that no clock shows."""
    for found in FIGURES.finditer(text):
        old, kind = found[0], found.lastgroup
        if kind == "date" and day_of(old) is None:
            return True
        if kind == "clock" and (int(old[:-3]) > 23 or int(old[-2:]) > 59):
            return True
        if kind == "day":
            month = 1 + MONTHS.index(found["month"].lower())
            year = re.search(r"\d{4}", text[found.end() :])
            if not 1 <= int(old) <= monthrange(int(year[0]) if year else 2023, month)[1]:
                return True
    return False


def _within_range(found: re.Match[str], random: Random) -> str:
    """Another day of the month, or another time."""
    old, slips = found[0], random.random() < SLIPS
    if found.lastgroup == "day":
        return _as_wide(random.randint(29, 31) if slips else random.randint(1, 28), old)
    hour = random.randint(23, 25) if slips else random.randrange(24)
    return f"{hour:0{len(old) - 3}}{old[-3]}{random.randrange(60):02}"


def _moved(found: re.Match[str], gap: float) -> str:
    old, kind = found[0], found.lastgroup
    if kind == "money":
        amount = float(old.replace(".", "").replace(",", ".")) + gap
        return _as_money(amount) if amount > 0 else ""
    if gap % 1 or abs(gap) > 10**4:
        return ""
    if kind == "date":
        day = day_of(old)
        return day_text(day + gap, old) if day and day + gap > 0 else ""
    if kind == "clock":
        hour, minute = divmod((60 * int(old[:-3]) + int(old[-2:]) + int(gap)) % MINUTES_A_DAY, 60)
        return f"{hour:0{len(old) - 3}}{old[-3]}{minute:02}"
    number = int(old) + int(gap)
    new = _as_wide(number, old)
    is_fit = 1900 < number < 2100 if kind == "year" else number > 0 and len(new) == len(old)
    return new if is_fit else ""


def _as_wide(number: int, old: str) -> str:
    return str(number).zfill(len(old) if old[0] == "0" else 1)


def _as_money(amount: float) -> str:
    return f"{amount:,.2f}".translate(str.maketrans(",.", ".,"))
