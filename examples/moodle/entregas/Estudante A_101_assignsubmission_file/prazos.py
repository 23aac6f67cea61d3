import pandas as pd

processos = pd.read_csv("processos.csv")
fora_do_prazo = (processos["dias"] > 365).mean()
dispersao = processos["dias"].std()
