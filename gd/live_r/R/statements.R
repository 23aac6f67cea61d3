# Runs a script a statement at a time, and notes what each reads, writes and draws.

SETTINGS <- c("library", "require", "options", "Sys.setlocale", "data", "p_load",
              "conflict_prefer", "conflicts_prefer", "RNGkind", "RNGversion")
LITERALS <- c("c", "data.frame", "tibble", "tribble", "factor", "as.Date", "ymd", "dmy", "matrix", "::", "-", "~")
STREAM <- ".Random.seed"
ATTACHED <- ".attached"  # what `attach` writes, and the use of an attached column reads
FIRST_SEED <- 20231229  # for a lesson that sets none

assigned_root <- function(target) if (is.call(target)) assigned_root(target[[2]]) else as.character(target)

# The names that a statement may assign, outside any function that it defines.
may_assign <- function(expr) {
  if (!is.call(expr) || head_of(expr) %in% c("function", "~", "local")) return(character())
  own <- if (is_assignment(expr) || head_of(expr) %in% c("for", "%<>%")) assigned_root(expr[[2]])
  unique(c(own, unlist(lapply(as.list(expr)[-1], may_assign))))
}

# The names in an expression, in its glue strings, and in the lesson's functions that it uses.
mentioned <- function(expr, env, seen = character()) {
  texts <- unlist(lapply(calls_in(expr), function(call) Filter(is.character, as.list(call))))
  braced <- unlist(regmatches(texts, gregexpr("[{][^}]+[}]", texts)))
  names <- unique(c(all.names(expr), unlist(strsplit(as.character(braced), "[^[:alnum:]._]+"))))
  names <- setdiff(names, "")
  helpers <- setdiff(Filter(function(name) is.function(env[[name]]), names), seen)
  inside <- lapply(helpers, function(name) {
    f <- attr(env[[name]], "original") %||% env[[name]]
    methods <- lapply(grep(paste0(name, "."), names(env), fixed = TRUE, value = TRUE), as.name)
    found <- mentioned(as.call(c(quote(list), formals(f), body(f), methods)), env, c(seen, helpers))
    setdiff(found, names(formals(f)))
  })
  unique(c(names, unlist(inside)))
}

calls_any <- function(expr, names) any(vapply(calls_in(expr), head_of, "") %in% names)

# Whether an expression only spells out data.
is_literal <- function(expr) {
  if (!is.call(expr)) return(is.atomic(expr) || (is.name(expr) && as.character(expr) %in% c("T", "F")))
  if (head_of(expr) == "~") return(TRUE)
  column <- function(part) is_literal(part) || (head_of(part) %in% c(":", "rep", "seq") && !length(all.vars(part)))
  is_table <- head_of(expr) %in% c("data.frame", "tibble", "factor")
  head_of(expr) %in% LITERALS && all(vapply(as.list(expr)[-1], if (is_table) column else is_literal, NA))
}

# Evaluates a statement, and gives the message of its error, if any.
attempt <- function(world, expr, seconds) {
  world$warned <- FALSE
  tryCatch({
    setTimeLimit(cpu = seconds)
    withCallingHandlers(
      eval(expr, world$env),
      warning = function(w) world$warned <- world$warned || !inherits(w, "lifecycle_warning_deprecated"),
      message = function(m) tryInvokeRestart("muffleMessage")
    )
    setTimeLimit()
  }, error = function(e) {
    setTimeLimit()
    while (inherits(e$parent, "error")) e <- e$parent
    message <- sub("\n.*", "", conditionMessage(e))
    if (grepl("reached CPU time", message)) "it did not finish; look for an endless loop" else message
  })
}

# Runs a statement, and says what it did.
step <- function(world, statement, seconds) {
  expr <- statement$expr
  env <- world$env
  simple <- is_assignment(expr) && !is.call(expr[[2]])
  names <- mentioned(if (simple) expr[[3]] else expr, env)
  watch_names(world, names)
  before <- as.list(env, all.names = TRUE)
  stream <- globalenv()[[STREAM]]
  columns <- unlist(lapply(grep("^(package:|[.]GlobalEnv)", search(), invert = TRUE), ls))
  world$noted <- NULL
  error <- attempt(world, expr, seconds)
  changed <- Filter(function(name) !identical(env[[name]], before[[name]]), names(env))
  seeds <- ".seed" %in% world$noted
  draws <- !identical(stream, globalenv()[[STREAM]]) && !(seeds && !length(changed))
  right <- if (simple) expr[[3]]
  # Positions count from 1 here and from 0 in Python, so the draw is what they pick.
  indexes <- Filter(function(call) head_of(call) %in% c("[", "slice"), calls_in(expr))
  positions <- intersect(unlist(lapply(indexes, function(call) all.names(call[-2]))), world$drawn)
  if (simple) world$drawn <- setdiff(world$drawn, as.character(expr[[2]]))
  if (simple && draws && is.integer(env[[as.character(expr[[2]])]])) world$drawn <- c(world$drawn, as.character(expr[[2]]))
  list(
    code = statement$code, line = statement$line, error = error, warned = world$warned,
    reads = json_strings(c(intersect(names, c(names(before), world$lost)), if (draws) STREAM, if (any(names %in% columns)) ATTACHED, character())),
    writes = json_strings(c(union(may_assign(expr), changed), if (seeds || draws) STREAM, if (calls_any(expr, c("attach", "detach"))) ATTACHED)),
    inputs = json_strings(as.character(world$noted)),
    assigns = if (simple) as.character(expr[[2]]),
    draws = draws || length(positions) > 0,
    positions = json_strings(as.character(positions)),
    setting = !simple && calls_any(expr, SETTINGS),
    literal = simple && is_literal(right) && is.null(error),
    own_call = head_of(unpiped(right)) %in% names(Filter(is.function, before)),
    loads = simple && any(vapply(world$inputs[world$noted], identical, NA, env[[as.character(expr[[2]])]])) ||
      grepl(READERS, head_of(unpiped(right %||% expr)))
  )
}

start_stream <- function(shift = 0) set.seed(FIRST_SEED + shift, "Mersenne-Twister", "Inversion", "Rejection")

# Why a value is no result, if it is none.
unfit <- function(x) {
  type <- if (is.null(parts_of(x))) type_of(x) else "summary"
  if (is.function(x) || is.language(x) || type == "null" || inherits(x, c("gg", "knitr_kable"))) return("constant")
  if (type %in% c("list", "frame", "double") && sum(lengths(x)) > 1e6) return("it has over a million values")
  if (is.table(x) && is.character(x)) return("it is a summary laid out as text, which cannot be compared")
  strange <- type == "other" || (type == "list" && is.object(x))
  sample <- if (type == "frame") utils::head(x, 20) else x
  if (strange || !is_portable(sample)) paste0("it is a ", class(x)[1], ", which cannot be compared") else ""
}

# The names in an expression, with those of its arguments.
words_in <- function(expr) as.character(unique(c(all.names(expr), unlist(lapply(calls_in(expr), names)))))

# The constants and the words in some statements, by which their data is varied and trimmed.
job_constants <- function(script) {
  lapply(statements_in(strsplit(script, "\n")[[1]]), function(statement) {
    calls <- calls_in(statement$expr)
    parts <- unlist(lapply(calls, function(call) Filter(is.atomic, as.list(call))), recursive = FALSE)
    list(
      numbers = json_array(doubles(as.double(unique(Filter(is.finite, unlist(Filter(is.numeric, parts))))))),
      strings = json_strings(as.character(stats::na.omit(unique(unlist(Filter(is.character, parts)))))),
      names = json_strings(words_in(statement$expr))
    )
  })
}
