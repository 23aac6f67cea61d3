library(dplyr)

juros <- function(valor, taxas, teto = 2) {
  saldo <- valor
  for (taxa in taxas) {
    if (taxa > teto) break
    fator <- 1 + taxa / 100
    saldo <- saldo * fator
  }
  saldo - valor
}

por_vara <- function(processos) {
  processos |>
    filter(dias > 30) |>
    group_by(vara) |>
    summarise(n = n(), media = mean(dias))
}

multa <- function(valor) round(valor * 0.5, 1)

juros(1000, c(0.5, 1.5, 3, 1))
por_vara(data.frame(vara = c("A", "B", "A", "B"), dias = c(20, 45, 90, 60)))
multa(12.5)
