# Loads a suite's R source and calls its functions. Each job_* answers one request from Python.

state <- new.env()

dictionary_order <- function() if (capabilities("ICU")) icuSetCollate(locale = "pt_BR")

job_start <- function() {
  compiler::enableJIT(0)  # most mutants run too briefly to repay compiling
  mem.maxVSize(4096)
  options(device = function(...) grDevices::pdf(NULL), keep.source = FALSE, warn = -1, readr.show_col_types = FALSE)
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

# The function, among copies of the others that it calls. `shadows` replace functions of R's own.
# `changed` replaces some of the suite's, and each of those is passed through `prepare`.
shadowed <- function(name, shadows = list(), changed = list(), prepare = identity) {
  if (length(shadows)) shadows$`::` <- function(package, name) {
    name <- as.character(substitute(name))
    if (name %in% names(shadows)) shadows[[name]] else getExportedValue(as.character(substitute(package)), name)
  }
  env <- list2env(shadows, parent = list2env(c(WATCHERS, .gd_tick = tick, .gd_count = counted), parent = state$env))
  functions <- reachable(name)
  functions[names(changed)] <- changed
  for (each in names(functions)) {
    is_own <- identical(environment(reference(each)), state$env)  # not made by another function
    env[[each]] <- if (is_own) `environment<-`(prepare(functions[[each]]), env) else reference(each)
  }
  env[[name]]
}

# The same, with its work counted.
variant_of <- function(name, shadows = list(), changed = list()) shadowed(name, shadows, changed, metered)

# The function `name`, with `f` in the place of `part`: itself, or one that it calls.
with_part <- function(name, part, f) variant_of(name, changed = stats::setNames(list(f), part))

variant <- function(name, id) {
  key <- paste(name, id)
  if (is.null(state$variants[[key]])) {
    state$variants[[key]] <- switch(sub(" .*", "", id),
      plain = variant_of(name),
      traced = with_part(name, name, traced(reference(name))),
      watched = {
        state$sites <- list()
        variant_of(name, noting_undefined(name), lapply(reachable(name), with_watchers))
      },
      jittered = jittered(name, as.integer(sub(".* ", "", id))),
      settled = settled(name)
    )
  }
  state$variants[[key]]
}

# Such an error says what this machine lacks, and is never R's answer.
ABSENT <- "could not find function|no package called|object .* not found|not an exported object"

# The argument `.seed` is no parameter: the random stream starts from it.
outcome <- function(f, args, seconds, fuel = Inf) {
  list2env(list(clock = FALSE, passes = 0L, path = list(), work = 0, fuel = fuel, meant = FALSE), state)
  start_watching()
  if (!is.null(attr(f, "restart"))) attr(f, "restart")()
  warned <- NULL
  refused <- FALSE
  set.seed(c(args[[".seed"]], 0L)[1])
  stream <- globalenv()$.Random.seed
  args[[".seed"]] <- NULL
  result <- tryCatch({
    setTimeLimit(cpu = seconds)
    value <- withCallingHandlers(
      do.call(f, args, envir = environment(f)),  # where S3 methods are found
      warning = function(w) if (!state$meant) warned <<- conditionMessage(w),
      message = function(m) tryInvokeRestart("muffleMessage"),
      error = function(e) refused <<- state$meant
    )
    setTimeLimit()
    if (is.vector(value) && sum(lengths(value)) > 1e6) stop("the result has over a million values")
    list(value = encode(value), message = warned, path = recorded_path())
  }, spent = function(e) list(kind = "timeout"), error = function(e) {
    message <- conditionMessage(e)
    if (grepl("reached CPU time limit", message)) list(kind = "timeout") else list(kind = "error", message = message)
  })
  setTimeLimit()
  flags <- c(
    if (!identical(stream, globalenv()$.Random.seed)) "random", if (state$clock) "clock",
    if (identical(result$kind, "error")) c(if (refused) "refused", if (grepl(ABSENT, result$message)) "absent")
  )
  json(c(result, list(
    passes = if (state$passes) state$passes, work = as.integer(min(state$work, 2e9)), flags = json_strings(flags),
    marks = if (length(state$marks)) json_array(marks_made()), sides = if (length(state$sides)) json_array(doubles(state$sides)),
    undefined = if (state$undefined) TRUE, condition = if (length(state$condition)) as_json(doubles(state$condition))
  )))
}

# Every variant on every set of arguments. A call ends once it has done `fuel` units of work.
job_run <- function(name, variants, cases, seconds, fuel = Inf) {
  runs <- lapply(variants, function(id) lapply(cases, outcome, f = variant(name, id), seconds, fuel))
  json_array(unlist(runs))
}

answer <- function(job, args) {
  reply <- tryCatch(
    list(result = as_json(json(do.call(paste0("job_", job), args, envir = environment(answer))))),
    error = function(e) list(problem = conditionMessage(e))
  )
  json(reply)
}
