"""Brazilian dictionary order, as R sorts factor levels with ICU, whatever this machine's locale."""

import unicodedata

# In the order of the Unicode Collation Algorithm. Signs come before digits, digits before letters.
_SIGNS = "\t\n\r _-\u2010\u2013\u2014,;:!¡?¿.·'\u2018\u2019\"“”«»()[]{}§¶@*/\\&#%•`^°©®+±<=>|~¢$£¥€"
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0327\u0328\u0304"


def dictionary_key(text: str) -> tuple[list[tuple[int, int]], list[int], list[int], str]:
    """Letters decide; then accents; then case, lower first: acordo < Óbito < Tutela."""
    letters, accents, cases = [], [], []
    for written in text:
        for character in unicodedata.normalize("NFKD", written):
            if unicodedata.combining(character):
                accents.append(2 + _ACCENTS.find(character))
                continue
            for letter in character.casefold():
                letters.append(_rank(letter))
                accents.append(0)
                cases.append(2 if written in "ªº" else int(character.isupper()))
    return letters, accents, cases, text


def _rank(letter: str) -> tuple[int, int]:
    if letter in _SIGNS:
        return 0, _SIGNS.index(letter)
    return 1 + letter.isalnum(), ord(letter)
