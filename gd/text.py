"""Names as people vary them."""

import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)
def simplified(name: str | None) -> str:
    """Without case, accents or punctuation: "Inclinação" and "inclinacao" are one name."""
    return "".join(c for c in unicodedata.normalize("NFKD", name or "") if c.isalnum()).casefold()
