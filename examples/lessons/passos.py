"""A faithful translation of passos.R."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

pontos = pd.DataFrame(
    {"x": [1, 2, 3, 4, 5, 8, 9, 10, 15, 18], "y": [1, 3, 7, 9, 11, 13, 15, 16, 17, 18]}
)

grade = np.linspace(1, 10, 91)
somas = np.array([((pontos.y - (a + pontos.x / 2)) ** 2).sum() for a in grade])
menor_soma = somas.min()
melhor_intercepto = grade[somas.round(6).argmin()]

gradiente = (-2 * (pontos.y - pontos.x / 2)).sum()
novo_intercepto = 0 - 0.01 * gradiente

reta = smf.ols("y ~ x", pontos).fit()
