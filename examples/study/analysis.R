# Does an injunction go with a claim being upheld? A stratified sample of made-up cases.

library(dplyr)

processos <- read.csv("processos.csv")

set.seed(2024)
amostra <- processos |>
  group_by(liminar) |>
  slice_sample(prop = 0.6) |>
  ungroup()

modelo <- glm(procedente == "sim" ~ liminar + log(valor), family = binomial, data = amostra)
razao_de_chances <- exp(coef(modelo))

# A bootstrap interval for the median time to judgment, in days.
medianas <- replicate(200, median(sample(amostra$tempo, replace = TRUE), na.rm = TRUE))
intervalo <- quantile(medianas, c(0.025, 0.975))
