# What a function's source says about its inputs.

# The calls in a function and in the suite's other functions that it uses.
reachable_calls <- function(name, seen = character()) {
  f <- reference(name)
  calls <- calls_in(as.call(c(quote(list), formals(f), body(f))))
  helpers <- setdiff(intersect(all.names(calls[[1]]), names(closures(state$env))), c(name, seen))
  c(calls, unlist(lapply(helpers, reachable_calls, c(name, seen, helpers)), recursive = FALSE))
}

names_used <- function(name) unique(unlist(lapply(reachable_calls(name), all.names)))

SIZES_ALL <- c(":", "seq_len", "numeric", "integer", "character", "logical", "vector", "choose", "factorial")
INDEXERS <- c("[", "[[", "diff", "lag", "lead", "embed")
SIZES_AFTER_FIRST <- c(INDEXERS, "head", "tail", "rep", "rep_len", "round", "signif", "substr", "substring",
                       "matrix", "strrep", "formatC", "format", "slice_head", "str_sub")
ARITHMETIC_ON_SIZES <- c("(", "+", "-", "*", "/", "%/%", "min", "max", "c", "floor", "ceiling", "as.integer")

size_names <- function(expr) {
  if (is.name(expr)) return(as.character(expr))
  if (head_of(expr) %in% ARITHMETIC_ON_SIZES) unlist(lapply(as.list(expr)[-1], size_names))
}

# Names that end up as an index, a length or a number of digits in the calls that `among` names.
counting_names <- function(name, among = NULL) {
  calls <- reachable_calls(name)
  found <- unlist(lapply(calls, function(call) {
    if (length(among) && !head_of(call) %in% among) return(NULL)
    args <- as.list(call)[-1]
    sizes <- if (head_of(call) %in% SIZES_ALL) args else if (head_of(call) %in% SIZES_AFTER_FIRST) args[-1]
    lapply(c(sizes, args[intersect(names(args), c("length.out", "digits", "n"))]), size_names)
  }))
  for (call in rev(assignments_in(calls[[1]]))) {
    if (as.character(call[[2]]) %in% found) found <- c(found, size_names(call[[3]]))
  }
  found
}

job_describe <- function(name) {
  defaults <- formals(reference(name))
  defaults <- defaults[names(defaults) != "..."]
  counting <- counting_names(name)
  indexing <- counting_names(name, among = c(INDEXERS, ":", "seq_len"))
  parameters <- lapply(names(defaults), function(parameter) {
    optional <- !identical(defaults[[parameter]], quote(expr = ))
    free <- optional && !length(intersect(all.names(defaults[[parameter]]), c(names(defaults), "Sys.Date", "Sys.time")))
    default <- if (free) tryCatch(list(eval(defaults[[parameter]], state$env)), error = function(e) NULL)
    list(
      name = parameter, optional = optional, counts = parameter %in% counting,
      indexes = parameter %in% indexing,
      default = if (length(default) && is_portable(default)) encode(default[[1]])
    )
  })
  calls <- reachable_calls(name)
  globals <- mget(intersect(names_used(name), ls(state$env)), state$env)
  parts <- c(unlist(lapply(calls, function(call) Filter(is.atomic, as.list(call))), recursive = FALSE),
             Filter(function(x) is.atomic(x) && length(x) < 20, globals))
  list(
    parameters = parameters,
    calls = json_strings(names_used(name)),
    numbers = json_array(doubles(as.double(unique(Filter(is.finite, unlist(Filter(is.numeric, parts))))))),
    strings = json_strings(as.character(stats::na.omit(unique(unlist(Filter(is.character, parts)))))),
    labels = json_strings(as.character(unique(unlist(lapply(calls, names)))))
  )
}
