# Aula: a duração dos processos. Os dados são inventados.

dias <- c(120, 340, 95, 410, 230, 180)
com_pendentes <- c(120, NA, 95, 410, NA, 180)

resumo <- function(dias) {
  list(media = mean(dias, na.rm = TRUE), desvio = sd(dias, na.rm = TRUE), pendentes = sum(is.na(dias)))
}

total <- function(dias) sum(dias)

mais_rapido <- function(dias) which.min(dias)

marcos <- function(inicio, fim, passo = 30) seq(inicio, fim, by = passo)

custas <- function(valores, aliquota = 0.5) round(valores * aliquota, 1)

fora_do_prazo <- function(dias, prazo = 365) mean(dias > prazo)

media_movel <- function(dias, janela = 3) {
  vapply(janela:length(dias), function(i) mean(dias[(i - janela + 1):i]), 0)
}

resumo(com_pendentes)
total(dias)
mais_rapido(dias)
marcos(0, 100)
custas(c(10.2, 24.8, 7.4))
fora_do_prazo(dias)
media_movel(dias)
hist(dias, main = "Duração, em dias")
