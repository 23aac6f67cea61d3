from functools import reduce

def _passo(dados, ta, tol, livre):
    def f(estado, _):
        a, b = estado
        ga = reduce(lambda s, p: s - 2 * (p[1] - (a + b * p[0])), dados, 0)
        gb = reduce(lambda s, p: s - 2 * p[0] * (p[1] - (a + b * p[0])), dados, 0)
        return estado if abs(ga) <= tol else (a - ga * ta, b - gb * ta if livre else b)
    return f

fi = lambda x, y, slope_i=.5, intercept=0, ta=.01, m_final=9e-4: reduce(
    _passo(list(zip(x, y)), ta, m_final, False), range(1000), (intercept, slope_i))[0]
gd = lambda x, y, slope=.5, intercept=0, ta=.001, m_final=9e-4: dict(zip(("intercepto", "inclinação"), reduce(
    _passo(list(zip(x, y)), ta, m_final, True), range(1000), (intercept, slope))))
