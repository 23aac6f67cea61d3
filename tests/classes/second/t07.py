import numpy as np

def _descer(x, y, theta, taxas, tol):
    X = np.column_stack([np.ones(len(x)), x])
    y = np.reshape(y, (-1, 1))
    theta = np.array(theta, dtype=float).reshape(2, 1)
    for _ in range(1000):
        g = 2 * X.T @ (X @ theta - y)
        if abs(g[0, 0]) <= tol:
            break
        theta[:taxas[1]] -= taxas[0] * g[:taxas[1]]
    return theta

def fi(x, y, slope_i=0.5, intercept=0, ta=0.01, m_final=0.0009):
    return _descer(x, y, [intercept, slope_i], (ta, 1), m_final)[0]

def gd(x, y, slope=0.5, intercept=0, ta=0.001, m_final=0.0009):
    return _descer(x, y, [intercept, slope], (ta, 2), m_final)
