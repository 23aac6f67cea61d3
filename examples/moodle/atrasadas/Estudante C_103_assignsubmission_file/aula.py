import pandas as pd


def fora_do_prazo(dias, prazo=365):
    dias = pd.Series(dias)
    return None if dias.isna().any() else (dias > prazo).mean()


def dispersao(dias):
    return pd.Series(dias).std(skipna=False)
