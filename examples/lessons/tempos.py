"""A translation of tempos.Rmd with one mistake, which the lesson's own data does not show."""

import pandas as pd
import statsmodels.formula.api as smf

processos = pd.read_csv("/content/drive/MyDrive/processos_sinteticos.csv")

por_assunto = processos.groupby("assunto")["tempo"].agg(n="size", mediana="median")
por_assunto = por_assunto.sort_values("mediana", ascending=False, kind="stable")
por_assunto["mediana"].plot.barh()

lentos = (processos["tempo"] > 365).mean()
print(f"{lentos:.1%}")

regressao = smf.ols("tempo ~ liminar + assunto", processos).fit()
print(regressao.summary())
