# The steps that lead to `fi` in José de Jesus Filho's tutorial (2023), restated. The points are his.

pontos <- data.frame(x = c(1, 2, 3, 4, 5, 8, 9, 10, 15, 18), y = c(1, 3, 7, 9, 11, 13, 15, 16, 17, 18))

# A search over intercepts, with the slope held at one half
grade <- seq(1, 10, by = 0.1)
somas <- sapply(grade, function(a) sum((pontos$y - (a + pontos$x / 2))^2))
menor_soma <- min(somas)
melhor_intercepto <- grade[which.min(round(somas, 6))]
plot(grade, somas)

# One step of the descent, from zero
gradiente <- sum(-2 * (pontos$y - pontos$x / 2))
novo_intercepto <- 0 - 0.01 * gradiente

# And least squares, to compare
reta <- lm(y ~ x, pontos)
