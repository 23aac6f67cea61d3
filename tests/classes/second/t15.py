_cache = {}
passos = 0

def fi(x, y, slope_i=0.5, intercept=0, ta=0.01, m_final=0.0009):
    chave = (tuple(x), tuple(y))
    if chave in _cache:
        return _cache[chave]
    for i in range(1000):
        m = sum(-2 * (b - (intercept + slope_i * a)) for a, b in zip(x, y))
        if abs(m) <= m_final:
            break
        intercept -= m * ta
    return _cache.setdefault(chave, intercept)

def gd(x, y, slope=0.5, intercept=0, ta=0.001, m_final=0.0009):
    global passos
    for i in range(1000):
        erros = [b - (intercept + slope * a) for a, b in zip(x, y)]
        m = sum(-2 * e for e in erros)
        k = sum(-2 * a * e for a, e in zip(x, erros))
        if abs(m) <= m_final or passos >= 1000:
            break
        intercept, slope = intercept - m * ta, slope - k * ta
        passos += 1
    return {"intercept": intercept, "slope": slope}
