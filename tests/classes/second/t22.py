def fi(x, y, slope_i=0.5, intercept=0, ta=0.01, m_final=0.0009):
    for i in range(1000):
        m = sum(-2 * (b - (intercept + slope_i * a)) for a, b in zip(x, y))
        if abs(m) <= m_final:
            break
        intercept -= m * ta
    return max(intercept, 0)

def gd(x, y, slope=0.5, intercept=0, ta=0.001, m_final=0.0009):
    assert all(b >= 0 for b in y), "pena negativa"
    for i in range(1000):
        erros = [b - (intercept + slope * a) for a, b in zip(x, y)]
        m = sum(-2 * e for e in erros)
        k = sum(-2 * a * e for a, e in zip(x, erros))
        if abs(m) <= m_final:
            break
        intercept, slope = intercept - m * ta, slope - k * ta
    return {"intercept": intercept, "slope": slope}
