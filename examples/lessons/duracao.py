"""A faithful translation of duracao.R."""

import math

import numpy as np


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
    passos = 0 if inicio == fim else int((fim - inicio) / passo + 1e-10)
    return [inicio + i * passo for i in range(passos + 1)]


def arredondar(valor, casas):
    """R's round: the nearer of the two candidates and, on a tie, the even one."""
    if math.isnan(valor):
        return valor
    escala, tamanho = 10**casas, abs(valor)
    piso = math.floor(tamanho * escala)
    baixo, alto = piso / escala, math.ceil(tamanho * escala) / escala
    sobe = (alto - tamanho, piso % 2 == 0) < (tamanho - baixo, True)
    return math.copysign(alto if sobe else baixo, valor)


def custas(valores, aliquota=0.5):
    return [arredondar(valor * aliquota, 1) for valor in valores]


def fora_do_prazo(dias, prazo=365):
    return math.nan if np.isnan(dias).any() else np.mean(np.asarray(dias) > prazo)


def media_movel(dias, janela=3):
    return [np.mean(dias[fim - janela : fim]) for fim in range(janela, len(dias) + 1)]
