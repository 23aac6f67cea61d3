# Runs a suite's script on a case.

FEW_COLUMNS <- 4  # of a wider table, only those that the script names are followed

# Notes a number so near a tie that the order of the arithmetic decides how it is rounded.
wary_round <- function(world) function(x, digits = 0, ...) {
  if (is.double(x) && !is.object(x)) {
    exact <- digits == 0 & x %% 1 == 0.5  # everyone has such a tie, and must break it as R does
    apart <- round(x * (1 + 2^-46), digits) != round(x * (1 - 2^-46), digits)
    if (any(apart & !exact, na.rm = TRUE)) note(world, ".tie")
  }
  round(x, digits, ...)
}

# Notes a sample whose values are all the same.
wary_spread <- function(name, world) function(...) {
  spread <- get(name, globalenv(), mode = "function")(...)
  if (identical(spread, 0)) note(world, ".flat")
  spread
}

# Past its outer breaks, cut gives NA, which a table then hides.
wary_cut <- function(x, ...) {
  bands <- cut(x, ...)
  if (sum(is.na(bands)) > sum(is.na(x))) warning("a value is in no band")
  bands
}

# Where a model loses a term, each library picks other coefficients.
warn_if_deficient <- function(model) {
  if (is_deficient(model)) warning("the model has lost a term")
  model
}

# R's sorts, with ties in the opposite order: an answer that then changes hangs on an accident.
SORTS_FROM_THE_END <- list(
  arrange = function(.data, ...) dplyr::arrange(.data[rev(seq_len(nrow(.data))), , drop = FALSE], ...),
  sort = function(x, ...) sort(rev(x), ...),
  order = function(...) {
    args <- list(...)
    keys <- if (is.null(names(args))) TRUE else !nzchar(names(args))
    args[keys] <- lapply(args[keys], rev)
    length(args[keys][[1]]) + 1L - do.call(order, args)
  }
)

job_load_script <- function(script) {
  state$script <- statements_in(strsplit(script, "\n")[[1]])
  length(state$script)
}

detach_since <- function(path) {
  for (name in grep("^package:", setdiff(search(), path), invert = TRUE, value = TRUE)) detach(name, character.only = TRUE)
}

with_typed <- function(expr, place, typed, typed_at) {
  if (!is.na(at <- match(place, unlist(typed_at)))) expr[[3]] <- call("quote", typed[[at]])
  expr
}

# `given` has the paths of files, and the tables. `typed` has values in place of those that the
# statements at `typed_at` assign; the values of `taken` after the statements at `taken_at` are sent back.
# With `only`, just those statements run.
job_replay <- function(given, typed, typed_at, taken_at, taken, results, only, shift, epsilon, from_the_end, jitter, seconds) {
  world <- surroundings(as.list(given), shift)
  world$shims$round <- wary_round(world)
  world$shims$cut <- wary_cut
  list2env(sapply(c("sd", "var"), wary_spread, world), world$shims)
  list2env(sapply(MODELS, fitting, then = warn_if_deficient), world$shims)
  # An answer of glm's is no more exact than the gap to where it would stop otherwise.
  if (epsilon) {
    world$shims$glm <- fitting("glm", list(epsilon = epsilon, maxit = 200))
    world$shims$fisher.test <- solving(stats::fisher.test, function(...) stats::uniroot(..., tol = epsilon))
  }
  if (from_the_end) list2env(SORTS_FROM_THE_END, world$shims)
  if (jitter) list2env(jittering(jitter - 1), world$shims)
  path <- search()
  on.exit(detach_since(path))
  start_stream(shift)
  values <- list()
  before <- list()
  steps <- lapply(unlist(only) %||% seq_along(state$script), function(i) {
    statement <- state$script[[i]]
    statement$expr <- with_typed(statement$expr, i, typed, typed_at)
    before[[i]] <<- as.list(world$env, all.names = TRUE)
    done <- step(world, statement, seconds)
    if (!is.null(done$error)) world$lost <- union(world$lost, may_assign(statement$expr))
    for (at in which(unlist(taken_at) == i)) values[[at]] <<- encode(world$env[[taken[[at]]]])
    done
  })
  if (!length(only)) state$last_replay <- list(world = world, before = before, steps = steps)
  list(steps = steps, taken = values, results = lapply(results, function(name) encode(world$env[[name]])))
}

# Puts watchers in a copy of some statements, and gives their sites.
job_script_sites <- function(places) {
  state$sites <- list()
  state$watched <- lapply(state$script, `[[`, "expr")
  for (at in unlist(places)) state$watched[[at]] <- watched_code(state$watched[[at]], at)
  state$script_sites <- state$sites
}

# Runs `only` some statements under watch, and gives the marks made. `measure` may ask for the gaps
# too: "first", or "again", which holds each test to its first outcome.
job_watch <- function(given, typed, typed_at, only, shift, seconds, measure) {
  world <- surroundings(as.list(given), shift)
  list2env(WATCHERS, world$shims)
  state$sites <- state$script_sites
  start_watching()
  state$gaps <- if (nzchar(measure)) list()
  if (measure == "first") state$first <- new.env()
  path <- search()
  on.exit({
    state$gaps <- NULL
    detach_since(path)
  })
  start_stream(shift)
  for (at in unlist(only)) {
    watch_names(world, mentioned(state$script[[at]]$expr, world$env))
    attempt(world, with_typed(state$watched[[at]], at, typed, typed_at), seconds)
  }
  list(marks = json_array(marks_made()), sides = json_array(doubles(state$sides)), gaps = as_object(lapply(state$gaps, function(gaps) json_array(doubles(replace(gaps, !is.finite(gaps), NA))))))
}

# Makes the mutants of each result's own statements. `slices` are all the statements behind it.
job_script_mutants <- function(results, owned, slices, most) {
  made <- Map(function(result, own, slice) {
    found <- lapply(unlist(own), function(at) {
      lapply(expression_mutants(state$script[[at]]$expr), c, list(at = at, result = result, slice = unlist(slice)))
    })
    found <- unlist(found, recursive = FALSE)
    spread <- function(some, most) some[unique(round(seq(1, length(some), length.out = min(most, length(some)))))]
    # Another number is the least likely slip, and there are many such mutants.
    nudges <- vapply(found, function(mutant) mutant$nudge, NA)
    others <- spread(found[!nudges], most - min(sum(nudges), most %/% 4))
    c(others, spread(found[nudges], most - length(others)))
  }, results, owned, slices)
  state$script_mutants <- unlist(unname(made), recursive = FALSE)
  lapply(state$script_mutants, function(m) list(result = m$result, name = m$name, change = json_strings(m$change)))
}

# Whether each of some mutants changes its result, in the case that was replayed last.
job_exposed <- function(mutants, seconds) {
  last <- state$last_replay
  world <- last$world
  final <- as.list(world$env, all.names = TRUE)
  lapply(state$script_mutants[unlist(mutants)], function(mutant) {
    list2env(last$before[[mutant$at]], world$env)
    for (at in mutant$slice[mutant$slice >= mutant$at]) {
      as_it_was <- at != mutant$at && (last$steps[[at]]$draws || last$steps[[at]]$literal)
      if (as_it_was) {
        list2env(c(last$before, list(final))[[at + 1]][may_assign(state$script[[at]]$expr)], world$env)
      } else if (!is.null(attempt(world, if (at == mutant$at) mutant$expr else state$script[[at]]$expr, seconds))) {
        return(TRUE)
      }
    }
    parts <- lapply(list(world$env[[mutant$result]], final[[mutant$result]]), function(x) bare(plainer(x)))
    !isTRUE(all.equal(parts[[1]], parts[[2]], tolerance = 1e-6))
  })
}

# What each of some statements computed on the way, in the case that was replayed last.
job_script_steps <- function(places, most) {
  last <- state$last_replay
  env <- last$world$env
  spoken <- unlist(lapply(state$script, function(statement) words_in(statement$expr)))
  lapply(unlist(places), function(at) recorded_steps(most = most, function(see) {
    # As Python's are seen: a table by its columns, and a model or a test not at all.
    follow <- function(step, value) {
      shown <- if (is.matrix(value) && !is.null(colnames(value))) as.data.frame.matrix(value) else value
      if (is.data.frame(shown) && ncol(shown) > FEW_COLUMNS) shown <- shown[names(shown) %in% spoken]
      if (NROW(shown) <= most && (is.atomic(shown) || is.data.frame(shown))) see(step, shown)
      value
    }
    expr <- state$script[[at]]$expr
    list2env(last$before[[at]], env)
    if (!is_assignment(expr) || !is.call(expr[[2]])) return(eval(with_steps(expr, follow), env))
    eval(expr, env)  # it sets a part, as `base$x[rows] <- 0` does: the step is what that changed
    name <- assigned_root(expr[[2]])
    now <- env[[name]]
    if (is.data.frame(now)) now <- now[!vapply(names(now), function(n) identical(now[[n]], last$before[[at]][[name]][[n]]), NA)]
    follow(list(code = written(expr), name = name, looped = FALSE), now)
  }))
}
