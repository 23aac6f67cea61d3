# A function's parameters and code, as data for gd/recording/inputs/source.py.

head_of <- function(expr) {
  if (!is.call(expr)) return("")
  head <- expr[[1]]
  if (is.call(head) && identical(head[[1]], quote(`::`))) head <- head[[3]]
  if (is.name(head)) as.character(head) else ""
}

is_blank <- function(expr) identical(expr, quote(expr = ))  # as in x[, 1]

# Every call in an expression, itself included.
calls_in <- function(expr) {
  if (!is.call(expr)) return(list())
  c(list(expr), unlist(lapply(as.list(expr), calls_in), recursive = FALSE, use.names = FALSE))
}

assignments_in <- function(expr) {
  Filter(function(call) head_of(call) %in% c("<-", "=") && is.name(call[[2]]), calls_in(expr))
}

code <- function(expr) gsub("\\s+", " ", paste(deparse(expr, width.cutoff = 500), collapse = " "))

whole_of <- function(f) as.call(c(quote(list), formals(f), body(f)))

texts_in <- function(f) lapply(calls_in(whole_of(f)), function(call) Filter(is.character, as.list(call)))

# The function, and the suite's other functions and methods that it reaches, by name.
reachable <- function(name) {
  own <- closures(state$env)
  found <- stats::setNames(list(reference(name)), name)
  repeat {
    used <- unlist(lapply(found, function(f) all.names(whole_of(f))))
    methods <- if ("UseMethod" %in% used) names(own)[sub("[.][^.]*$", "", names(own)) %in% names(found)]
    new <- setdiff(c(intersect(used, names(own)), methods), names(found))
    if (!length(new)) return(found)
    found <- c(found, own[new])
  }
}

reachable_calls <- function(name) {
  unlist(lapply(unname(reachable(name)), function(f) calls_in(whole_of(f))), recursive = FALSE)
}

# `x %>% f(y)` as `f(x, y)`, which is how R itself reads `|>`.
pipe_as_call <- function(expr) {
  if (head_of(expr) != "%>%") return(expr)
  step <- if (is.call(expr[[3]]) && head_of(expr[[3]]) != "::") as.list(expr[[3]]) else list(expr[[3]])
  as.call(c(step[1], expr[[2]], step[-1]))
}

syntax_tree <- function(expr) {
  if (is_blank(expr)) return(list(name = ""))
  if (is.name(expr)) return(list(name = as.character(expr)))
  if (!is.call(expr)) return(if (is_portable(expr)) list(value = encode(expr)) else list(name = ""))
  expr <- pipe_as_call(expr)
  args <- if (head_of(expr) == "function") c(as.list(expr[[2]]), list(expr[[3]])) else as.list(expr)[-1]
  if (!nzchar(head_of(expr)) && is.call(expr[[1]])) args <- c(args, expr[[1]])  # as in ecdf(x)(q)
  labels <- if (is.null(names(args))) character(length(args)) else names(args)
  list(call = if (nzchar(head_of(expr))) head_of(expr) else "(", args = unname(lapply(args, syntax_tree)), labels = json_strings(labels))
}

job_syntax <- function(code) syntax_tree(as.call(c(quote(`{`), parse(text = code, keep.source = FALSE, encoding = "UTF-8"))))

described_parameter <- function(name, defaults) {
  optional <- !is_blank(defaults[[name]])
  free <- optional && !any(all.names(defaults[[name]]) %in% c(names(defaults), "Sys.Date", "Sys.time"))
  default <- if (free) tryCatch(list(eval(defaults[[name]], state$env)), error = function(e) NULL)
  list(name = name, optional = optional, default = if (length(default) && is_portable(default)) encode(default[[1]]))
}

# What the defaults that are computed from other arguments come to in a call.
job_computed_defaults <- function(name, args) {
  defaults <- Filter(Negate(is_blank), formals(reference(name)))
  computed <- Filter(function(default) any(all.names(default) %in% names(args)), defaults[setdiff(names(defaults), names(args))])
  values <- lapply(computed, function(default) tryCatch(eval(default, args, state$env), error = function(e) NULL))
  encode(Filter(function(value) length(value) && is_portable(value), values))
}

# `tree` defines the small constants and the functions that it uses, and then calls it.
job_describe <- function(name) {
  functions <- reachable(name)
  defaults <- formals(functions[[1]])
  parameters <- setdiff(names(defaults), "...")
  used <- unlist(lapply(functions, function(f) all.names(whole_of(f))))
  constants <- Filter(function(x) !is.function(x) && length(unlist(x)) <= 500, mget(intersect(used, ls(state$env)), state$env))
  definitions <- c(constants, lapply(functions, function(f) call("function", formals(f), body(f))))
  assignments <- lapply(names(definitions), function(n) call("<-", as.name(n), definitions[[n]]))
  entries <- if ("UseMethod" %in% used) names(functions)[startsWith(names(functions), name)] else name
  calls <- lapply(entries, function(entry) as.call(lapply(c(entry, parameters), as.name)))
  list(
    parameters = lapply(parameters, described_parameter, defaults),
    tree = syntax_tree(as.call(c(quote(`{`), assignments, calls))),
    spelled = json_strings(as.character(stats::na.omit(unlist(lapply(closures(state$env), texts_in)))))
  )
}
