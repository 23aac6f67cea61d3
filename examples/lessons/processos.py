"""A faithful translation of processos.Rmd."""

import math
import re
import unicodedata

import pandas as pd


def em_reais(texto):
    return [
        float(re.sub(r"[R$. ]", "", valor).replace(",", ".")) if pd.notna(valor) else math.nan
        for valor in texto
    ]


def duracoes(processos):
    dias = (processos.sentenca - processos.entrada).dt.days
    return pd.DataFrame({"ano": processos.entrada.dt.year, "dias": dias})


def no_dicionario(palavra):
    """Sorts as R does: without regard to case or accents, and with NA last."""
    if pd.isna(palavra):
        return True, b""
    return False, unicodedata.normalize("NFD", palavra.lower()).encode("ascii", "ignore")


def assuntos(processos):
    return sorted(processos.assunto.dropna().unique(), key=no_dicionario)


def total_por_assunto(processos):
    valores = pd.Series(em_reais(processos.valor))
    totais = valores.groupby(processos.assunto, dropna=False).sum(skipna=False)
    return totais.reindex(sorted(totais.index, key=no_dicionario))
