# Runs a suite's script on a case.

# Notes a number so near a tie that the order of the arithmetic decides how it is rounded.
wary_round <- function(world) function(x, digits = 0, ...) {
  if (is.double(x) && !is.object(x)) {
    exact <- digits == 0 & x %% 1 == 0.5  # everyone has such a tie, and must break it as R does
    apart <- round(x * (1 + 2^-46), digits) != round(x * (1 - 2^-46), digits)
    if (any(apart & !exact, na.rm = TRUE)) note(world, ".tie")
  }
  round(x, digits, ...)
}

# glm, stopping at another point than the lesson's: an answer is no more exact than the gap.
glm_stopping_at <- function(epsilon) function(...) {
  call <- match.call(stats::glm, sys.call())
  call[[1]] <- stats::glm
  call$control <- list(epsilon = epsilon, maxit = 200)
  eval(call, parent.frame())
}

job_load_script <- function(script) {
  state$script <- statements_in(strsplit(script, "\n")[[1]])
  length(state$script)
}

# `given` has the paths of files, and the tables. `typed` has values in place of those that the
# statements at `typed_at` assign; the values of `taken` after the statements at `taken_at` are sent back.
# With `only`, just those statements run.
job_replay <- function(given, typed, typed_at, taken_at, taken, results, only, shift, epsilon, seconds) {
  world <- surroundings(as.list(given), shift)
  world$shims$round <- wary_round(world)
  if (epsilon) world$shims$glm <- glm_stopping_at(epsilon)
  path <- search()
  on.exit(for (name in grep("^package:", setdiff(search(), path), invert = TRUE, value = TRUE)) detach(name, character.only = TRUE))
  start_stream(shift)
  values <- list()
  steps <- lapply(unlist(only) %||% seq_along(state$script), function(i) {
    statement <- state$script[[i]]
    if (!is.na(at <- match(i, unlist(typed_at)))) statement$expr[[3]] <- call("quote", typed[[at]])
    done <- step(world, statement, seconds)
    if (!is.null(done$error)) world$lost <- union(world$lost, may_assign(statement$expr))
    for (at in which(unlist(taken_at) == i)) values[[at]] <<- encode(world$env[[taken[[at]]]])
    done
  })
  list(steps = steps, taken = values, results = lapply(results, function(name) encode(world$env[[name]])))
}
