def fi(x, y, slope_i=0.5, intercept=0, ta=0.01, m_final=0.0009):
    tabela = dict(zip(x, y))
    x, y = tabela.keys(), tabela.values()
    for i in range(1000):
        m = sum(-2 * (b - (intercept + slope_i * a)) for a, b in zip(x, y))
        if abs(m) <= m_final:
            break
        intercept -= m * ta
    return intercept

def gd(x, y, slope=0.5, intercept=0, ta=0.001, m_final=0.0009):
    pares = [(a, b) for a, b in zip(x, y) if a]  # tira os vazios
    x, y = [p[0] for p in pares], [p[1] for p in pares]
    for i in range(1000):
        erros = [b - (intercept + slope * a) for a, b in zip(x, y)]
        m = sum(-2 * e for e in erros)
        k = sum(-2 * a * e for a, e in zip(x, erros))
        if abs(m) <= m_final:
            break
        intercept, slope = intercept - m * ta, slope - k * ta
    return {"intercept": intercept, "slope": slope}
