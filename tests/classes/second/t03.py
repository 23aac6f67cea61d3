from itertools import islice

def caminho(x, y, a, b, ta, anda_b):
    while True:
        ga = sum(-2 * (v - (a + b * u)) for u, v in zip(x, y))
        yield a, b, ga
        if anda_b:
            b -= ta * sum(-2 * u * (v - (a + b * u)) for u, v in zip(x, y))
        a -= ta * ga

def parar(passos, limite):
    for a, b, g in islice(passos, 1001):
        if abs(g) <= limite:
            break
    return a, b

def fi(x, y, *, slope_i=0.5, intercept=0, ta=0.01, m_final=0.0009):
    return parar(caminho(x, y, intercept, slope_i, ta, False), m_final)[0]

def gd(x, y, *, slope=0.5, intercept=0, ta=0.001, m_final=0.0009):
    return parar(caminho(x, y, intercept, slope, ta, True), m_final)
