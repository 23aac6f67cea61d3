"""What a function's R source says about its inputs."""

import re
from dataclasses import dataclass, field

from gd.suites.cases import Parameter

ROUNDING = "round|signif|floor|ceiling|trunc"
MISSING = r"is\.na|anyNA|na\.rm|na\.omit|complete\.cases|useNA|addNA|exclude|coalesce|\w+_na"
TEXT = r"to(lower|upper)|casefold|trimws|strsplit|nchar|g?sub|grepl?|g?regexp?[rc]|chartr|str_\w+"
# With a size of 0 these count backwards or pick nothing, which no one means to translate.
ZERO_SHY = r":|\[\[?|substr(ing)?|str_sub|signif|matrix|diff"


@dataclass(frozen=True)
class Traits:
    parameters: list[Parameter]
    calls: list[str] = field(default_factory=list)
    numbers: list[float] = field(default_factory=list)
    strings: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # of arguments, in the calls

    def uses(self, pattern: str) -> bool:
        return any(re.fullmatch(pattern, name) for name in (*self.calls, *self.labels))
