import sys
sys.setrecursionlimit(5000)

def fi(x, y, slope_i=0.5, intercept=0, ta=0.01, m_final=0.0009, restam=1000):
    m = sum(-2 * (b - (intercept + slope_i * a)) for a, b in zip(x, y))
    if restam == 0 or abs(m) <= m_final:
        return intercept
    return fi(x, y, slope_i, intercept - m * ta, ta, m_final, restam - 1)

def gd(x, y, slope=0.5, intercept=0, ta=0.001, m_final=0.0009, passo=0):
    e = [b - (intercept + slope * a) for a, b in zip(x, y)]
    mi, ms = -2 * sum(e), -2 * sum(a * r for a, r in zip(x, e))
    if passo > 1000 or abs(mi) <= m_final:
        return {"intercept": intercept, "slope": slope}
    return gd(x, y, slope - ms * ta, intercept - mi * ta, ta, m_final, passo + 1)
