# A lesson's functions: the calls made to them, and R code for the values that they need.

MOST_EXAMPLES <- 4

# Without what readr and dplyr hang on a table, which Python does not get and R cannot write out.
bare <- function(x) {
  if (is.data.frame(x)) {
    class <- c(if (inherits(x, "tbl_df")) c("tbl_df", "tbl"), "data.frame")
    attributes(x) <- list(names = names(x), row.names = .row_names_info(x, 0L), class = class, file = attr(x, "file"))
  } else if (is.list(x) && !is.object(x)) {
    x[] <- lapply(x, bare)
  }
  x
}

# R code that gives the value back exactly, in decimals where those do; NULL if there is none.
exact_code <- function(x) {
  if (is.environment(x)) {
    return(if (length(inside <- exact_code(as.list(x, all.names = TRUE)))) paste0("list2env(", inside, ")"))
  }
  x <- bare(x)
  options <- c("keepNA", "keepInteger", "niceNames", "showAttributes", "quoteExpressions")
  for (digits in list(NULL, "digits17", "hexNumeric")) {
    text <- paste(trimws(deparse(x, width.cutoff = 500, control = c(options, digits))), collapse = " ")
    if (tryCatch(identical(eval(str2lang(text), baseenv()), x), error = function(e) FALSE)) return(text)
  }
}

backticked <- function(name) deparse(as.name(name), backtick = TRUE)

# Stands in for a function, and notes its first few calls. It touches no argument until the
# function has returned, so that `{{ }}` and `substitute` see what the lesson wrote.
recording <- function(name, f, world) {
  force(name)
  from_lesson <- `environment<-`(function(...) f(...), list2env(list(f = f), parent = world$env))  # where S3 methods are
  stand_in <- function(...) {
    direct <- world$depth == 0  # the lesson's own calls come before those between its functions
    kept <- world$calls[[name]]
    wanted <- sum(vapply(kept, `[[`, NA, "direct") >= direct) < MOST_EXAMPLES
    globals <- if (wanted) globals_of(name, world)  # as they are now, whatever comes later
    world$depth <- world$depth + 1
    on.exit(world$depth <- world$depth - 1)
    result <- withVisible(from_lesson(...))
    if (wanted) {
      world$globals[names(globals)] <- globals
      args <- tryCatch(arguments_of(f, rlang::enquos0(...), world), error = function(e) list(e))
      call <- list(args = args, direct = direct, returned = result$value, files = own_files(name, world))
      if (!any(vapply(kept, identical, NA, call))) world$calls[[name]] <- c(world$calls[[name]], list(call))
    }
    if (result$visible) result$value else invisible(result$value)
  }
  structure(stand_in, original = f, name = name)
}

# A call's arguments by parameter. A bare column stays a name, and a file becomes the table in it.
arguments_of <- function(f, given, world) {
  forced <- vapply(given, function(arg) identical(rlang::quo_get_env(arg), emptyenv()), NA)
  args <- lapply(given, rlang::quo_get_expr)
  columns <- unlist(lapply(Filter(is.data.frame, args[forced]), names))
  for (i in which(!forced)) {
    is_column <- length(symbols_in(args[[i]])) && all(symbols_in(args[[i]]) %in% columns)
    if (!is_column) args[i] <- list(rlang::eval_tidy(given[[i]]))
  }
  is_file <- function(x) is.character(x) && length(x) == 1 && is.character(world$inputs[[base_name(x)]])
  args <- lapply(args, function(x) if (is_file(x)) file_table(world$inputs[[base_name(x)]]) else x)
  places <- as.list(match.call(f, as.call(c(quote(f), stats::setNames(seq_along(args), names(args))))))[-1]
  stats::setNames(args[unlist(places)], names(places))
}

# The files just read that a function names itself.
own_files <- function(name, world) {
  Filter(function(file) is.character(world$inputs[[file]]) && grepl(file, world$functions[[name]]$code, fixed = TRUE), world$noted)
}

# Gives a recorder to each function that a statement has just defined.
record_functions <- function(world, statement) {
  for (name in names(closures(world$env))) {
    if (identical(attr(world$env[[name]], "name"), name)) next
    f <- attr(world$env[[name]], "original") %||% world$env[[name]]
    own <- identical(environment(f), world$env) && !is.null(attr(f, "srcref"))
    code <- if (own) paste(backticked(name), "<-", paste(as.character(attr(f, "srcref")), collapse = "\n"))
    world$functions[[name]] <- list(f = f, code = code %||% statement$code, made_by = if (!own) statement$expr)
    world$calls[[name]] <- NULL
    world$env[[name]] <- if ("NextMethod" %in% all.names(body(f))) `attr<-`(f, "name", name) else recording(name, f, world)
  }
}

# The lesson's variables that a function uses, with their values.
globals_of <- function(name, world) {
  found <- world$functions[[name]]
  local <- vapply(assignments_in(body(found$f)), function(call) {
    if (as.character(call[[2]]) %in% all.names(call[[3]])) "" else as.character(call[[2]])
  }, "")
  used <- c(all.names(as.call(c(quote(list), formals(found$f), body(found$f)))), all.names(found$made_by))
  used <- intersect(setdiff(used, c(names(formals(found$f)), local)), names(world$env))
  Filter(Negate(is.function), mget(used, world$env))
}

found_function <- function(name, world) {
  calls <- world$calls[[name]]
  calls <- calls[order(!vapply(calls, `[[`, NA, "direct"))]
  named <- function(args) is_portable(args) && length(names(args)) == length(args) && all(nzchar(names(args)))
  usable <- Filter(function(call) named(call$args), calls)
  generics <- names(Filter(function(found) "UseMethod" %in% all.names(body(found$f)), world$functions))
  list(
    name = name,
    symbol = backticked(name),
    code = world$functions[[name]]$code,
    files = json_strings(as.character(unique(unlist(lapply(calls, `[[`, "files"))))),
    called = length(calls) > 0,
    direct = any(vapply(calls, `[[`, NA, "direct")),
    method = length(generics) > 0 && any(startsWith(name, paste0(generics, "."))),
    calls = lapply(utils::head(usable[!duplicated(lapply(usable, `[[`, "args"))], MOST_EXAMPLES), function(call) {
      args <- Map(function(p, value) list(backticked(p), exact_code(value) %||% "NULL"), names(call$args), call$args)
      list(args = unname(args), returned = encode(call$returned))
    })
  )
}

# R code for the variables that the functions use.
global_code <- function(world) {
  values <- do.call(c, c(lapply(names(world$functions), globals_of, world), list(list())))
  values[names(world$globals)] <- world$globals
  code <- lapply(values[!duplicated(names(values))], exact_code)
  sprintf("%s <- %s", vapply(names(unlist(code)), backticked, ""), unlist(code))
}
