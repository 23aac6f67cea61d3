def fi(x, y, **opcoes):
    o = {"slope_i": 0.5, "intercept": 0, "ta": 0.01, "m_final": 0.0009, **opcoes}
    n, resto, a = len(x), sum(y) - o["slope_i"] * sum(x), o["intercept"]
    for _ in range(1000):
        m = -2 * (resto - n * a)
        if abs(m) <= o["m_final"]:
            break
        a -= m * o["ta"]
    return a

def gd(x, y, slope=None, intercept=None, ta=None, m_final=None):
    slope = 0.5 if slope is None else slope
    intercept = 0 if intercept is None else intercept
    ta = 0.001 if ta is None else ta
    m_final = 0.0009 if m_final is None else m_final
    n, sx, sy = len(x), sum(x), sum(y)
    sxx, sxy = sum(a * a for a in x), sum(a * b for a, b in zip(x, y))
    for _ in range(1000):
        m = -2 * (sy - n * intercept - slope * sx)
        k = -2 * (sxy - intercept * sx - slope * sxx)
        if abs(m) <= m_final:
            break
        intercept, slope = intercept - m * ta, slope - k * ta
    return intercept, slope
