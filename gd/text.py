"""Other people's text: names as they vary them, and characters that are safe to show."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)
def simplified(name: str | None) -> str:
    """A name without case, accents or punctuation: "Inclinação" and "inclinacao" are one."""
    return "".join(c for c in unicodedata.normalize("NFKD", name or "") if c.isalnum()).casefold()


def printable(text: object) -> str:
    """Text without the control characters that would steer a terminal or break XML."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "?", str(text))
