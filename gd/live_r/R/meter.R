# Counts the work of a call, so that budgets and limits are the same on any machine.
# A unit is about a microsecond. What a call weighs depends on the function that it names, and for an exact test on its counts.

LOOPS <- c("for", "while", "repeat")
DATING <- "^([ymd]{3}(_h.*)?|parse_date_time|time_length)$"
HEAVY <- "^(lm|glm|nls|aov|anova|optim|optimi[sz]e|uniroot|integrate|aggregate|merge|reshape|xtabs|hist|by|tibble|.*[.]test|read.*)$"
MIDDLING <- "^(format.*|year|month|[wy]?day|as[.](Date|POSIX..|factor)|strptime|difftime|weekdays|months|table|factor|cut|sort|order|rank|data[.]frame|.apply|split|quantile|median|mad|seq|g?sub|grepl?|g?regexp?[rc]|trimws|strsplit|match[.]arg)$"
ENUMERATING <- c("binom.test", "poisson.test")  # these go through every outcome
PACKAGE_WEIGHTS <- c(base = 2, stats = 10, utils = 10, stringr = 30, stringi = 10, magrittr = 2, lubridate = 300)

weight_of <- function(call) {
  name <- head_of(call)
  if (name %in% names(WATCHERS)) return(3)
  qualified <- is.call(call[[1]]) && nzchar(name)
  f <- if (qualified) tryCatch(eval(call[[1]]), error = function(e) NULL) else if (nzchar(name)) get0(name, state$env, mode = "function")
  if (typeof(f) != "closure" || identical(environment(f), state$env)) return(0.25)
  if (grepl(DATING, name)) return(1200)
  if (grepl(HEAVY, name)) return(700)
  if (grepl(MIDDLING, name)) return(40)
  package <- environmentName(topenv(environment(f)))
  if (package %in% names(PACKAGE_WEIGHTS)) return(PACKAGE_WEIGHTS[[package]])
  takes_a_table <- isTRUE(names(formals(f))[1] %in% c(".data", "data", ".tbl")) || grepl("_join$|^(add_)?count$", name)
  if (takes_a_table) 1800 else 150
}

# The weight of running an expression once, without the bodies of its loops and functions.
weight_in <- function(expr) {
  if (!is.call(expr) || head_of(expr) == "function") return(0)
  parts <- as.list(expr)[-1]
  if (head_of(expr) %in% LOOPS) parts <- parts[-length(parts)]
  weight_of(expr) + sum(vapply(parts, weight_in, 0))
}

# The expression with `change` applied to each of its calls, the innermost first.
rewritten <- function(expr, change, keep = NULL) {
  if (!is.call(expr) || head_of(expr) %in% keep) return(expr)
  original <- expr
  for (i in seq_along(expr)[-1]) if (is.call(expr[[i]])) expr[[i]] <- rewritten(expr[[i]], change, keep)
  change(expr, original)
}

with_body <- function(f, new) `body<-`(f, environment(f), new)

metered <- function(f) {
  ticking <- function(block, test = NULL) call("{", call(".gd_tick", 1 + weight_in(block) + weight_in(test)), block)
  with_body(f, ticking(rewritten(body(f), function(expr, original) {
    at <- if (head_of(expr) %in% LOOPS) length(expr) else if (head_of(expr) == "function") 3
    if (!is.null(at)) expr[[at]] <- ticking(expr[[at]], if (head_of(expr) == "while") expr[[2]])
    for (i in if (head_of(expr) %in% ENUMERATING) seq_along(expr)[-1]) expr[[i]] <- call(".gd_count", expr[[i]])
    expr
  })))
}

# Not an error, so that the lesson's own tryCatch cannot swallow it.
SPENT <- structure(list(message = "the work allowed is spent"), class = c("spent", "condition"))

tick <- function(weight) if ((state$work <- state$work + weight) > state$fuel) stop(SPENT)

counted <- function(x) {
  if (is.numeric(x)) tick(sum(abs(x[is.finite(x)])) / 10)
  x
}
