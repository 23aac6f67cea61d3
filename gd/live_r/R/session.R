# Loads a suite's R source and calls its functions. Each job_* answers one request from Python.

state <- new.env()

dictionary_order <- function() if (capabilities("ICU")) icuSetCollate(locale = "pt_BR")

job_start <- function() {
  compiler::enableJIT(0)  # most mutants run too briefly to repay compiling
  mem.maxVSize(4096)
  options(device = function(...) grDevices::pdf(NULL), keep.source = FALSE, warn = -1)
  dictionary_order()  # what a Brazilian student's R shows, whatever this machine's locale
  sink(file(nullfile(), "w"))
  digits <- .Machine$longdouble.digits
  list(
    version = as.character(getRversion()),
    platform = R.version$platform,
    long_double = if (is.null(digits)) 53L else digits
  )
}

evaluate <- function(text, env) {
  eval(parse(text = text, keep.source = FALSE, encoding = "UTF-8"), env)
  env
}

reads_clock <- function(f) function(...) {
  state$clock <- TRUE
  f(...)
}

# `data` holds R scripts, and CSV files that become data frames named after them.
job_load <- function(source, data) {
  clock <- lapply(list(Sys.Date = Sys.Date, Sys.time = Sys.time), reads_clock)
  state$env <- evaluate(source, new.env(parent = list2env(clock, parent = globalenv())))
  state$data <- new.env(parent = state$env)
  state$variants <- list()
  for (file in names(data)) {
    if (grepl("[.]csv$", file, ignore.case = TRUE)) {
      table <- utils::read.csv(text = data[[file]], encoding = "UTF-8")
      state$data[[tools::file_path_sans_ext(file)]] <- table
    } else {
      evaluate(data[[file]], state$data)
    }
  }
  json_strings(names(closures(state$env)))
}

closures <- function(env) Filter(function(f) typeof(f) == "closure", mget(ls(env, all.names = TRUE), env))

reference <- function(name) {
  f <- state$env[[name]]
  if (typeof(f) != "closure") stop("the R source defines no function `", name, "`", call. = FALSE)
  f
}

# The arguments of a written call, by parameter.
job_arguments <- function(name, text) {
  call <- str2lang(text)
  if (!is.call(call) || !identical(call[[1]], as.name(name))) stop("it must be a call to ", name)
  args <- lapply(as.list(match.call(reference(name), call))[-1], eval, state$data)
  if (!all(nzchar(names(args)))) stop("arguments passed through ... need names")
  if (!is_portable(args)) stop("an argument is of a kind that cannot go to Python")
  encode(args)
}

# The function, and the others that it calls, with some of R's own functions replaced.
shadowed <- function(name, shadows) {
  shadows$`::` <- function(package, name) {
    name <- as.character(substitute(name))
    if (name %in% names(shadows)) shadows[[name]] else getExportedValue(as.character(substitute(package)), name)
  }
  env <- list2env(shadows, parent = state$env)
  own <- Filter(function(f) identical(environment(f), state$env), closures(state$env))
  list2env(lapply(own, `environment<-`, env), env)
  get(name, env)
}

variant <- function(name, id) {
  key <- paste(name, id)
  if (is.null(state$variants[[key]])) {
    make <- switch(id, plain = reference, traced = traced, jittered = jittered)
    state$variants[[key]] <- make(name)
  }
  state$variants[[key]]
}

outcome <- function(f, args, seconds) {
  state$clock <- FALSE
  state$passes <- 0L
  state$path <- list()
  warned <- NULL
  if (exists(".Random.seed", globalenv())) rm(".Random.seed", envir = globalenv())
  result <- tryCatch({
    setTimeLimit(cpu = seconds)
    value <- withCallingHandlers(
      do.call(f, args, envir = environment(f)),  # where S3 methods are found
      warning = function(w) warned <<- conditionMessage(w),
      message = function(m) invokeRestart("muffleMessage")
    )
    setTimeLimit()
    if (is.vector(value) && sum(lengths(value)) > 1e6) stop("the result has over a million values")
    list(value = encode(value), message = warned, path = recorded_path())
  }, error = function(e) {
    setTimeLimit()
    message <- conditionMessage(e)
    if (grepl("reached CPU time limit", message)) list(kind = "timeout") else list(kind = "error", message = message)
  })
  flags <- c(if (exists(".Random.seed", globalenv())) "random", if (state$clock) "clock")
  json(c(result, list(passes = state$passes, flags = json_strings(flags))))
}

# Every variant on every set of arguments.
job_run <- function(name, variants, cases, seconds) {
  runs <- lapply(variants, function(id) lapply(cases, outcome, f = variant(name, id), seconds))
  json_array(unlist(runs))
}

answer <- function(job, args) {
  reply <- tryCatch(
    list(result = as_json(json(do.call(paste0("job_", job), args, envir = environment(answer))))),
    error = function(e) list(problem = conditionMessage(e))
  )
  json(reply)
}
