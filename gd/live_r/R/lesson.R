# Runs a lesson, and gathers its functions, the calls made to them and what they depend on.

MOST_EXAMPLES <- 4

# Without what readr and dplyr hang on a table, which Python does not get and R cannot write out.
bare <- function(x) {
  if (is.data.frame(x)) {
    class <- c(if (inherits(x, "tbl_df")) c("tbl_df", "tbl"), "data.frame")
    attributes(x) <- list(names = names(x), row.names = .row_names_info(x, 0L), class = class)
  } else if (is.list(x) && !is.object(x)) {
    x[] <- lapply(x, bare)
  }
  x
}

# R code that gives the value back exactly, in decimals where those do.
exact_code <- function(x) {
  x <- bare(x)
  options <- c("keepNA", "keepInteger", "niceNames", "showAttributes")
  for (digits in list(NULL, "digits17", "hexNumeric")) {
    text <- paste(trimws(deparse(x, width.cutoff = 500, control = c(options, digits))), collapse = " ")
    if (tryCatch(identical(eval(str2lang(text), baseenv()), x), error = function(e) FALSE)) break
  }
  parses <- !inherits(try(str2lang(text), silent = TRUE), "try-error")
  if (parses) text else "NULL  # its value cannot be written as R code"
}

backticked <- function(name) deparse(as.name(name), backtick = TRUE)

# A copy of the function that notes the arguments of its first few calls.
recording <- function(name, f, lesson) {
  force(name)
  note <- function() {
    frame <- parent.frame()
    direct <- lesson$depth == 0  # the lesson's own calls come before those between its functions
    lesson$depth <- lesson$depth + 1
    kept <- lesson$calls[[name]]
    if (sum(vapply(kept, `[[`, NA, "direct") >= direct) >= MOST_EXAMPLES) return()
    given <- Filter(function(p) p != "..." && !eval(call("missing", as.name(p)), frame), names(formals(f)))
    dots <- function() if ("..." %in% names(formals(f))) eval(quote(list(...)), frame)
    args <- tryCatch(c(mget(as.character(given), frame), dots()), error = function(e) list(e, environment()))
    used <- globals_of(stats::setNames(list(f), name))  # as they are now, whatever comes later
    lesson$globals[used] <- mget(used, globalenv())
    call <- list(args = args, direct = direct)
    if (!any(vapply(kept, identical, NA, call))) lesson$calls[[name]] <- c(kept, list(call))
  }
  leave <- function() lesson$depth <- lesson$depth - 1
  body(f) <- call("{", as.call(list(note)), call("on.exit", as.call(list(leave))), body(f))
  f
}

run_statement <- function(expr, lesson) {
  lesson$depth <- 0
  suppressMessages(eval(expr, globalenv()))
  defined <- closures(globalenv())
  for (name in names(defined)) {
    if (identical(defined[[name]], lesson$copies[[name]])) next
    lesson$functions[[name]] <- defined[[name]]
    lesson$calls[[name]] <- NULL
    lesson$copies[[name]] <- assign(name, recording(name, defined[[name]], lesson), globalenv())
  }
}

# `chunks` are lists of code, its first line in the file, and whether it may fail.
job_lesson <- function(chunks, folder) {
  setwd(folder)
  ignore <- function(...) invisible()
  attach(list(setwd = ignore, install.packages = ignore, View = ignore), name = "lesson", warn.conflicts = FALSE)
  options(keep.source = TRUE)
  attached <- .packages()
  lesson <- list2env(list(functions = list(), copies = list(), calls = list(), globals = list()))
  for (chunk in chunks) {
    text <- paste0(strrep("\n", chunk$line - 1), chunk$code)
    statements <- tryCatch(parse(text = text, keep.source = TRUE, encoding = "UTF-8"), error = function(e) {
      if (!chunk$may_fail) stop(sub("<text>:([0-9]+):[0-9]+: ([^\n]*).*", "line \\1: \\2", conditionMessage(e)))
    })
    for (i in seq_along(statements)) {
      tryCatch(run_statement(statements[[i]], lesson), error = function(e) {
        if (!chunk$may_fail) stop("line ", attr(statements, "srcref")[[i]][1], ": ", conditionMessage(e))
      })
    }
  }
  list(
    libraries = json_strings(sprintf("library(%s)", rev(setdiff(.packages(), attached)))),
    globals = lapply(globals_of(lesson$functions), function(name) {
      value <- if (name %in% names(lesson$globals)) lesson$globals[[name]] else get(name, globalenv())
      paste(backticked(name), "<-", exact_code(value))
    }),
    functions = unname(Map(found_function, names(lesson$functions), lesson$functions, list(lesson)))
  )
}

globals_of <- function(functions) {
  used <- lapply(functions, function(f) {
    local <- vapply(assignments_in(body(f)), function(call) {
      name <- as.character(call[[2]])
      if (name %in% all.names(call[[3]])) "" else name
    }, "")
    setdiff(all.names(as.call(c(quote(list), formals(f), body(f)))), c(names(formals(f)), local))
  })
  setdiff(intersect(unlist(used), ls(globalenv(), all.names = TRUE)), names(closures(globalenv())))
}

is_generic <- function(f) "UseMethod" %in% all.names(body(f))

found_function <- function(name, f, lesson) {
  calls <- lesson$calls[[name]]
  calls <- calls[order(!vapply(calls, `[[`, NA, "direct"))]
  usable <- Filter(function(args) is_portable(args) && all(nzchar(names(args))), lapply(calls, `[[`, "args"))
  text <- if (is.null(attr(f, "srcref"))) deparse(f) else as.character(attr(f, "srcref"))
  list(
    name = name,
    symbol = backticked(name),
    source = if (identical(environment(f), globalenv())) paste(text, collapse = "\n") else "",
    called = length(calls) > 0,
    method = any(startsWith(name, paste0(names(Filter(is_generic, lesson$functions)), "."))),
    calls = lapply(utils::head(unique(usable), MOST_EXAMPLES), function(args) {
      unname(Map(function(p, value) list(backticked(p), exact_code(value)), names(args), args))
    })
  )
}
