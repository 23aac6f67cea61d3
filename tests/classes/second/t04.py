import numpy as np

def com_arrays(f):
    def dentro(x, y, *args, **kwargs):
        return f(np.array(x, float), np.array(y, float), *args, **kwargs)
    return dentro

@com_arrays
def fi(x, y, slope_i=0.5, intercept=0, ta=0.01, m_final=0.0009):
    for _ in range(1000):
        m = (-2 * (y - (intercept + slope_i * x))).sum()
        if abs(m) <= m_final:
            break
        intercept -= m * ta
    return intercept

@com_arrays
def gd(x, y, slope=0.5, intercept=0, ta=0.001, m_final=0.0009):
    for _ in range(1000):
        e = y - (intercept + slope * x)
        g = np.clip([-2 * e.sum(), -2 * x @ e], -1e6, 1e6)
        if abs(g[0]) <= m_final:
            break
        intercept, slope = intercept - g[0] * ta, slope - g[1] * ta
    return intercept, slope
