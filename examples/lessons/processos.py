"""A faithful translation of processos.Rmd."""

import math
import re

import pandas as pd

from gd import r


def em_reais(texto):
    return [
        float(re.sub(r"[R$. ]", "", valor).replace(",", ".")) if pd.notna(valor) else math.nan
        for valor in texto
    ]


def duracoes(processos):
    dias = (processos.sentenca - processos.entrada).dt.days
    return pd.DataFrame({"ano": processos.entrada.dt.year, "dias": dias})


def assuntos(processos):
    return sorted(processos.assunto.dropna().unique(), key=r.dictionary_key)


def total_por_assunto(processos):
    valores = pd.Series(em_reais(processos.valor))
    totais = valores.groupby(processos.assunto, dropna=False).sum(skipna=False)
    return totais.reindex(sorted(totais.index, key=r.dictionary_key))
