"""Follow one slot through the R source: the calls that it reaches, and what it is held to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product, takewhile

from gd.recording.inputs.slots import day_of, yearly_days
from gd.recording.inputs.uses import Meeting, Source, Use
from gd.recording.inputs.vocabulary import (
    COMPARING,
    GUARDING_THE_FIRST,
    INTERVALS,
    MATCHING,
    MISSING,
    MISSING_LABELS,
    OUTER_JOINS,
    PATTERN_FIRST,
    PATTERN_SECOND,
    SPREADING,
    STACKING,
)


@dataclass(eq=False)
class Followed:
    name: str
    parameter: str
    names: set[str]  # by which the R source may speak of it
    source: Source
    optional: bool = False
    is_column: bool = False
    namesakes: set[str] = field(default_factory=set)  # the other tables with a column of its name

    def meets(self, calls: str, how: str = "far") -> list[Meeting]:
        return [m for m in self.source.meetings(self.names, calls, how) if self._is_meant(m)]

    def _is_meant(self, meeting: Meeting) -> bool:
        """Whether a call takes this column, and not just another table's of the same name."""
        if not self.namesakes:
            return True
        homes = {home for name, home in meeting.use.args[meeting.at].homes if name in self.names}
        return self.parameter in homes or self.namesakes.isdisjoint(homes)

    def meets_with_its_table(self, calls: str) -> list[Meeting]:
        """The calls that the whole of its table reaches."""
        whole = self.source.meetings([self.parameter], calls) if self.is_column else []
        return [m for m in whole if not (m.others.far or m.use.args[m.at].homes)]

    def guards(self) -> list[Meeting]:
        """The calls that it reaches which see to a missing value."""
        is_guard = re.compile(MISSING_LABELS).fullmatch
        labelled = (m for m in self.meets(".*") if any(map(is_guard, m.use.labels)))
        covered = (
            m for m in labelled if not (m.at and re.fullmatch(GUARDING_THE_FIRST, m.use.call))
        )
        return [*covered, *self.meets(MISSING)]

    def is_optional_in(self, use: Use) -> bool:
        """Whether a call joins its table to rows that need not have a match there."""
        sides = OUTER_JOINS.get(use.call, [])
        if use.call == "merge":
            sides = [
                at for at, own in enumerate(("all.y", "all.x")) if {"all", own} & {*use.labels}
            ]
        return any(self.parameter in arg.far for at, arg in enumerate(use.args) if at in sides)

    def is_after_gaps(self, use: Use) -> bool:
        """Whether an earlier call can leave gaps in this column."""
        return self.is_column and any(
            self.is_optional_in(other) or re.fullmatch(SPREADING, other.call)
            for other in self._before(use)
        )

    def is_after_stacking(self, use: Use) -> bool:
        """Whether an earlier call has made several rows of each of its table's."""
        stacked = (other for other in self._before(use) if re.fullmatch(STACKING, other.call))
        return any(self.parameter in arg.far for other in stacked for arg in other.args[:1])

    def _before(self, use: Use) -> Iterator[Use]:
        return takewhile(lambda other: other is not use, self.source.uses)

    def constant_texts(self) -> list[str]:
        """The texts of the source that it is matched against."""
        found = []
        for use, at in self.meets(MATCHING):
            if use.call.startswith("["):
                found += use.args[0].texts() if at and not use.args[0].far else []
            elif use.call in ("switch", "recode"):
                found += [label for label in use.labels if label and label[0] != "." and not at]
            elif use.args[at].far <= self.names:
                others = zip(use.args, use.labels, strict=True)
                found += [t for arg, label in others if label != "labels" for t in arg.texts()]
        return list(dict.fromkeys(found))

    def named_days(self) -> list[tuple[int, int]]:
        """The months and days that R compares it with, or counts its years up to."""
        tests = [(m.use.args[m.at].through, m.others) for m in self.meets(f"{COMPARING}|%in%")]
        months, days = (
            [int(n) for calls, others in tests if calls & part for n in others.numbers()]
            for part in ({"month"}, {"day", "mday"})
        )
        pairs = (
            zip(months, days, strict=True) if len(months) == len(days) else product(months, days)
        )
        texts = [f"{month:02}-{day:02}" for month, day in pairs]
        ends = (text for m in self.meets(INTERVALS) for text in m.others.texts())
        texts += [text[5:10] for text in ends if day_of(text)]
        return yearly_days([*texts, *(text for _, others in tests for text in others.texts())])

    def patterns(self, calls: str = f"{PATTERN_FIRST}|{PATTERN_SECOND}") -> list[str]:
        """The regular expressions that some calls search it for."""
        found: list[str] = []
        for meeting in self.meets(calls):
            use, place = meeting.use, pattern_place(meeting)
            if place is not None and place != meeting.at and place < len(use.args):
                literal = "fixed" in use.labels or use.call.endswith("With")
                anchor = "^" if use.call in ("startsWith", "str_starts") else ""
                found += (
                    anchor + (re.escape(t) if literal else t) for t in use.args[place].texts()
                )
        return list(dict.fromkeys(found))


def pattern_place(meeting: Meeting) -> int | None:
    call, labels = meeting.use.call, meeting.use.labels
    if "pattern" in labels:
        return labels.index("pattern")
    if re.fullmatch(PATTERN_SECOND, call):
        return 2 if call.startswith("separate") else 1
    return 0 if re.fullmatch(PATTERN_FIRST, call) else None
