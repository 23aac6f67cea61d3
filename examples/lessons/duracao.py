"""A faithful translation of duracao.R."""

import math

import numpy as np

from gd import r


def resumo(dias):
    dias = np.asarray(dias, float)
    return {
        "media": np.nanmean(dias),
        "desvio": np.nanstd(dias, ddof=1),
        "pendentes": np.isnan(dias).sum(),
    }


def total(dias):
    return np.sum(dias)


def mais_rapido(dias):
    return None if np.isnan(dias).all() else np.nanargmin(dias) + 1


def marcos(inicio, fim, passo=30):
    return r.seq(inicio, fim, by=passo)


def custas(valores, aliquota=0.5):
    return r.round(np.asarray(valores) * aliquota, 1)


def fora_do_prazo(dias, prazo=365):
    return math.nan if np.isnan(dias).any() else np.mean(np.asarray(dias) > prazo)


def media_movel(dias, janela=3):
    return [np.mean(dias[fim - janela : fim]) for fim in range(janela, len(dias) + 1)]
