def fi(x, y, taxa_de_aprendizagem=0.01, tolerancia=0.0009, intercepto_inicial=0, inclinacao_fixa=0.5):
    a = intercepto_inicial
    for _ in range(1000):
        m = sum(-2 * (v - (a + inclinacao_fixa * u)) for u, v in zip(x, y))
        if abs(m) <= tolerancia:
            break
        a -= m * taxa_de_aprendizagem
    return a

def gd(xs, ys, b0=0, b1=0.5, eps=0.0009, eta=0.001):
    for _ in range(1000):
        e = [v - (b0 + b1 * u) for u, v in zip(xs, ys)]
        if abs(2 * sum(e)) <= eps:
            break
        b0, b1 = b0 + 2 * sum(e) * eta, b1 + 2 * sum(u * r for u, r in zip(xs, e)) * eta
    return b0, b1
