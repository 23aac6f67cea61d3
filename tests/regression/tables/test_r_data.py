"""What R saves gives the fit that R gives."""

import numpy as np
import pytest

from gd.errors import InputError
from gd.regression import fit
from gd.regression.tables import r_data, read_table


@pytest.fixture
def save(r, sample, tmp_path):
    """Change R's `d`, save it by R code in which `file` is the path, and read that file."""
    r.load(sample)

    def save(change="0", code="saveRDS(d, file)", name="d.rds", **options):
        r(f"file <- {r.quote(tmp_path / name)}; {change}; {code}; 0")
        return read_table(tmp_path / name, **options)

    return save


@pytest.mark.parametrize(
    ("code", "name"),
    [
        *((f"saveRDS(d, file, compress = '{way}')", "d.rds") for way in ("bzip2", "xz", "zstd")),
        ("saveRDS(d, file, version = 2, compress = FALSE)", "d.rds"),
        ("save(d, k, file = file)", "d.RData"),
        ("save(d, k, file = file, ascii = TRUE)", "d.rda"),
    ],
)
def test_columns_keep_their_types(r, save, code, name):
    change = """d <- transform(d, assunto = factor(assunto, rev(unique(assunto))), ok = tempo > 300,
        grau = ordered(pmin(recursos, 4)), dia = as.Date("2020-01-01") + seq_along(ano),
        hora = as.POSIXct("2020-01-01", "UTC") + 1e5 * round(sqrt(tempo)), vara = as.character(ano));
        for (j in seq_along(d)) d[j, j] <- NA; class(d) <- c("tbl_df", "tbl", "data.frame"); k <- 1"""
    formula = "tempo ~ assunto + comarca + ok + grau + dia + hora + vara + recursos"
    r.assert_agrees(fit(formula, save(change, code, name)), formula)


FACTOR = "d$x <- factor(d$assunto)"


@pytest.mark.parametrize(
    ("change", "terms"),
    [
        ("d$x <- scale(d$valor)", "x"),
        ("d$x <- addNA(replace(d$assunto, 1:9, NA))", "x + is.na(x)"),
        ("d$x <- as.difftime(d$recursos, units = 'weeks')", "x"),
        ("d$x <- as.Date('9999-12-31') - d$recursos", "x"),
        ("d$x <- as.character(replace(d$ano, 1, NA))", "x"),
        ("d$x <- as.POSIXct('2020-01-01 23:00', 'America/Sao_Paulo') + d$valor", "as.Date(x)"),
        (f"{FACTOR}; contrasts(d$x) <- contr.sum(nlevels(d$x))", "x * valor"),
        (f"{FACTOR}; contrasts(d$x) <- contr.sum(nlevels(d$x))", "factor(x)"),
        (f"{FACTOR}; contrasts(d$x) <- contr.sum(nlevels(d$x))", "0 + x"),
        (f"{FACTOR}; contrasts(d$x) <- 'contr.sum'; d$tempo[d$x == d$x[1]] <- NA", "x"),
        (f"{FACTOR}; contrasts(d$x, 1) <- cbind(trend = seq_along(levels(d$x)))", "as.factor(x)"),
        *(
            (f"{FACTOR}; contrasts(d$x) <- 'contr.{name}'", "x")
            for name in ("sum", "helmert", "SAS", "poly", "treatment")
        ),
    ],
)
def test_a_column_means_what_it_means_to_lm(r, save, change, terms):
    result = fit(f"tempo ~ {terms}", save(change))
    expected = r(f"icuSetCollate(locale = 'pt_BR'); coef(lm(tempo ~ {terms}, d, tol = 1e-10))")
    assert list(result.params.index) == list(expected.index)
    np.testing.assert_allclose(result.params, expected, rtol=1e-7)


def test_integer64_is_whole_numbers(save):
    table = save("d <- data.frame(x = bit64::as.integer64(c('-5', NA, '9007199254740992')))")
    np.testing.assert_array_equal(table["x"], [-5, np.nan, 2**53])


@pytest.mark.parametrize("marked", ["'latin1'", "'unknown'"])
def test_windows_text_keeps_its_accents(save, sample, marked):
    table = save(
        f"d$assunto <- iconv(d$assunto, 'UTF-8', 'CP1252'); Encoding(d$assunto) <- {marked}"
    )
    assert list(table["assunto"]) == list(sample["assunto"])


@pytest.mark.parametrize(
    "column",
    ["as.list(d$ano)", "cbind(d$ano, 1)", "as.raw(1)", "1i", "d[1:2]", "as.POSIXlt(d$ano)"],
)
def test_an_odd_column_matters_only_if_it_is_used(r, save, column):
    table = save(f"d$x <- {column}")
    r.assert_agrees(fit("tempo ~ valor", table), "tempo ~ valor")
    with pytest.raises(InputError, match="x does not hold one number or text in each row"):
        fit("tempo ~ x", table)


def test_functions_models_and_other_tables_in_a_workspace_are_passed_over(save):
    others = """f <- compiler::cmpfun(function(x) lapply(x, function(y) y)); g <- lapply;
        m <- glm(recursos ~ ano, poisson, d); bytes <- as.raw(1:3); e <- as.environment('package:stats')"""
    assert len(save(others, "save(f, g, m, bytes, e, d, file = file)", "a.rda")) == 300
    two = "few <- d[1:5, ]", "save(d, few, file = file)", "a.rda"
    with pytest.raises(InputError, match="Choose with --sheet: d, few"):
        save(*two)
    assert len(save(*two, sheet="few")) == 5


def test_a_row_of_totals_is_named(save):
    with pytest.raises(InputError, match="row 301 looks like a row of totals"):
        save("d[301, 'comarca'] <- 'Total'; d$comarca <- factor(d$comarca)")


def test_a_file_with_no_table_or_too_much_is_explained(read, save, monkeypatch):
    with pytest.raises(InputError, match="not R data"):
        read("y,x\n1,2", "d.rds")
    with pytest.raises(InputError, match="holds no data frame"):
        save("d <- 1")
    monkeypatch.setattr(r_data, "MAX_UNPACKED", 1000)
    with pytest.raises(InputError, match="unpacks to over"):
        save("d <- data.frame(x = numeric(1000))")
