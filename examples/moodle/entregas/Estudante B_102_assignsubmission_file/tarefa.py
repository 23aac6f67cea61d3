import numpy as np
import pandas as pd

dias = pd.read_csv("/content/processos.csv")["dias"]
fora_do_prazo = np.mean(dias > 365)
dispersao = np.std(dias)
