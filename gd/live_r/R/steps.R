# Records what R computes on the way to an answer, to be set beside what Python computes.

STAGES <- c(
  "filter", "mutate", "transmute", "summarise", "summarize", "reframe", "arrange", "select", "rename",
  "distinct", "count", "group_by", "ungroup", "slice", "slice_head", "slice_tail", "slice_max", "slice_min",
  "head", "left_join", "inner_join", "right_join", "full_join", "anti_join", "semi_join", "merge", "subset",
  "transform", "pivot_longer", "pivot_wider", "drop_na", "complete", "fill", "separate", "pull"
)
IDLE_STAGES <- c("group_by", "ungroup")  # they change no value

written <- function(expr) gsub("\\s+", " ", paste(deparse(expr, width.cutoff = 500), collapse = " "))

# The code with each step passed through `see(step, value)`, which must hand the value back.
with_steps <- function(expr, see, last = TRUE, looped = FALSE) {
  noted <- function(value, code, name = "") as.call(list(see, list(code = code, name = name, looped = looped), value))
  pipeline <- function(expr, name = "", code = written(expr)) {
    magrittr <- head_of(expr) == "%>%"
    if (!magrittr && !(head_of(expr) %in% STAGES && length(expr) > 1)) return(noted(expr, code, name))
    stage <- if (magrittr) expr[[3]] else expr[-2]
    if (head_of(expr[[2]]) %in% c("%>%", STAGES)) expr[[2]] <- pipeline(expr[[2]])
    if (head_of(stage) %in% IDLE_STAGES) expr else noted(expr, written(stage), name)
  }
  inside <- function(at, last, looping = looped) {
    for (i in at) expr[i] <- list(with_steps(expr[[i]], see, last, looping))
    expr
  }
  switch(head_of(expr),
    "{" = {
      expr <- inside(head(seq_along(expr)[-1], -1), FALSE)
      inside(tail(seq_along(expr)[-1], 1), last)
    },
    "if" = , "while" = {
      looped <- looped || head_of(expr) == "while"
      expr[[2]] <- noted(expr[[2]], paste0(head_of(expr), " (", written(expr[[2]]), ")"))
      inside(seq_along(expr)[-(1:2)], last && head_of(expr) == "if")
    },
    "for" = {
      expr[[3]] <- noted(expr[[3]], paste0("for (", expr[[2]], " in ", written(expr[[3]]), ")"), written(expr[[2]]))
      inside(4, FALSE, TRUE)
    },
    "repeat" = inside(2, FALSE, TRUE),
    "<-" = , "=" = `[<-`(expr, 3, list(pipeline(expr[[3]], all.vars(expr[[2]])[1], written(expr)))),
    "return" = if (length(expr) == 2) `[<-`(expr, 2, list(pipeline(expr[[2]], "", written(expr)))) else expr,
    if (last && is.call(expr)) pipeline(expr) else expr
  )
}

# Runs `run(see)`, and gives the first `most` items of each step, in the order first reached.
recorded_steps <- function(run, most) {
  steps <- list()
  see <- function(step, value) {
    parts <- if (is.list(value)) unclass(value) else list(value)
    for (i in seq_along(parts)) {
      part <- parts[[i]]
      if (!is.atomic(part) || is.null(part)) next
      if (!is.null(names(parts))) step$name <- names(parts)[i]
      key <- paste(step$code, step$name)
      if (is.null(steps[[key]])) steps[[key]] <<- list(step = step, width = length(part))
      so_far <- steps[[key]]$items
      if (length(so_far) >= most) next
      items <- if (is.numeric(part) || is.logical(part)) as.vector(part) else as.character(part)
      steps[[key]]$items <<- head(c(so_far, items), most)
    }
    value
  }
  try(suppressMessages(run(see)), silent = TRUE)
  lapply(unname(steps), function(seen) list(seen$step, encode(seen$items), seen$width))
}

# A function's steps, with those of the functions that it calls, on each set of arguments.
job_steps <- function(name, cases, most) {
  env <- environment(shadowed(name, list()))
  current <- NULL
  for (own in setdiff(names(closures(env)), "::")) {
    body(env[[own]], env) <- with_steps(body(env[[own]]), function(...) current(...))
  }
  lapply(cases, function(args) recorded_steps(most = most, function(see) {
    current <<- see
    set.seed(c(args[[".seed"]], 0L)[1])
    args[[".seed"]] <- NULL
    do.call(env[[name]], args, envir = env)
  }))
}
