# Names for the cases in suite.toml. points.csv holds the tutorial's ten points.
x <- as.double(points$x)
y <- as.double(points$y)
wave <- function(n) round(3 * sin(seq_len(n) * 7), 2)
largest <- .Machine$double.xmax
tiniest <- 2^-1074
