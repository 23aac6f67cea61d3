from dataclasses import dataclass

@dataclass(frozen=True)
class Reta:
    slope: float
    intercept: float

    def residuos(self, x, y):
        return [b - (self.intercept + self.slope * a) for a, b in zip(x, y)]

def fi(x, y, slope_i=0.5, intercept=0, ta=0.01, m_final=0.0009):
    r = Reta(slope_i, intercept)
    for _ in range(1000):
        m = -2 * sum(r.residuos(x, y))
        if abs(m) <= m_final:
            break
        r = Reta(r.slope, r.intercept - m * ta)
    return r.intercept

def gd(x, y, slope=0.5, intercept=0, ta=0.001, m_final=0.0009):
    r = Reta(slope, intercept)
    for _ in range(1000):
        e = r.residuos(x, y)
        m = -2 * sum(e)
        if abs(m) <= m_final:
            break
        r = Reta(r.slope + 2 * ta * sum(a * b for a, b in zip(x, e)), r.intercept - m * ta)
    return r
