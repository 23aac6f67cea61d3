# Small changes to R code: the suite's own mistakes, translation traps, and syntax-tree edits.

SWAPS <- list(
  "+" = "-", "-" = "+", "*" = "/", "/" = c("*", "%/%"), "^" = "*", "%/%" = "/", "%%" = "%/%",
  "<" = c("<=", ">"), "<=" = c("<", ">"), ">" = c(">=", "<"), ">=" = c(">", "<"), "==" = "!=", "!=" = "==",
  "&" = "|", "|" = "&", "&&" = "||", "||" = "&&", sum = "mean", mean = c("sum", "median"),
  median = "mean", min = "max", max = "min", pmin = "pmax", pmax = "pmin", floor = c("ceiling", "round"),
  ceiling = c("floor", "round"), any = "all", all = "any", which.min = "which.max", which.max = "which.min",
  sd = "var", var = "sd", head = "tail", tail = "head", gsub = "sub", sub = "gsub", log = "log10",
  cumprod = "cumsum", cummax = "cummin", "next" = "break", "break" = "next",
  # dplyr and tidyr
  left_join = c("inner_join", "full_join"), inner_join = "left_join", right_join = "inner_join",
  full_join = "left_join", anti_join = "semi_join", semi_join = "anti_join", n_distinct = "length",
  min_rank = c("dense_rank", "row_number"), dense_rank = "min_rank", lag = "lead", lead = "lag",
  first = "last", last = "first", slice_max = "slice_min", slice_min = "slice_max",
  slice_head = "slice_tail", slice_tail = "slice_head",
  # stringr
  str_squish = "str_trim", str_trim = "str_squish", str_detect = "str_starts", str_starts = "str_detect",
  str_replace = "str_replace_all", str_replace_all = "str_replace", str_remove = "str_remove_all",
  str_remove_all = "str_remove", str_to_title = "str_to_sentence",
  # dates
  dmy = "mdy", year = "isoyear", week = "isoweek", isoweek = "week", floor_date = "ceiling_date",
  ceiling_date = "floor_date", "%m+%" = "+", "%m-%" = "-"
)
# Calls that can be left out, so that their first argument takes their place.
DROPPED <- c(
  "!", "abs", "sqrt", "exp", "log", "log1p", "round", "signif", "floor", "ceiling", "trunc", "sort", "rev",
  "unique", "cumsum", "na.omit", "tolower", "toupper", "trimws", "t", "pmin", "pmax", "subset", "head",
  "filter", "distinct", "arrange", "desc", "group_by", "drop_na", "complete", "fill", "replace_na", "coalesce", "na_if",
  "slice", "slice_max", "slice_min", "slice_head", "slice_tail", "str_squish", "str_trim", "str_pad",
  "str_to_lower", "str_to_upper", "str_to_title", "str_remove", "str_remove_all", "str_replace", "str_replace_all"
)
# Calls that can do without any one of their arguments, from this position on.
LISTS_FROM <- c(filter = 3, arrange = 3, group_by = 3, distinct = 3, drop_na = 3, order = 2, case_when = 2)
TAKE_PATTERNS <- "^(g?sub|grepl?|g?regex(pr|ec)?|strsplit|str_(detect|count|extract|match|remove|replace|split|starts|ends|subset).*)$"
LIKE_A_PATTERN <- "\\\\[bdsw.$]|\\[[^]]+\\][*+?{]|\\w[|]\\w|%[dwu]"  # wherever it is written, as in a variable
TEXT_EDITS <- c(
  "^\\^" = "", "(?<!\\\\)\\$$" = "", "\\\\b" = "", "\\\\[.]" = ".", "\\[([^]^\\\\])[^]]\\]" = "[\\1]",
  "(?<=[^(\\\\])[?+*]" = "", "%d(.)%m" = "%m\\1%d", "%w" = "%u", "%u" = "%w", "[^|()]+\\|" = "", "\\|[^|()]+(?=\\)|$)" = ""
)
SILENT <- c("stop", "stopifnot", "warning", "message", "cat", "print", "abort")  # no part of the result
MAPPING <- "^(.apply|map(_.*)?|Map)$"  # these are handed a function by its name
LISTED <- 4:30  # texts in a vector, such as the months, of which each is misspelt in turn
LONG_CODE <- 70  # past this, an edit is described without the code around it

other_constants <- function(x) {
  if (length(x) != 1 || !(is.logical(x) || is.numeric(x)) || !is.finite(x)) return(list())
  if (is.logical(x)) list(!x) else if (x %% 1 == 0) list(x + 1L, x - 1L) else list(x * 10, x / 10)
}

# A pattern without one of its alternatives, anchors, escapes or quantifiers; a date format, misread.
other_texts <- function(text, head) {
  if (!is.character(text) || is.na(text) || !(grepl(TAKE_PATTERNS, head) || grepl(LIKE_A_PATTERN, text, perl = TRUE))) return(list())
  at_each_place <- function(old, new) {
    found <- gregexpr(old, text, perl = TRUE)[[1]]
    rest <- found + attr(found, "match.length")
    pieces <- substring(text, found, rest - 1)
    paste0(substring(text, 1, found - 1), if (nzchar(new)) sub(old, new, pieces, perl = TRUE), substring(text, rest))[found > 0]
  }
  as.list(setdiff(unlist(Map(at_each_place, names(TEXT_EDITS), TEXT_EDITS), use.names = FALSE), c(text, "")))
}

# Whether a statement only stops or prints.
is_silent <- function(expr) {
  if (head_of(expr) == "if" && length(expr) == 3) return(is_silent(expr[[3]]))
  head_of(expr) %in% SILENT || (head_of(expr) == "{" && all(vapply(as.list(expr)[-1], is_silent, NA)))
}

# The edits of one call. Each has a `kind`, as old and new code, that like edits share, and `apply`.
edits_of <- function(expr) {
  head <- head_of(expr)
  edit <- function(kind, apply) list(kind = kind, apply = apply)
  is_negation <- head == "-" && length(expr) == 2
  swaps <- if (nzchar(head) && !is_negation) SWAPS[[head]]
  edits <- lapply(swaps, function(other) edit(c(head, other), function(old) {
    if (is.call(old[[1]])) old[[1]][[3]] <- as.name(other) else old[[1]] <- as.name(other)
    old
  }))
  if (is_negation || (head %in% DROPPED && length(expr) > 1)) {
    edits <- c(edits, list(edit(c(paste0(head, "(...)"), "..."), function(old) old[[2]])))
  }
  if (head == "if" && length(expr) == 3) {
    edits <- c(edits, list(edit(c(paste0("if (", code(expr[[2]]), ")"), "if (FALSE)"), function(old) `[[<-`(old, 2, FALSE))))
  }
  places <- seq_along(expr)[-1]
  if (head %in% names(LISTS_FROM) && length(expr) > LISTS_FROM[[head]]) {
    unnamed <- Filter(function(i) i >= LISTS_FROM[[head]] && !isTRUE(nzchar(names(expr)[i])), places)
    edits <- c(edits, lapply(unnamed, function(i) edit(c(paste0(head, "(", code(expr[[i]]), ", ...)"), paste0(head, "(...)")), function(old) old[-i])))
  }
  if (head == "vapply") places <- setdiff(places, 4)  # a template, whose value does not matter
  constants <- lapply(Filter(function(i) !is_blank(expr[[i]]), places), function(i) {
    is_listed <- head == "c" && is.character(expr[[i]]) && !is.na(expr[[i]]) && length(places) %in% LISTED
    is_dropped <- grepl(MAPPING, head) && is.name(expr[[i]]) && as.character(expr[[i]]) %in% DROPPED
    others <- c(if (is_dropped) quote(identity), other_constants(expr[[i]]), other_texts(expr[[i]], head), if (is_listed) paste0(expr[[i]], "_"))
    lapply(others, function(other) edit(c(code(expr[[i]]), code(other)), function(old) `[[<-`(old, i, other)))
  })
  c(edits, unlist(constants, recursive = FALSE))
}

# Every edit in an expression, with its `path` from the top and its wording.
edits_in <- function(expr, path = integer()) {
  if (!is.call(expr) || is_silent(expr)) return(list())
  own <- lapply(edits_of(expr), function(edit) {
    change <- c(code(expr), code(edit$apply(expr)))
    c(edit, list(path = path, change = if (max(nchar(change)) > LONG_CODE) edit$kind else change))
  })
  inner <- lapply(seq_along(expr)[-1], function(i) if (is.call(expr[[i]])) edits_in(expr[[i]], c(path, i)))
  c(own, unlist(inner, recursive = FALSE))
}

apply_edits <- function(expr, edits) {
  whole <- call("{", expr)
  for (edit in edits[order(-lengths(lapply(edits, `[[`, "path")))]) {  # the innermost first
    whole[[c(2, edit$path)]] <- edit$apply(whole[[c(2, edit$path)]])
  }
  whole[[2]]
}

# Pipes as plain calls, so that a step can be dropped. One that uses the dot stays as it is.
without_pipes <- function(expr) {
  rewritten(expr, function(call, original) if (head_of(call) == "%>%" && !"." %in% all.names(call[[3]])) pipe_as_call(call) else call)
}

# An expression with each single edit, and with each edit at all of its like sites.
# Each has `expr`, a `name`, `change` (the old and the new code), and `nudge` if it only changes a number or a listed text.
expression_mutants <- function(expr) {
  expr <- without_pipes(expr)
  edits <- edits_in(expr)
  kinds <- vapply(edits, function(edit) paste(edit$kind, collapse = " -> "), "")
  groups <- Filter(function(group) length(group) > 1, split(edits, factor(kinds, unique(kinds))))
  made <- function(edits, change, prefix = "") {
    list(
      expr = apply_edits(expr, edits), change = change, name = paste0(prefix, change[1], " -> ", change[2]),
      nudge = grepl("^[0-9]", edits[[1]]$kind[1]) || endsWith(edits[[1]]$kind[2], '_"')
    )
  }
  c(
    lapply(edits, function(edit) made(list(edit), edit$change)),
    lapply(unname(groups), function(group) made(group, group[[1]]$kind, "every "))
  )
}

mutant <- function(f, change, hint = NULL, name = paste(change, collapse = " -> ")) {
  list(f = f, name = name, hint = hint, change = json_strings(change))
}

tree_mutants <- function(name) {
  functions <- reachable(name)
  made <- lapply(names(functions), function(part) {
    lapply(expression_mutants(body(functions[[part]])), function(made) {
      mutant(with_part(name, part, with_body(functions[[part]], made$expr)), made$change, name = made$name)
    })
  })
  unlist(made, recursive = FALSE)
}

default_mutants <- function(name) {
  f <- reference(name)
  made <- list()
  for (parameter in names(Filter(Negate(is_blank), formals(f)))) {
    default <- formals(f)[[parameter]]
    stated <- function(value) paste(parameter, "=", code(value))
    for (other in other_constants(default)) {
      changed <- f
      formals(changed)[[parameter]] <- other
      made <- c(made, list(mutant(with_part(name, name, changed), c(stated(default), stated(other)))))
    }
    if (length(other_constants(default)) || is.character(default)) {
      fixed <- with_body(f, call("{", call("<-", as.name(parameter), default), body(f)))
      made <- c(made, list(mutant(with_part(name, name, fixed), c(parameter, code(default)))))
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
      mutant(variant_of(name, set), c(where, ""), sub(" .*", "", trap), paste(trap, "in", where))
    })
  })
  unlist(made, recursive = FALSE)
}

# `sources` holds the whole R source once for each of the suite's mistakes, with that mistake in it.
job_mutants <- function(name, sources) {
  functions <- reachable(name)
  written <- lapply(names(sources), function(mistake) {
    changed <- closures(evaluate(sources[[mistake]], new.env(parent = parent.env(state$env))))[names(functions)]
    if (!identical(lapply(changed, deparse), lapply(functions, deparse))) {
      mutant(variant_of(name, changed = changed), c("", ""), mistake, mistake)
    }
  })
  all <- c(Filter(length, written), trap_mutants(name), default_mutants(name), tree_mutants(name))
  ids <- make.unique(vapply(all, `[[`, "", "name"), sep = " #")
  lapply(seq_along(all), function(i) {
    state$variants[[paste(name, ids[i])]] <- all[[i]]$f
    list(name = ids[i], hint = all[[i]]$hint, change = all[[i]]$change)
  })
}
