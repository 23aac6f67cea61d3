"""analysis.R in Python, with the same sample and the same resamples."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

from gd import r

processos = pd.read_csv("processos.csv")

r.set_seed(2024)
amostra = r.slice_sample(processos.groupby("liminar"), prop=0.6)

desfechos = amostra.assign(venceu=amostra.procedente.map({"não": 0, "sim": 1}))
modelo = smf.logit("venceu ~ liminar + np.log(valor)", desfechos).fit(disp=False)
razao_de_chances = np.exp(modelo.params)

medianas = [np.nanmedian(r.sample(amostra.tempo, replace=True)) for _ in range(200)]
intervalo = np.quantile(medianas, [0.025, 0.975])
