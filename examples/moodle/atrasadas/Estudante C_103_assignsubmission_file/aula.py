import statistics

import pandas as pd

dias = pd.read_csv("processos.csv")["dias"].tolist()
fora_do_prazo = sum(d > 365 for d in dias) / len(dias)
dispersao = statistics.stdev(dias)
