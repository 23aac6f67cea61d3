from fractions import Fraction

def fi(x, y, slope_i=0.5, intercept=0, ta=0.01, m_final=0.0009):
    """Somas exatas; o intercepto volta a float a cada passo."""
    alvo = sum(Fraction(float(b)) - Fraction(slope_i) * Fraction(float(a)) for a, b in zip(x, y))
    for _ in range(1000):
        m = float(-2 * (alvo - len(x) * Fraction(intercept)))
        if abs(m) <= m_final:
            break
        intercept -= m * ta
    return Fraction(intercept)

# gd: não deu tempo
