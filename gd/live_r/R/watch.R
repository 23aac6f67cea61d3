# Watches what a call reaches: how each test comes out, and how near each number is to an edge.
# gd/recording/watching.py reads the marks: 1000 * site + 10 * break + one of these.

MARK <- list(false = 1L, true = 2L, missing = 3L, equal = 4L, just_below = 5L, just_above = 6L, inexact_half = 7L,
             accident = 8L, full_tie = 9L)
MOST_HITS <- 30  # of one site in one call, so that a long loop stays quick

COMPARISONS <- c("<", "<=", ">", ">=", "==", "!=")
PREDICATES <- "^(is[.](na|nan|null|finite|infinite)|%in%|&&?|[|][|]?|any|all|anyNA|nzchar|duplicated|grepl|str_(detect|starts|ends)|(start|end)sWith|between)$"
RANKING <- c("order", "rank", "min_rank", "dense_rank", "desc", "which.max", "which.min")
RANKING_ROWS <- c("slice_max", "slice_min")  # by their second argument
FIRST_KEY <- c(order = 2, arrange = 3)  # its place in the call
BOUNDS <- c(pmin = ">", pmax = "<", min = ">", max = "<")  # with the test by which the second value is taken
MODELS <- c("lm", "glm", "aov")
SPLITTING <- c("strsplit", "str_split", "str_split_1")
MEANT <- c("stop", "stopifnot", "abort", "cli_abort", "warning", "warn", "assert_that")

MOST_GAPS <- 2000  # of one site

start_watching <- function() {
  list2env(list(marks = integer(), late = logical(), sides = numeric(), undefined = FALSE, condition = NULL, hits = integer(length(state$sites))), state)
}

# For a script, whose `state$gaps` are kept: by how much each number lies above an edge.
note_gaps <- function(site, edge, a, b) {
  if (is.null(state$gaps)) return()
  if (inherits(a, "Date") && is.character(b)) b <- as.Date(b, optional = TRUE)
  key <- paste(site, edge)
  if (are_numbers(a) && are_numbers(b) && length(state$gaps[[key]]) < MOST_GAPS) {
    state$gaps[[key]] <- c(state$gaps[[key]], suppressWarnings(as.double(a) - as.double(b)))
  }
}

# While gaps are measured again, each test comes out as it did at first, so that the same rows go on.
as_at_first <- function(site, result) {
  if (is.null(state$gaps)) return(result)
  key <- paste(site, state$hits[site])
  first <- state$first[[key]] <- state$first[[key]] %||% result
  if (length(first) == length(result)) first else result
}

is_fresh <- function(site) (state$hits[site] <- state$hits[site] + 1L) <= MOST_HITS
mark <- function(site, marks) state$marks <- c(state$marks, 1000L * site + if (length(marks) > 9) unique(marks) else marks)
mark_once <- function(site, what) if (!(1000L * site + what) %in% state$marks) mark(site, what)  # past MOST_HITS too
are_numbers <- function(x) length(x) > 0 && is.numeric(unclass(x)) && !is.factor(x)

is_deficient <- function(model) {
  if (inherits(model, "prcomp")) return(sum(model$sdev > 1e-7 * model$sdev[1]) < nrow(model$rotation))
  inherits(model, "lm") && model$rank < NROW(model$coefficients)
}

# Its residuals are then rounding noise, and so is all that is made of them.
fits_exactly <- function(model) inherits(model, "lm") && isTRUE(all(abs(model$residuals) <= 1e-10 * max(abs(model$fitted.values))))

# A sound glm takes about five steps. Near separation, or on counts that it misses by far, other solvers stray.
struggles <- function(model) {
  if (!inherits(model, "glm")) return(FALSE)
  dispersion <- sum(model$weights * model$residuals^2) / max(model$df.residual, 1)
  model$iter > 10 || (model$family$family != "gaussian" && isTRUE(dispersion > 100))
}

# How many times the normal equations of a model magnify rounding, whatever the units of its columns.
condition_of <- function(model) {
  triangle <- qr.R(model$qr)
  kappa(sweep(triangle, 2, sqrt(colSums(triangle^2)), "/"), exact = TRUE)^2
}

is_inexact_half <- function(half, digits) {
  as_python <- as.double(sprintf("%.*f", as.integer(max(digits, 0)), half))
  !is_short(half) | (digits > 0 & round(half, digits) != as_python)
}

mark_truth <- function(site, result) {
  if (is.logical(result)) mark(site, match(result, c(FALSE, TRUE, NA)))
  result
}

# All that is noted past MOST_HITS: a loop's last test matters as much as its first.
mark_late <- function(site, result) {
  if (is.logical(result) && length(result) == 1 && !is.na(result)) state$late[2L * site + result] <- TRUE
  result
}

marks_made <- function() {
  late <- which(state$late)
  unique(c(state$marks, 1000L * (late %/% 2L) + late %% 2L + 1L))
}

# Also keeps the nearest unequal pair of the first hit, from which a tie can be made.
mark_gaps <- function(site, a, b, offset = 0L) {
  a <- as.double(a)
  b <- as.double(b)
  if (length(a) != length(b) && length(a) > 1 && length(b) > 1) return()
  gap <- a - b
  near <- which(is.finite(gap) & abs(gap) <= pmax.int(a %% 1 == 0 & b %% 1 == 0, 0.001 * abs(b)))
  mark(site, (offset + c(MARK$just_below, MARK$equal, MARK$just_above)[sign(gap) + 2])[near])
  if (state$hits[site] == 1 && length(at <- which.min(replace(abs(gap), gap == 0 | is.infinite(gap), NA)))) {
    state$sides <- c(state$sides, site, a[min(at, length(a))], b[min(at, length(b))])
  }
}

# Each takes a site and a value, and hands the value on.
WATCHERS <- list(
  .gd_test = function(site, result) if (is_fresh(site)) mark_truth(site, result) else mark_late(site, result),
  .gd_compare = function(site, operator, a, b) {
    note_gaps(site, 0, a, b)
    if (length(a) != length(b) && min(length(a), length(b)) > 1) mark_once(site, MARK$accident)  # recycled
    fresh <- is_fresh(site)
    result <- as_at_first(site, operator(a, b))
    if (!fresh) return(mark_late(site, result))
    if (is.numeric(a) && is.numeric(b) && length(result) == 1 && state$hits[site] > 1) {
      if (!is.na(result) && a == b) mark(site, MARK$equal)  # enough, on a loop's later passes
    } else if (are_numbers(a) && are_numbers(b)) {
      mark_gaps(site, a, b)
    }
    if (is.character(a) && is.character(b) && any(a %in% b)) mark(site, MARK$equal)
    mark_truth(site, result)
  },
  .gd_bound = function(site, passes, x, bound) {  # as in pmin(x, bound)
    pairs_up <- length(x) == length(bound) || min(length(x), length(bound)) == 1
    if (are_numbers(x) && are_numbers(bound) && pairs_up) WATCHERS$.gd_compare(site, passes, x, bound)
    x
  },
  .gd_cut = function(site, x, breaks) {
    if (!is.null(state$gaps) && length(breaks) %in% 2:99) for (at in seq_along(breaks)) note_gaps(site, at, x, breaks[at])
    if (is_fresh(site) && are_numbers(x) && are_numbers(breaks) && length(breaks) %in% 2:99) {
      nearest <- vapply(as.double(x), function(one) c(which.min(abs(one - as.double(breaks))), 1L)[1], 0L)
      mark_gaps(site, x, breaks[nearest], 10L * nearest)
    }
    x
  },
  .gd_rank = function(site, x) {  # the "break" of a tie is the bottom, the middle or the top
    if (is_fresh(site) && are_numbers(x) && length(sorted <- sort.int(as.double(x), method = "quick")) > 2) {
      low <- sorted[-length(sorted)]
      high <- sorted[-1]
      if (low[1] < max(high)) mark_gaps(site, low, high, 10L * (1L + (low > low[1]) + (high == max(high))))
    }
    x
  },
  .gd_keys = function(site, last, ...) {  # of a sort
    keys <- lapply(list(last, ...), as.character)
    if (anyDuplicated(do.call(paste, keys))) mark_once(site, MARK$full_tie)
    last
  },
  .gd_floor = function(site, x) {
    if (is_fresh(site) && is.numeric(x) && length(x)) mark_gaps(site, x, round(x))
    x
  },
  .gd_round = function(site, x, digits = 0) {
    if (is.numeric(x) && length(x) && is.numeric(digits) && length(digits) == 1) {
      half <- (floor(x * 10^digits) + 0.5) / 10^digits
      on_it <- x[which(abs(x - half) <= 1e-14 * abs(x))]
      if (length(on_it) && any(is_inexact_half(on_it, digits))) mark_once(site, MARK$inexact_half)
      if (is_fresh(site)) mark_gaps(site, x, half)
    }
    x
  },
  .gd_range = function(site, range) {
    if (is.numeric(range) && length(range) > 1 && range[2] < range[1]) mark_once(site, MARK$accident)
    range
  },
  .gd_paste = function(site, x) {  # paste0(character(), ".") is "."
    if (!length(x) && !is.null(x)) mark_once(site, MARK$accident)
    x
  },
  .gd_split = function(site, pieces) {  # between two separators, R finds an empty text
    if (any(unlist(pieces) == "", na.rm = TRUE)) mark_once(site, MARK$accident)
    pieces
  },
  .gd_levels = function(site, x, levels) {  # a value that is none of a factor's levels becomes NA
    if (is.numeric(x) && !all(x %in% c(levels, NA))) mark_once(site, MARK$accident)
    x
  },
  .gd_model = function(site, model) {
    for (way in which(c(is_deficient(model), fits_exactly(model), struggles(model)))) mark_once(site, 10L * way + MARK$accident)
    if (inherits(model, "lm") && length(model$qr) && !is_deficient(model)) state$condition <- max(state$condition, condition_of(model))
    model
  },
  .gd_spread = function(site, sd) {  # a normal curve of no width
    if (is.numeric(sd) && any(sd == 0, na.rm = TRUE)) mark_once(site, MARK$accident)
    sd
  },
  .gd_largest = function(site, x) {  # where all are ruled out, as by a zero, the first comes top
    if (is.numeric(x) && length(x) > 1 && isTRUE(x[1] %in% c(0, -1, -Inf) && all(x == x[1]))) mark_once(site, MARK$accident)
    x
  },
  .gd_gap = function(site, na) {  # the source writes NA on this call
    mark_once(site, MARK$missing)
    na
  },
  .gd_meant = function(expr) {
    state$meant <- TRUE
    on.exit(state$meant <- FALSE)
    expr
  }
)

# Stand-ins that note where R goes on with no number, and plain Python would stop.
SUMMARIES_OF_MANY <- c("mean", "median", "quantile", "IQR", "mad", "sd", "var", "cor", "cov", "weighted.mean")
noting_undefined <- function(name) {
  used <- setdiff(unlist(lapply(reachable(name), function(f) all.names(whole_of(f)))), names(state$env))
  noting <- function(f) function(...) {
    result <- f(...)
    if (anyNA(result)) state$undefined <- TRUE
    result
  }
  dividing <- function(f) function(e1, e2) {
    if (is.numeric(e2) && any(e2 == 0, na.rm = TRUE)) state$undefined <- TRUE
    f(e1, e2)
  }
  c(each(intersect(SUMMARIES_OF_MANY, used), noting), each(intersect(c("/", "%/%", "%%"), used), dividing))
}

with_watchers <- function(f) with_body(f, watched_code(body(f)))

# Code with watchers at its sites, which are added to `state$sites`.
watched_code <- function(expr, statement = NULL) {
  site <- function(kind, original) {
    state$sites <- c(state$sites, list(list(kind = kind, code = code(original), statement = statement)))
    length(state$sites)
  }
  rewritten(without_pipes(expr), keep = "join_by", function(expr, original) {
    head <- head_of(expr)
    watch_first <- function(watcher, kind, ...) `[[<-`(expr, 2, as.call(c(as.name(watcher), site(kind, original), expr[[2]], ...)))
    takes_data <- length(expr) > 1 && !isTRUE(nzchar(names(expr)[2])) && !is.numeric(expr[[2]])
    if (head %in% MEANT) return(call(".gd_meant", expr))
    for (i in if (is.null(statement)) seq_along(expr)[-1]) {
      if (is.atomic(expr[[i]]) && anyNA(expr[[i]])) expr[[i]] <- call(".gd_gap", site("gap", original), expr[[i]])
    }
    if (head == "if" && !startsWith(head_of(expr[[2]]), ".gd_")) {
      return(`[[<-`(expr, 2, call(".gd_test", site("test", original[[2]]), expr[[2]])))
    }
    if (head == "%>%" && startsWith(head_of(expr[[3]]), ".gd_")) return(`[[<-`(expr, 3, original[[3]]))
    if (head %in% COMPARISONS) {
      return(call(".gd_compare", site(if (head %in% c("==", "!=")) "test" else "order", original), expr[[1]], expr[[2]], expr[[3]]))
    }
    if (head == "between" && length(expr) == 4) {
      expr[[2]] <- call(".gd_cut", site("edge", original), expr[[2]], call("c", original[[3]], original[[4]]))
    }
    if (grepl(PREDICATES, head)) return(call(".gd_test", site(if (grepl("^[&|]", head)) "join" else "test", original), expr))
    if (head == ":" && (is.numeric(expr[[2]]) || is.call(expr[[2]]) || is.call(expr[[3]])) && !is.numeric(expr[[3]])) {
      return(call(".gd_range", site("accident", original), expr))  # but never columns, as in a:c
    }
    if (head %in% SPLITTING) return(call(".gd_split", site("split", original), expr))
    if (head %in% c(MODELS, "prcomp")) return(call(".gd_model", site("accident", original), expr))
    spread <- if (grepl("^[dpq]l?norm$", head)) c(grep("^sd", names(expr)), if (is.null(names(expr)) && length(expr) > 3) 4)
    for (i in spread) expr[[i]] <- call(".gd_spread", site("accident", original), expr[[i]])
    pasted <- if (head %in% c("paste", "paste0")) setdiff(seq_along(expr)[-1], which(nzchar(names(expr))))
    for (i in if (length(pasted) > 1) pasted) {
      if (is.call(expr[[i]]) || (is.name(expr[[i]]) && !grepl("^[.]+$", expr[[i]]))) expr[[i]] <- call(".gd_paste", site("accident", original), expr[[i]])
    }
    keys <- if (head %in% names(FIRST_KEY)) setdiff(seq_along(expr), c(seq_len(FIRST_KEY[[head]] - 1), which(nzchar(names(expr)))))
    if (length(keys) > 2 && !"..." %in% all.names(original)) {
      expr[[max(keys)]] <- as.call(c(quote(.gd_keys), site("accident", original), expr[[max(keys)]], as.list(original)[utils::head(keys, -1)]))
    }
    if (head %in% RANKING_ROWS && length(expr) > 2 && !isTRUE(nzchar(names(expr)[3])) && !"{" %in% all.names(original[[3]])) {
      return(`[[<-`(expr, 3, call(".gd_rank", site("rank", original[[3]]), expr[[3]])))
    }
    if (!takes_data) return(expr)
    if (head == "round") return(watch_first(".gd_round", "edge", unname(as.list(original)[-(1:2)])))
    if (head %in% c("floor", "ceiling", "trunc")) return(watch_first(".gd_floor", "edge"))
    if (head %in% names(BOUNDS) && length(expr) == 3 && is.null(names(expr))) {
      return(`[[<-`(expr, 2, call(".gd_bound", site("bound", original), as.name(BOUNDS[[head]]), expr[[2]], original[[3]])))
    }
    if (head == "factor" && "levels" %in% names(expr)) return(watch_first(".gd_levels", "accident", original[["levels"]]))
    if (head == "which.max" || (head == "order" && length(keys) == 1)) expr <- watch_first(".gd_largest", "accident")
    if (head %in% RANKING) return(watch_first(".gd_rank", "rank"))
    if (head %in% c("cut", "findInterval") && length(expr) > 2) return(watch_first(".gd_cut", "edge", original[[3]]))
    expr
  })
}

job_sites <- function(name) {
  state$variants[[paste(name, "watched")]] <- NULL
  variant(name, "watched")
  state$sites
}
