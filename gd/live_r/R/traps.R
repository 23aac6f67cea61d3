# R's functions as the obvious Python translation behaves. A trap's first word names its hint.

each <- function(names, change) lapply(mget(names, globalenv(), mode = "function", inherits = TRUE), change)

SUMMARIES <- c("sum", "mean", "median", "min", "max", "sd", "var", "prod", "range", "weighted.mean")
POSITIONS <- c("which", "which.min", "which.max", "match", "order")

with_na_rm <- function(remove) function(f) function(..., na.rm) f(..., na.rm = remove)

population_variance <- function(x, ..., na.rm = FALSE) {
  n <- if (na.rm) sum(!is.na(x)) else length(x)
  if (n == 1 && !anyNA(x)) 0 else stats::var(x, ..., na.rm = na.rm) * (n - 1) / n
}

without_end <- function(f) function(...) {
  steps <- f(...)
  ends <- Filter(function(x) is.numeric(unclass(x)), list(...))
  if (length(ends) > 1 && isTRUE(all.equal(steps[length(steps)], ends[[2]]))) steps[-length(steps)] else steps
}

by_code_point <- function(f) function(...) {
  icuSetCollate(locale = "ASCII")
  on.exit(dictionary_order())
  f(...)
}

TRAPS <- list(
  "divisor" = list(var = population_variance, sd = function(...) sqrt(population_variance(...))),
  "skips-na" = each(SUMMARIES, with_na_rm(TRUE)),
  "keeps-na" = each(SUMMARIES, with_na_rm(FALSE)),
  "sequence-end" = each(c("seq", ":"), without_end),
  "index-base" = each(POSITIONS, function(f) function(...) f(...) - 1L),
  "rounding as numpy" = list(round = function(x, digits = 0) round(x * 10^digits) / 10^digits),
  "rounding as Python" = list(round = function(x, digits = 0) `[<-`(x, TRUE, as.numeric(sprintf("%.*f", digits, x)))),
  "rounding half up" = list(round = function(x, digits = 0) floor(x * 10^digits + 0.5) / 10^digits),
  "dropped-group" = list(
    rowsum = function(x, group, ...) rowsum(as.matrix(x)[!is.na(group), , drop = FALSE], group[!is.na(group)], ...),
    table = function(..., useNA, exclude) table(...),
    factor = function(..., exclude) factor(...),
    addNA = function(x, ...) as.factor(x),
    unique = function(x, ...) if (is.atomic(x)) unique(x[!is.na(x)], ...) else unique(x, ...)
  ),
  "level-order" = each(
    c("sort", "order", "factor", "as.factor", "table", "tapply", "split", "aggregate", "rowsum"), by_code_point
  )
)

# Whether the trap would change anything about this call.
can_bite <- function(trap, call) {
  switch(trap,
    "skips-na" = !isTRUE(as.list(call)$na.rm),
    "keeps-na" = "na.rm" %in% names(call),
    "dropped-group" = !head_of(call) %in% c("table", "factor") || any(c("useNA", "exclude") %in% names(call)),
    TRUE
  )
}
