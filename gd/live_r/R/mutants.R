# Small changes to a function: the suite's own mistakes, translation traps, and syntax-tree edits.

SWAPS <- list(
  "+" = "-", "-" = "+", "*" = "/", "/" = c("*", "%/%"), "^" = "*", "%/%" = "/", "%%" = "%/%",
  "<" = c("<=", ">"), "<=" = c("<", ">"), ">" = c(">=", "<"), ">=" = c(">", "<"), "==" = "!=", "!=" = "==",
  "&" = "|", "|" = "&", "&&" = "||", "||" = "&&", sum = "mean", mean = c("sum", "median"),
  median = "mean", min = "max", max = "min", pmin = "pmax", pmax = "pmin", floor = "ceiling",
  ceiling = "floor", any = "all", all = "any", which.min = "which.max", which.max = "which.min",
  sd = "var", var = "sd", head = "tail", tail = "head", gsub = "sub", sub = "gsub", log = "log10"
)
DROPPED <- c("-", "!", "abs", "sqrt", "exp", "log", "log1p", "round", "signif", "floor", "ceiling", "trunc",
             "sort", "rev", "unique", "cumsum", "na.omit", "tolower", "toupper", "trimws", "t", "pmin", "pmax")
SILENT <- c("stop", "stopifnot", "warning", "message", "cat", "print")  # no part of the result

LONG_CODE <- 70  # past this, an edit is described without the code around it

code <- function(expr) gsub("\\s+", " ", paste(deparse(expr, width.cutoff = 500), collapse = " "))

other_constants <- function(x) {
  if (length(x) != 1 || !(is.logical(x) || is.numeric(x)) || !is.finite(x)) return(list())
  if (is.logical(x)) list(!x) else if (x %% 1 == 0) list(x + 1L, x - 1L) else list(x * 10, x / 10)
}

# Each edit has a path into the body, the new code, a kind shared by like edits, and its wording.
edits_in <- function(expr, path = integer()) {
  head <- head_of(expr)
  if (!is.call(expr) || head %in% SILENT) return(list())
  edit <- function(kind, new) {
    change <- c(code(expr), code(new))
    list(path = path, new = new, kind = kind, change = if (max(nchar(change)) > LONG_CODE) kind else change)
  }
  with_part <- function(i, part) `[[<-`(expr, i, part)
  swaps <- if (nzchar(head) && (length(expr) > 2 || head != "-")) SWAPS[[head]]
  own <- lapply(swaps, function(other) edit(c(head, other), with_part(1, as.name(other))))
  if (head %in% DROPPED && length(expr) > 1 && (head != "-" || length(expr) == 2)) {
    own <- c(own, list(edit(c(paste0(head, "(...)"), "..."), expr[[2]])))
  }
  for (i in seq_along(expr)[-1]) {
    is_template <- head == "vapply" && i == 4
    if (identical(expr[[i]], quote(expr = )) || is_template) next
    for (other in other_constants(expr[[i]])) {
      constant <- edit(c(code(expr[[i]]), code(other)), with_part(i, other))
      own <- c(own, list(`[<-`(constant, c("path", "new"), list(c(path, i), other))))
    }
    own <- c(own, edits_in(expr[[i]], c(path, i)))
  }
  own
}

apply_edits <- function(f, edits) {
  whole <- call("{", body(f))
  for (edit in edits[order(-lengths(lapply(edits, `[[`, "path")))]) {  # the innermost first
    old <- whole[[c(2, edit$path)]]
    whole[[c(2, edit$path)]] <- if (!is.call(old)) edit$new else if (edit$kind[2] == "...") old[[2]] else `[[<-`(old, 1, edit$new[[1]])
  }
  `body<-`(f, environment(f), whole[[2]])
}

mutant <- function(f, change, hint = NULL, name = paste(change, collapse = " -> ")) {
  list(f = f, name = name, hint = hint, change = json_strings(change))
}

tree_mutants <- function(f) {
  edits <- edits_in(body(f))
  kinds <- vapply(edits, function(edit) paste(edit$kind, collapse = " "), "")
  groups <- Filter(function(group) length(group) > 1, split(edits, factor(kinds, unique(kinds))))
  c(
    lapply(edits, function(edit) mutant(apply_edits(f, list(edit)), edit$change)),
    lapply(unname(groups), function(group) {
      kind <- group[[1]]$kind
      mutant(apply_edits(f, group), kind, name = paste("every", kind[1], "->", kind[2]))
    })
  )
}

default_mutants <- function(f) {
  made <- list()
  for (parameter in names(formals(f))) {
    if (identical(formals(f)[[parameter]], quote(expr = ))) next
    default <- formals(f)[[parameter]]
    stated <- function(value) paste(parameter, "=", code(value))
    for (other in other_constants(default)) {
      changed <- f
      formals(changed)[[parameter]] <- other
      made <- c(made, list(mutant(changed, c(stated(default), stated(other)))))
    }
    if (length(other_constants(default)) || is.character(default)) {
      fixed <- `body<-`(f, environment(f), call("{", call("<-", as.name(parameter), default), body(f)))
      made <- c(made, list(mutant(fixed, c(parameter, code(default)))))
    }
  }
  made
}

# The function called, and those handed to it, as in tapply(x, g, mean).
names_called <- function(call) c(head_of(call), as.character(Filter(is.name, as.list(call)[-1])))

trap_mutants <- function(name) {
  calls <- reachable_calls(name)
  made <- lapply(seq_along(TRAPS), function(i) {
    trap <- names(TRAPS)[i]
    used <- unlist(lapply(Filter(function(call) can_bite(trap, call), calls), names_called))
    shadows <- TRAPS[[i]][intersect(names(TRAPS[[i]]), used)]
    sets <- c(if (length(shadows)) list(shadows), if (length(shadows) > 1) split(shadows, seq_along(shadows)))
    lapply(unname(sets), function(set) {
      where <- paste(names(set), collapse = ", ")
      mutant(shadowed(name, set), c(where, ""), sub(" .*", "", trap), paste(trap, "in", where))
    })
  })
  unlist(made, recursive = FALSE)
}

# `sources` holds the whole R source once for each of the suite's mistakes, with that mistake in it.
job_mutants <- function(name, sources) {
  f <- reference(name)
  written <- lapply(names(sources), function(mistake) {
    changed <- evaluate(sources[[mistake]], new.env(parent = parent.env(state$env)))[[name]]
    if (!identical(deparse(changed), deparse(f))) mutant(changed, c("", ""), mistake, mistake)
  })
  all <- c(Filter(length, written), trap_mutants(name), default_mutants(f), tree_mutants(f))
  ids <- make.unique(vapply(all, `[[`, "", "name"), sep = " #")
  lapply(seq_along(all), function(i) {
    state$variants[[paste(name, ids[i])]] <- all[[i]]$f
    list(name = ids[i], hint = all[[i]]$hint, change = all[[i]]$change)
  })
}
