# The methods of "Bases da jurimetria: gradiente descendente" (José de Jesus Filho, 2023), restated
# in base R. Signatures, defaults, order of operations, stopping rules and errors are the author's.

fi <- function(x, y, slope_i = 0.5, intercept = 0, ta = 0.01, m_final = 0.0009) {
  x <- flat(x)
  y <- flat(y)
  for (pass in 1:1000) {
    check_lengths(x, y, c(intercept, slope_i))
    residual <- y - (intercept + slope_i * x)
    by_intercept <- sum(-2 * residual)
    if (abs(by_intercept) <= m_final) break
    intercept <- intercept - by_intercept * ta
  }
  intercept
}

gd <- function(x, y, slope = 0.5, intercept = 0, ta = 0.001, m_final = 0.0009) {
  x <- flat(x)
  y <- flat(y)
  for (pass in 1:1000) {
    check_lengths(x, y, c(intercept, slope))
    residual <- y - (intercept + slope * x)
    by_intercept <- sum(-2 * residual)
    by_slope <- sum(-2 * x * residual)
    if (abs(by_intercept) <= m_final) break
    intercept <- intercept - by_intercept * ta
    slope <- slope - by_slope * ta
  }
  list(intercept = intercept, slope = slope)
}

predictions <- function(x, slope = 0.5, intercept = 0) x * slope + intercept

residuals <- function(x, y, slope = 0.5, intercept = 0) y - predictions(x, slope, intercept)

sum_of_squares <- function(x, y, slope = 0.5, intercept = 0) sum(residuals(x, y, slope, intercept)^2)

gradients <- function(x, y, slope = 0.5, intercept = 0) {
  errors <- residuals(x, y, slope, intercept)
  list(intercept = sum(-2 * errors), slope = sum(-2 * x * errors))
}

search_intercept <- function(x, y, slope = 0.5, intercepts = seq(1, 10, by = .1)) {
  sums <- vapply(intercepts, sum_of_squares, 0, x = x, y = y, slope = slope)
  best <- which.min(sums)
  list(intercept = intercepts[[best]], sum_of_squares = sums[[best]], position = best, sums = sums)
}

flat <- function(data) c(unlist(data, use.names = FALSE))

# The author's code walks x and y with purrr, which recycles length one only.
check_lengths <- function(x, y, parameters) {
  if (length(x) != length(y) && length(x) != 1 && length(y) != 1) stop("x and y differ in length")
  if (length(parameters) != 2 && length(x) && length(y)) stop("a parameter is not one number")
}
