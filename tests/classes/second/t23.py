import math
import sys
from typing import NamedTuple

class Ajuste(NamedTuple):
    slope: float
    intercept: float

class Descida:
    def __init__(self, x, y):
        self.pares = list(zip(x, y, strict=True))

    def rodar(self, a, b, ta, tol, livre):
        for _ in range(1000):
            e = [(u, v - (a + b * u)) for u, v in self.pares]
            if math.fabs(m := -2 * sum(r for _, r in e)) <= tol:
                break
            a -= m * ta
            if livre:
                b += 2 * ta * sum(u * r for u, r in e)
        return Ajuste(b, a)

def fi(x, y, /, slope_i=0.5, intercept=0, ta=0.01, m_final=0.0009):
    return Descida(x, y).rodar(intercept, slope_i, ta, m_final, False).intercept

def gd(x, y, /, slope=0.5, intercept=0, ta=0.001, m_final=0.0009):
    return Descida(x, y).rodar(intercept, slope, ta, m_final, True)

if __name__ == "__main__":
    print(gd([1, 2], [3, 4]))
    sys.exit(0)
