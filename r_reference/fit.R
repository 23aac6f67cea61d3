# R's own answer for `fit`: lm or glm, with R parsing the formula and building the design.
fit <- function(formula, data, family = "gaussian") {
  # Levels in Brazilian dictionary order. Setting the locale again undoes it.
  icuSetCollate(locale = "pt_BR")
  on.exit(Sys.setlocale("LC_COLLATE", Sys.getlocale("LC_COLLATE")))

  # Whole numbers name their levels as they do after read.csv: 100000, not 1e+05.
  factor <- function(x) {
    whole <- is.double(x) && all(x == round(x) & abs(x) < 2^31, na.rm = TRUE)
    base::factor(if (whole) as.integer(x) else x)
  }
  as.factor <- function(x) if (is.factor(x)) x else factor(x)
  relevel <- function(x, ref) stats::relevel(factor(x), ref)

  frame <- suppressWarnings(model.frame(
    as.formula(formula, env = environment()), data,
    na.action = na.omit, drop.unused.levels = TRUE
  ))
  x <- suppressWarnings(model.matrix(attr(frame, "terms"), frame))
  y <- model.response(frame)
  if (is.character(y)) y <- base::factor(unclass(y))
  offset <- as.vector(model.offset(frame))
  solve_with <- function(x, ...) {
    suppressWarnings(glm.fit(x, y, offset = offset, family = match.fun(family)(), ...))
  }

  if (family == "gaussian") {
    model <- lm.fit(x, as.numeric(y), offset = offset)
    kept <- !is.na(model$coefficients)
    estimates <- model$coefficients[kept]
    deviance <- sum(model$residuals^2)
    dispersion <- deviance / model$df.residual
  } else {
    # glm ties its test for aliasing to epsilon, and at 1e-14 finds none; so the default decides.
    kept <- !is.na(solve_with(x)$coefficients)
    tight <- list(epsilon = 1e-14, maxit = 100)
    model <- solve_with(x[, kept, drop = FALSE], control = tight)
    # The standard errors belong to the step before the last, hence the restart.
    model <- solve_with(x[, kept, drop = FALSE], control = tight, start = model$coefficients)
    estimates <- model$coefficients
    deviance <- model$deviance
    dispersion <- 1
  }

  coefficients <- std_errors <- setNames(rep(NA_real_, ncol(x)), colnames(x))
  if (any(kept)) {
    coefficients[kept] <- estimates
    std_errors[kept] <- sqrt(dispersion * diag(chol2inv(model$qr$qr, size = model$rank)))
  }
  list(coefficients = coefficients, std_errors = std_errors, nobs = nrow(x), deviance = deviance)
}

# The same on a data frame that R reads from its own file. `columns` are the names as the formula
# spells them, and `data` has any columns of text, such as "R$ 1,50", that stand for numbers.
fit_file <- function(formula, family, path, name, columns, data = list()) {
  found <- new.env()
  tryCatch(found$table <- readRDS(path), error = function(error) load(path, found))
  tables <- Filter(is.data.frame, as.list(found, all.names = TRUE))
  table <- setNames(as.data.frame(tables[[if (nzchar(name)) name else 1]]), unlist(columns))
  table[] <- lapply(table, function(x) {
    if (inherits(x, "integer64")) bit64::as.double.integer64(x) else x  # lm would take its raw bits
  })
  table[names(data)] <- data
  fit(formula, table, family)
}
