# Logistic regression by batch gradient descent on the mean log loss, from a zero start.

logistic <- function(x, y, learning_rate = 0.1, tol = 1e-6, max_iter = 1000) {
  design <- unname(cbind(1, x))
  stopifnot(nrow(design) == length(y), is.finite(design), y %in% 0:1, learning_rate > 0, tol >= 0)
  theta <- numeric(ncol(design))
  score <- numeric(length(y))
  losses <- log_loss(score, y)
  converged <- FALSE
  for (pass in seq_len(max_iter)) {
    update <- learning_rate * drop(crossprod(design, plogis(score) - y)) / length(y)
    theta <- theta - update
    score <- drop(design %*% theta)
    losses[pass + 1] <- log_loss(score, y)
    converged <- max(abs(update)) <= tol
    if (converged) break
  }
  list(
    intercept = theta[1], weights = theta[-1], probabilities = plogis(score), losses = losses,
    converged = converged
  )
}

log_loss <- function(score, y) -sum(plogis((2 * y - 1) * score, log.p = TRUE)) / length(y)
