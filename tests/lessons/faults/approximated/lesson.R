intervalo <- function(k, n) as.vector(binom.test(k, n)$conf.int)
razao <- function(a, b, c, d) unname(fisher.test(matrix(c(a, b, c, d), 2))$estimate)
normal <- function(x) shapiro.test(x)$p.value

intervalo(12, 40)
razao(12, 5, 7, 14)
normal(c(3.1, 4.7, 2.2, 8.9, 5.5, 6.1, 4.4, 3.9))
