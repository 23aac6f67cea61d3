# Finds and installs packages for `setup-r`. The first line of the input names a job, and the other
# lines are its arguments, which stay text. The job's answer is printed, an item a line.

# Where R itself would install: the first library, or else the user's own.
job_library <- function(...) {
  if (file.access(.libPaths()[1], 2) != 0) {
    own <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1]
    dir.create(own, recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(own, .libPaths()))
  }
  .libPaths()[1]
}

job_missing <- function(names) setdiff(names, c("R", .packages(all.available = TRUE)))

repositories <- function() {
  chosen <- Sys.getenv("GD_PARITY_CRAN")
  repos <- if (nzchar(chosen)) chosen else getOption("repos")
  replace(repos, repos == "@CRAN@", getCRANmirrors(local.only = TRUE)$URL[1])
}

# What CRAN's packages of these names directly need.
job_needs <- function(names) {
  index <- tryCatch(suppressWarnings(available.packages(repos = repositories())), error = \(e) NULL)
  if (!NROW(index)) {
    stop("CRAN (", toString(repositories()), ") could not be reached for ", toString(names),
         ". Check the connection, or give --package a folder or a .tar.gz.", call. = FALSE)
  }
  if (length(absent <- setdiff(names, rownames(index)))) {
    alike <- rownames(index)[tolower(rownames(index)) %in% tolower(absent)]
    mend <- "Check the spelling; for a package on GitHub, write owner/repo."
    stop("CRAN has no ", toString(absent), " for R ", getRversion(), ". ",
         if (length(alike)) paste0("Did you mean ", toString(alike), "?") else mend, call. = FALSE)
  }
  unique(unlist(tools::package_dependencies(names, index), use.names = FALSE))
}

job_install <- function(names) {
  install.packages(names, job_library(), repositories())
  if (length(job_missing(names))) quit(status = 1)  # install.packages only warns
}

options(timeout = max(600, getOption("timeout")))  # packages of data are large
input <- readLines("stdin")
answer <- get(paste0("job_", input[1]))(input[-1])
writeLines(c("-- answer --", answer))  # the user's profile may have printed before this
