# Aula: prazos. Os dados são inventados.

processos <- read.csv("processos.csv")

fora_do_prazo <- mean(processos$dias > 365)
dispersao <- sd(processos$dias)
