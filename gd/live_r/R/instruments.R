# Variants of a function that show its loop's path, or how much rounding and stopping rules matter.

MOST_PASSES <- 2000

# Records, at the start of each pass of the main loop, the numbers that it carries between passes.
traced <- function(f) {
  at <- if (head_of(body(f)) == "{") Position(function(e) head_of(e) %in% LOOPS, body(f))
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
# hands back an operand (x * 1, x + 0, but not 1 + 1e-20) or when all its numbers have few bits.
# One step straight from the inputs (dias / 30) is rounded alike by everyone.
# Each odd `pattern` errs just the other way from the even one before it, so that a pair finds a tie.
jittering <- function(pattern, env = globalenv()) {
  turn <- 1 + pattern %/% 2
  made <- numeric()
  jitter <- function(f, operation) function(...) {
    result <- f(...)
    if (!is.double(result) || is.object(result)) return(result)
    state$work <- sum(state$work, 40)
    operands <- Filter(is.numeric, list(...))
    long <- unlist(lapply(operands, function(x) x[!is_short(x)]))
    first_step <- !any(unlist(operands) %in% made)
    made <<- c(if (length(made) < 500) made, result)
    if (first_step && (operation %in% c("+", "-", "*", "/") || (operation == "mean" && !length(long)))) return(result)
    inexact <- !is_short(result) | length(long) > 0
    for (x in operands[lengths(operands) %in% c(1, length(result))]) {
      inexact <- inexact & if (operation %in% c("+", "-")) c(x != 0) else c(abs(result)) != c(abs(x))
    }
    turn <<- (turn * 75 + 74) %% 65537
    noise <- c(-2, -1, 1, 2)[(turn * seq_along(result)) %% 65537 %% 4 + 1] * (-1)^pattern * 2^-52 * ifelse(result == 0, max(abs(c(0, long))), abs(result))
    at <- which(inexact & is.finite(result))
    result[at] <- result[at] + noise[at]
    result
  }
  names <- setdiff(ARITHMETIC, names(closures(env)))
  restart <- function() {
    made <<- numeric()
    turn <<- 1 + pattern %/% 2
  }
  structure(Map(jitter, mget(names, env, mode = "function", inherits = TRUE), names), restart = restart)
}

jittered <- function(name, pattern) {
  shadows <- jittering(pattern, state$env)
  structure(variant_of(name, shadows), restart = attr(shadows, "restart"))
}

# Stands in for one of the models of stats, with another `control` or a step after it.
fitting <- function(name, control = NULL, then = identity) function(...) {
  call <- match.call(getExportedValue("stats", name), sys.call(), envir = parent.frame())
  call[[1]] <- call(":::", quote(stats), as.name(name))  # a variant's `::` leads back here
  if (length(control)) call$control <- control
  then(eval(call, parent.frame()))
}

# One of R's functions, with another root finder inside it.
solving <- function(f, uniroot) `environment<-`(f, list2env(list(uniroot = uniroot), parent = environment(f)))

# Solves again more finely, and then misses by as much as R's own stopping rule allows.
settled <- function(name) {
  side <- 1
  miss <- function(x, by) x + (side <<- -side) * by
  root_finder <- function(solve, part) function(f, ..., tol = .Machine$double.eps^0.25) {
    found <- solve(f, ..., tol = 1e-13)
    at <- intersect(part, names(found))
    found[[at]] <- miss(found[[at]], tol)
    found
  }
  optimise <- root_finder(stats::optimize, c("minimum", "maximum"))
  uniroot <- root_finder(stats::uniroot, "root")
  variant_of(name, list(
    fisher.test = solving(stats::fisher.test, uniroot),
    power.t.test = solving(stats::power.t.test, uniroot), power.prop.test = solving(stats::power.prop.test, uniroot),
    glm = fitting("glm", list(epsilon = 1e-14, maxit = 200)),
    nls = fitting("nls", list(tol = 1e-8, maxiter = 500, warnOnly = TRUE)),
    uniroot = uniroot, optimize = optimise, optimise = optimise,
    optim = function(..., control = list()) {
      found <- stats::optim(..., control = utils::modifyList(control, list(reltol = 1e-15, factr = 10, maxit = 5000)))
      found$par <- miss(found$par, abs(found$par) * .Machine$double.eps^0.25)  # the root of its `reltol`
      found
    }
  ))
}
