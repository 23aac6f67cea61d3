import numpy as np


def fora_do_prazo(dias, prazo=365):
    return sum(d > prazo for d in dias) / len(dias)


def dispersao(dias):
    return np.std(dias)
