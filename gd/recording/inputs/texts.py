"""Draw texts and labels in the image of the examples."""

import re
from collections.abc import Callable
from random import Random

from gd.recording.inputs import patterns
from gd.recording.inputs.domain import Kind
from gd.recording.inputs.figures import plausible, redigited
from gd.recording.inputs.profiles import Slot
from gd.recording.inputs.vocabulary import CUTTING_OUT, DETECTING

# No two begin alike, so that they sort in one order by dictionary and by code point.
LABELS = ("bairro", "dano", "herdeiro", "juizado", "multa", "norte", "queixa", "usucapiao", "zona")
SHORT = ("ana", "rui", "lei", "li", "ivo")
ACCENTED = ("ação", "óbito", "ética", "execução", "réu", "índice", "água", "pensão")
SPLITTING = r"strsplit|str_(split.*|extract_all)|regmatches|substring|utf8ToInt"
PUNCTUATION = ("({})", "{},", "{};", "{}:", '"{}"')
PHRASE = 3  # a shorter match is a character or two, and no word


def cased_like(word: str, model: str) -> str:
    if model.isupper():
        return word.upper()
    return word.capitalize() if model[:1].isupper() else word


def new_label(seen: list[str], random: Random) -> str:
    """A label that the examples lack, and that is spelled as theirs are."""
    model = random.choice(seen)
    if any(map(str.isdigit, model)):
        return redigited(model, random)
    initials = {label[:1].lower() for label in seen}
    word = random.choice([label for label in LABELS if label[0] not in initials] or LABELS)
    short = max(map(len, seen)) <= 4
    return cased_like(word[: len(model)] if short else word, model)


def other_case(text: str, random: Random) -> str:
    spellings = [text.upper(), text.lower(), text.title(), text.capitalize()]
    return random.choice([spelling for spelling in spellings if spelling != text] or [text])


class Texts:
    """Texts for one slot: the examples', with what the source looks for written into them."""

    def __init__(self, slot: Slot, kind: Kind, sought: list[str], random: Random) -> None:
        self.random, self.flags, self.models = random, kind.flags, slot.items
        self.is_prose, self.codes = slot.is_prose, kind.codes
        self.constants = [*slot.constant_texts(), *sought]
        # In two lots, so that a long list of words does not crowd out a pattern.
        lots = slot.patterns(), [re.escape(text) for text in self.constants]
        self.patterns = [lot for lot in lots if lot]
        self.words = [word for text in self.models for word in text.split()] or ["a"]
        # An accent near the start would test R's dictionary order, which lies beyond the lesson.
        sorts = slot.source.mentions("sort|order|table|factor|tapply|split|aggregate")
        self.accented = [word for word in ACCENTED if word[:4].isascii() or not sorts]
        self.may_be_empty = "" in self.constants or (
            self.is_prose and bool(slot.meets("nchar|nzchar|str_length"))
        )
        self.blanks = [" "] * 4 + ["  "] * 4 + ["   "]
        if slot.meets("str_squish") or re.search(r"\\s|:space:", " ".join(slot.patterns())):
            self.blanks += ["\n", "\t"]
        self.counts_kinds = bool(
            slot.meets("unique|n_distinct|duplicated|all|table|rle|var|sd")
            and slot.meets(SPLITTING)
        )
        self.may_grow = not slot.meets("str_pad") or bool(slot.meets("nchar|str_length"))
        self.finds_all = bool(slot.meets("gregex(pr|ec)|str_(extract|match)_all"))
        self.minds_boundaries = bool(
            re.search(r"\\[bW]|:punct:|\(\?<?!", " ".join(slot.patterns()))
        )
        self.is_cut_by_place = bool(slot.meets(CUTTING_OUT))
        self.marks = slot.patterns(DETECTING)
        given = "".join(self.models).lower()
        spared = (some for pattern in slot.patterns() for some in patterns.spared(pattern))
        self.spared = [some for some in spared if set(some).isdisjoint(given) and some.isascii()]
        self.is_read_by_character = bool(self.constants) and max(map(len, self.constants)) == 1
        self.is_read_by_character &= bool(slot.meets(SPLITTING))
        self.is_chopped = bool(
            slot.meets(r"strsplit|str_(split|count).*|word|nchar|g?sub|str_re.*")
        )

    def draw(self) -> str:
        random, text = self.random, self.random.choice(self.models)
        if self.codes:
            return self.respelled(random.choice(self.codes))
        if self.may_be_empty and random.random() < 0.05:
            return self.respelled("")
        if random.random() < 0.9:
            text = redigited(text, random)
        edits = self._edits_of_prose() if self.is_prose else self._edits_of_codes()
        edits += [self._nested] * 2 if self.is_read_by_character else []
        for _ in range(random.choice((0, 1, 1, 1, 2, 3)) if edits else 0):
            text = random.choice(edits)(text) or text
        return self.respelled(text)

    def respelled(self, text: str) -> str:
        """As people also type it, where the source cares for that."""
        random = self.random
        if "any case" in self.flags and random.random() < 0.4:
            text = other_case(text, random)
        if "inner blanks" in self.flags and random.random() < 0.3:
            words = text.split(" ")
            gaps = random.choices(self.blanks, k=len(words))
            text = words[0] + "".join(map(str.__add__, gaps, words[1:]))
        if "outer blanks" in self.flags and random.random() < 0.25:
            text = random.choice(("", " ", "  ")) + text + random.choice(("", " ", "  "))
        return text

    def _match(self, _: str = "") -> str:
        pattern = self.random.choice(self.random.choice(self.patterns))
        return plausible(patterns.sample(pattern, self.random), self.random)

    def _edits_of_prose(self) -> list[Callable[[str], str]]:
        edits: list[Callable[[str], str]] = []
        if self.patterns:
            edits += [self._whole_match, self._with_match, self._with_match, self._with_near_miss]
            edits.append(self._with_match_twice)
        if len(self.words) > len(self.models):
            edits += [self._without_a_word, self._spliced, self._shortened]
        if self.spared:
            edits.append(self._with_spared)
        if self.minds_boundaries:
            edits.append(self._punctuated)
        if self.is_chopped or not self.patterns:
            edits.append(lambda text: self._with_word(text, self.random.choice(LABELS + SHORT)))
            if "accents" in self.flags:
                edits.append(lambda text: self._with_word(text, self.random.choice(self.accented)))
        return edits

    def _edits_of_codes(self) -> list[Callable[[str], str]]:
        edits: list[Callable[[str], str]] = [self._whole_match] if self.patterns else []
        if self.marks:
            edits.append(self._with_mark)
        if "any characters" in self.flags:
            edits += [lambda text: re.sub(r"[^\d,]", "", text), self._with_separator]
        if "any length" in self.flags:
            edits += [lambda text: text.lstrip("0.-/"), self._resized]
        if self.finds_all:
            edits.append(lambda text: f"{text}; {self.random.choice((text, *self.models))}")
        if self.counts_kinds:
            edits.append(lambda text: re.sub(r"\d", self.random.choice("0123456789"), text))
        return edits

    def _whole_match(self, text: str) -> str:
        match = self._match().strip()
        if self.is_cut_by_place and not self.is_prose and 0 < len(match) < len(text):
            return self.random.choice((match + text[len(match) :], text[: -len(match)] + match))
        long_enough = len(match) >= (PHRASE if self.is_prose else 0.6 * len(text))
        long_enough &= any(map(str.isalnum, match))
        return match if long_enough or match in self.constants else text

    def _with_mark(self, text: str) -> str:
        """With a sign that R tests for, such as a minus, before one of its words."""
        mark, words = patterns.sample(self.random.choice(self.marks), self.random), text.split(" ")
        if len(mark) == 1 and not mark.isalnum() and mark not in text + ".,":
            at = self.random.randrange(len(words))
            words[at] = mark + words[at]
        return " ".join(words)

    def _with_spared(self, text: str) -> str:
        """With a character that a pattern takes care to keep, wherever some word comes."""
        word = self.random.choice(text.split() or [text])
        at, kept = self.random.randint(1, len(word) or 1), self.random.choice(self.spared)
        return text.replace(word, word[:at] + self.random.choice(kept) + word[at:])

    def _nested(self, text: str) -> str:
        at = self.random.randint(0, len(text))
        return f"{text[:at]}{self.random.choice(self.models)}{text[at:]}"

    def _with_match(self, text: str) -> str:
        return self._inserted(text, self._match())

    def _with_match_twice(self, text: str) -> str:
        match = self._match().strip()
        again = self.random.choice(
            (match, re.sub(r"[^\w ]", "", match, count=self.random.randrange(2)))
        )
        return f"{text} {match} e {again}" if len(match) >= PHRASE else text

    def _with_near_miss(self, text: str) -> str:
        """With a match that lacks an end, lies inside a longer word, or has another mark."""
        match = self._match()
        misses = [match[1:], f"in{match}"] if match[:1].isalpha() else []
        misses += [match[:-1], f"{match}s", f"{match}os"] if match[-1:].isalpha() else []
        misses += [f"c{match}", f"{match}a"] if match.isdigit() and self.minds_boundaries else []
        misses += [match.replace(".", "-", 1)] * 2 if "." in match else []
        if len(match) < 2 or not misses:
            return text
        missed = self.random.choice(misses)
        return self._inserted(self.random.choice((text, self.random.choice(self.words))), missed)

    def _inserted(self, text: str, piece: str) -> str:
        words = text.split(" ")
        at = self.random.randint(0, len(words))
        if len(piece) < PHRASE and at and not piece.isalpha():
            # A mark follows a word, and may join it to the next as a hyphen does.
            joined = words[at - 1 : at + self.random.randint(0, 1)]
            words[at - 1 : at - 1 + len(joined)] = [joined[0] + piece.strip() + "".join(joined[1:])]
        elif piece.strip():
            words[at : at + self.random.choice((0, 0, 1, 2))] = [piece.strip()]
        return " ".join(words)

    def _with_word(self, text: str, word: str) -> str:
        words = text.split(" ")
        at = self.random.randrange(len(words))
        if not words[at].isalpha():
            return text
        words[at] = cased_like(word, words[at])
        return " ".join(words)

    def _punctuated(self, text: str) -> str:
        """With marks, and not only blanks, around some of its words."""

        def marked(word: str) -> str:
            is_chosen = word.isalpha() and self.random.random() < 0.4
            return self.random.choice(PUNCTUATION).format(word) if is_chosen else word

        return " ".join(map(marked, text.split(" ")))

    def _without_a_word(self, text: str) -> str:
        words = text.split(" ")
        del words[self.random.randrange(len(words))]
        return " ".join(words).strip()

    def _shortened(self, text: str) -> str:
        """Just a word or two, the last perhaps one that the source looks for."""
        first, *rest = text.split() or [text]
        last = self.random.choice([self._match().strip() if self.patterns else "", *rest[-1:], ""])
        return f"{first} {last}".strip()

    def _spliced(self, text: str) -> str:
        other = redigited(self.random.choice(self.models), self.random).split()
        start = self.random.choice((0, self.random.randint(0, len(other))))
        return " ".join([text, *other[start:]])

    def _with_separator(self, text: str) -> str:
        at, mark = self.random.randint(1, max(len(text) - 1, 1)), self.random.choice(" /-.")
        if "," in text:  # an amount, whose marks have a meaning
            return text.replace(" ", "")
        return text[:at] + mark + text[at:]

    def _resized(self, text: str) -> str:
        count = self.random.choice((1, 1, 2, self.random.randint(1, len(text) // 2 + 1)))
        more = "".join(self.random.choices("0123456789", k=min(count, 2)))
        sizes = (text[count:], text[count:], text[:-count], text + more * self.may_grow)
        wider = re.sub(r"^\d", lambda found: found[0] + more[:1] * self.may_grow, text)
        return self.random.choice((*sizes, wider)).strip(".-/")  # no piece is left empty
