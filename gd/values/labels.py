"""Match a result's labels to R's: by name, alias or meaning, and never by what would pass."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product

from gd.text import simplified
from gd.values.value import Labels

# Each line holds words of one meaning. A label from one line is never read as another line's.
DISTINCT = """
    mean media medio average avg
    median mediana mediano
    mode moda
    sd std stdev stddev dp desvio deviation
    var variance variancia
    se stderr sem bse ep
    min minimo minima minimum menor lowest smallest lower low lo lwr inferior inf li
    max maximo maxima maximum maior highest largest upper high hi upr superior sup ls
    slope inclinacao angular
    intercept intercepto const constante
    pvalue pval pvalor valorp
    statistic estatistica stat
    iterations iteracoes iter passes passos steps epochs epocas
    history historico trace
"""
# These only suggest a match: what one lesson calls a total, another calls a count.
RELATED = """
    n count contagem size tamanho quantidade qtd qtde freq frequencia frequency nobs
    sum soma total
    prop proportion proporcao share fracao
    pct percent percentage percentual porcentagem
    df gl dof parameter
    coef coefs coefficients coeficientes params estimate estimativa
    value valor
    rate taxa
    year ano
    month mes
    day days dia dias
    date data
    start inicio inicial first primeiro
    end fim last ultimo
    name nome
    group grupo
    rank position posicao
"""
_MEANINGS = {
    word: line.split()[0] for line in (DISTINCT + RELATED).splitlines() for word in line.split()
}
_DISTINCT = {_MEANINGS[word] for word in DISTINCT.split()}
_PHRASES = {"erropadrao": "se", "stderror": "se", "standarderror": "se", "desviopadrao": "sd"}
SHORTEST_ABBREVIATION = 3


@dataclass(frozen=True)
class Reading:
    """How to read one target's results."""

    fields: frozenset[str] = frozenset()  # labels that name a part; all others are data
    aliases: Mapping[str, Iterable[str]] = field(default_factory=dict)
    lone: bool = True  # R always gives one value, so more in a tuple are extras

    def find(self, name: str | None, labels: Labels) -> int | None:
        """The place of the label that is this name, or one of its aliases."""
        if name in labels:
            return labels.index(name)
        simple = list(map(simplified, labels))
        spellings = map(simplified, self._spellings(name))
        return next((simple.index(s) for s in spellings if s and s in simple), None)

    def match(self, wanted: Labels, given: Labels) -> list[int | None]:
        """The place of each wanted label among the given ones; None where it is not there."""
        places: list[int | None] = [None] * len(wanted)
        pairs = list(product(range(len(wanted)), range(len(given))))
        scores = {(i, at): self._likeness(wanted[i], given[at]) for i, at in pairs}
        # The sort is stable, so labels that say nothing are taken in R's order.
        for i, at in sorted(pairs, key=lambda pair: -scores[pair]):
            if scores[i, at] >= 0 and places[i] is None and at not in places:
                places[i] = at
        return places

    def _spellings(self, name: str | None) -> tuple[str | None, ...]:
        return name, *self.aliases.get(name or "", ())

    def _likeness(self, ours: str | None, theirs: str | None) -> float:
        """Above 0 if the labels have something in common, and below it if they cannot be one."""
        if ours == theirs:
            return 4
        if self.find(ours, (theirs,)) is not None:
            return 3 if simplified(ours) == simplified(theirs) else 2
        if ours not in self.fields:
            return -1
        mine, other = meanings(ours), meanings(theirs)
        stated = mine & _DISTINCT, other & _DISTINCT
        if all(stated) and stated[0].isdisjoint(stated[1]):
            return -1
        return max(_overlap(meanings(spelling), other) for spelling in self._spellings(ours))


@lru_cache(maxsize=4096)
def meanings(label: str | None) -> frozenset[str]:
    """The words of a label, each known one replaced by the first of its meaning."""
    whole = simplified(label)
    if whole in _MEANINGS or whole in _PHRASES:
        return frozenset([_MEANINGS.get(whole) or _PHRASES[whole]])
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label or "")
    words = filter(None, map(simplified, re.split(r"[\W_]+", spaced)))
    return frozenset(_MEANINGS.get(word, word) for word in words)


def _overlap(ours: frozenset[str], theirs: frozenset[str]) -> float:
    shared = sum(any(_same_word(word, other) for other in theirs) for word in ours)
    return shared / max(len(ours), len(theirs), 1)


def _same_word(one: str, other: str) -> bool:
    """Also an abbreviation, or a cognate such as `duracao` and `duration`."""
    if one == other or one in _MEANINGS or other in _MEANINGS:
        return one == other
    size = min(len(one), len(other), 4)
    return size >= SHORTEST_ABBREVIATION and one[:size] == other[:size]
