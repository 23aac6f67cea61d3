# The statements of a lesson, in the order in which Rscript or knitr would run them.

# Each statement of some R code, with its text. One that does not parse costs only its own lines.
statements_in <- function(lines) {
  whole <- tryCatch(parse(text = lines, keep.source = TRUE, encoding = "UTF-8"), error = identity)
  if (!inherits(whole, "error")) {
    return(unname(Map(function(expr, ref) {
      list(expr = expr, code = paste(as.character(ref), collapse = "\n"), line = ref[1])
    }, whole, attr(whole, "srcref"))))
  }
  found <- list()
  first <- 1
  for (last in seq_along(lines)) {
    piece <- tryCatch(parse(text = lines[first:last], keep.source = FALSE), error = conditionMessage)
    unfinished <- is.character(piece) && grepl("unexpected (end of input|INCOMPLETE_STRING)", piece)
    if (unfinished && last < length(lines)) next
    found <- c(found, if (is.character(piece)) {
      problem <- sub("^<text>:[0-9]+:[0-9]+: ([^\n]*).*", "\\1", piece)
      list(list(expr = unparsed(lines[first], problem), code = lines[first], line = first))
    } else {
      statements_in(c(character(first - 1), lines[first:last]))
    })
    first <- last + 1
  }
  found
}

# Stands for code that does not parse: it fails, and loses the name that it seems to assign.
unparsed <- function(line, problem) {
  failure <- call("stop", problem, call. = FALSE)
  name <- regmatches(line, regexec("^\\s*([[:alpha:].][[:alnum:]._]*)\\s*(<-|=)", line))[[1]][2]
  if (is.na(name)) failure else call("<-", as.name(name), failure)
}

# Calls `run` on each statement, with its line in the lesson. knitr decides which chunks count.
walk_document <- function(lines, knitted, env, run) {
  if (!knitted) return(invisible(lapply(statements_in(lines), run)))
  seen <- 0
  run_code <- function(code) for (statement in statements_in(unlist(strsplit(code, "\n")))) {
    places <- grep(trimws(sub("\n.*", "", statement$code)), lines, fixed = TRUE)
    statement$line <- seen <<- c(places[places > seen], rev(places), seen)[1]
    run(statement)
  }
  front <- tryCatch(rmarkdown::yaml_front_matter(textConnection(lines)), error = function(e) NULL)
  if (length(front$params)) {
    run_code(paste("params <-", exact_code(lapply(knitr::knit_params(lines), `[[`, "value") |>
      stats::setNames(names(front$params)))))
  }
  if (isFALSE(front$execute$eval)) knitr::opts_chunk$set(eval = FALSE)
  # Other languages, caches and figures have no part in R's results.
  knitr::knit_engines$set(lapply(knitr::knit_engines$get(), function(engine) function(options) ""))
  knitr::opts_hooks$set(label = function(options) `[<-`(options, c("cache", "dev"), list(0, "pdf")))
  knitr::render_markdown()
  knitr::knit_hooks$set(
    evaluate = function(code, ...) c(list(), run_code(code)),
    evaluate.inline = function(code, ...) paste(run_code(code), collapse = "")
  )
  options(knitr.duplicate.label = "allow")
  knitr::knit(text = lines, envir = env, quiet = TRUE)
}
