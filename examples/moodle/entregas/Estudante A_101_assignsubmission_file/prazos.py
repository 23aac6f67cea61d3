import numpy as np


def fora_do_prazo(dias, prazo=365):
    return np.nan if np.isnan(dias).any() else np.mean(np.array(dias) > prazo)


def dispersao(dias):
    return np.std(dias, ddof=1)
