from decimal import Decimal

def D(v):
    return Decimal(float(v))

def fi(x, y, slope_i=0.5, intercept=0, ta=0.01, m_final=0.0009):
    a, b = D(intercept), D(slope_i)
    pares = [(D(u), D(v)) for u, v in zip(x, y)]
    for _ in range(1000):
        m = sum(-2 * (v - (a + b * u)) for u, v in pares)
        if abs(m) <= D(m_final):
            break
        a -= m * D(ta)
    return a

def gd(x, y, slope=0.5, intercept=0, ta=0.001, m_final=0.0009):
    a, b = D(intercept), D(slope)
    pares = [(D(u), D(v)) for u, v in zip(x, y)]
    for _ in range(1000):
        m = sum(-2 * (v - (a + b * u)) for u, v in pares)
        k = sum(-2 * u * (v - (a + b * u)) for u, v in pares)
        if abs(m) <= D(m_final):
            break
        a, b = a - m * D(ta), b - k * D(ta)
    return [a, b]
