# Ways to watch a function from inside, none of which knows what it computes.

MOST_PASSES <- 2000

head_of <- function(expr) {
  if (!is.call(expr)) return("")
  head <- expr[[1]]
  if (is.call(head) && identical(head[[1]], quote(`::`))) head <- head[[3]]
  if (is.name(head)) as.character(head) else ""
}

# Every call in an expression, itself included.
calls_in <- function(expr) {
  if (!is.call(expr)) return(list())
  c(list(expr), unlist(lapply(as.list(expr), calls_in), recursive = FALSE, use.names = FALSE))
}

assignments_in <- function(expr) {
  Filter(function(call) head_of(call) %in% c("<-", "=") && is.name(call[[2]]), calls_in(expr))
}

# Records, at the start of each pass of the main loop, the numbers that it carries between passes.
traced <- function(name) {
  f <- reference(name)
  at <- if (head_of(body(f)) == "{") Position(function(e) head_of(e) %in% c("for", "while", "repeat"), body(f))
  if (is.null(at) || is.na(at)) return(f)
  loop <- body(f)[[at]]
  assigned <- unique(vapply(assignments_in(loop), function(call) as.character(call[[2]]), ""))
  watch <- function() {
    frame <- parent.frame()
    pass <- state$passes <- state$passes + 1L
    if (pass == 1) {
      is_number <- function(v) tryCatch(is.numeric(frame[[v]]) && length(frame[[v]]) == 1, error = function(e) FALSE)
      state$carried <- Filter(is_number, assigned)
    }
    if (pass <= MOST_PASSES) state$path[[pass]] <- mget(state$carried, frame)
  }
  loop[[length(loop)]] <- call("{", as.call(list(watch)), loop[[length(loop)]])
  body(f)[[at]] <- loop
  f
}

recorded_path <- function() {
  if (!state$passes || state$passes > MOST_PASSES) return(NULL)
  numbers <- unlist(state$path, use.names = FALSE)
  if (!is.numeric(numbers) || length(numbers) != state$passes * length(state$carried)) return(NULL)
  encode(as.data.frame(matrix(as.double(numbers), state$passes, byrow = TRUE, dimnames = list(NULL, state$carried))))
}

ARITHMETIC <- c(
  "+", "-", "*", "/", "^", "%*%", "sum", "mean", "prod", "cumsum", "cumprod", "sd", "var", "cor",
  "cov", "sqrt", "exp", "log", "log1p", "log2", "log10", "weighted.mean", "quantile", "median",
  "diff", "rowSums", "colSums", "rowMeans", "colMeans", "rowsum", "seq", "scale", "prop.table",
  "proportions", "solve"
)

is_short <- function(x) {
  significand <- x / 2^floor(log2(abs(x))) * 2^30
  !is.finite(significand) | significand == floor(significand)
}

# Rounds each inexact operation another way, as a translation might. An operation is exact when it
# hands back an operand (x * 1, the mean of one number) or when all its numbers have few bits.
# One step straight from the inputs (dias / 30) is rounded alike by everyone.
jittered <- function(name) {
  turn <- 1
  made <- numeric()
  jitter <- function(f, operation) function(...) {
    result <- f(...)
    if (!is.double(result) || is.object(result)) return(result)
    operands <- Filter(is.numeric, list(...))
    long <- unlist(lapply(operands, function(x) x[!is_short(x)]))
    first_step <- !any(unlist(operands) %in% made)
    made <<- c(utils::tail(made, 2000), result)
    if (first_step && (operation %in% c("+", "-", "*", "/") || (operation == "mean" && !length(long)))) return(result)
    inexact <- !is_short(result) | length(long) > 0
    for (x in operands) if (length(x) %in% c(1, length(result))) inexact <- inexact & c(abs(result)) != c(abs(x))
    turn <<- (turn * 75 + 74) %% 65537
    noise <- ((turn * seq_along(result)) %% 65537 %% 5 - 2) * 2^-52 * ifelse(result == 0, max(abs(c(0, long))), abs(result))
    at <- which(inexact & is.finite(result))
    result[at] <- result[at] + noise[at]
    result
  }
  f <- shadowed(name, Map(jitter, mget(ARITHMETIC, globalenv(), mode = "function", inherits = TRUE), ARITHMETIC))
  function(...) {
    made <<- numeric()
    f(...)
  }
}

# The first numbers that each comparison sees, from which exact ties can be made.
job_comparisons <- function(name, args, seconds) {
  seen <- list()
  watch <- function(f) function(a, b) {
    if (length(seen) < 8 && is.numeric(unclass(a)) && is.numeric(unclass(b)) && length(a) && length(b)) {
      seen[[length(seen) + 1]] <<- encode(as.double(c(unclass(a)[1], unclass(b)[1])))
    }
    f(a, b)
  }
  outcome(shadowed(name, lapply(mget(c("<", "<=", ">", ">="), baseenv()), watch)), args, seconds)
  seen
}
