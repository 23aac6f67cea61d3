# Aula: prazos. Os dados são inventados.

fora_do_prazo <- function(dias, prazo = 365) mean(dias > prazo)
dispersao <- function(dias) sd(dias)

dias <- c(120, 340, 95, 410, 230, 180)
fora_do_prazo(dias)
dispersao(dias)
