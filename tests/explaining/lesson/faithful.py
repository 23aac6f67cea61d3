import pandas as pd

from gd import r


def juros(valor, taxas, teto=2):
    saldo = valor
    for taxa in taxas:
        if taxa > teto:
            break
        fator = 1 + taxa / 100
        saldo = saldo * fator
    return saldo - valor


def por_vara(processos: pd.DataFrame):
    longos = processos[processos["dias"] > 30]
    grupos = longos.groupby("vara", dropna=False)["dias"]
    return grupos.agg(n="size", media="mean").reset_index()


def multa(valor):
    return r.round(valor * 0.5, 1)
