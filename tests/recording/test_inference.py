import pytest

from gd.recording.inputs.domain import written
from gd.recording.inputs.inference import infer
from gd.recording.inputs.source import read_source
from gd.values.value import Value

# The source, a call, a slot, terms that its domain has, and terms that it lacks.
DOMAINS = [
    ("f <- function(x) sum(x)", "f(c(3, 1, 2))", "x", ["whole numbers", "above 0"], ["may be missing"]),
    ("f <- function(x) sum(x, na.rm = TRUE)", "f(c(3, 1, 2))", "x", ["may be missing"], []),
    ("g <- function(v) v[!is.na(v)]; f <- function(x, w) sum(g(x)) * sum(w)", "f(c(3, 1), c(5, 2, 4))", "w", [], ["may be missing"]),
    ("f <- function(x) if (x < 0) 1 else x", "f(2.5)", "x", ["numbers"], ["above 0", "at least 0"]),
    ("f <- function(x) if (x == 0) 1 else 1 / x", "f(2.5)", "x", ["at least 0"], []),
    ("f <- function(n) { i <- 0; while (i < n) i <- i + 2; i }", "f(5)", "n", ["above 0"], []),
    ("f <- function(a, b) pmax(a - b, 0)", "f(9, 4)", "b", ["above 0"], ["less than a"]),
    ("f <- function(a, b) 100 / (a - b)", "f(9, 4)", "b", ["less than a"], []),
    ("f <- function(x, lo, hi) pmin(pmax(x, lo), hi)", "f(c(4, 30, 9), 5, 20)", "lo", ["less than hi"], []),
    ("f <- function(x) if (length(x) == 0) 0 else mean(x)", "f(c(3, 1))", "x", ["length at least 0"], []),
    ("f <- function(x, y) ifelse(x > 3, y, 0)", "f(c(5, 1, 4), c(2, 9, 7))", "y", ["as long as x"], []),
    ("f <- function(x, y) mean(x) - mean(y)", "f(c(5, 1, 4), c(2, 9, 7))", "y", ["length at least 1"], ["as long as x"]),
    ("f <- function(x, y) mean(x - y)", "f(c(5, 1, 4), c(2, 9, 7))", "y", ["as long as x"], []),
    ("f <- function(x) mean(x)", "f(c(1, 2, 5, 9))", "x", [], ["increasing"]),
    ("f <- function(x) diff(x)", "f(c(1, 2, 5, 9))", "x", ["increasing"], []),
    ("f <- function(v, limits) sum(v > limits)", "f(7, c(1, 5, 9))", "limits", ["increasing", "no repeats"], []),
    ("f <- function(x, k) sapply(k:length(x), function(i) x[i])", "f(c(4, 1, 7), 2)", "k", ["above 0", "up to the length of x", "a size"], []),
    ("f <- function(won) mean(won)", "f(c(1, 0, 1))", "won", ["one of 0, 1"], []),
    ("f <- function(p) log(p / (1 - p))", "f(0.2)", "p", ["above 0", "below 1"], []),
    ("f <- function(w) max(w)", "f(c(0.5, 0.2, 0.3))", "w", ["adds up to 1"], []),
    ("f <- function(k = c('a', 'b')) match.arg(k)", "f()", "k", ["one of 'a', 'b'"], []),
    ("f <- function(t) grepl('a', tolower(trimws(t)))", "f('Dano')", "t", ["text", "any case", "outer blanks"], ["inner blanks"]),
    ("f <- function(d) setNames(d$v * 2, d$id)", "f(data.frame(id = c('a', 'b', 'c'), v = c(2, 1, 3)))", "d.id", ["no repeats"], []),
    ("f <- function(d) tapply(d$v, d$id, sum)", "f(data.frame(id = c('a', 'b', 'c'), v = c(2, 1, 3)))", "d.id", [], ["no repeats"]),
    ("f <- function(d) d$v[d$step == 2]", "f(data.frame(id = c('a', 'a', 'b', 'b'), step = c(1, 2, 1, 2), v = c(20, 900, 75, 400)))", "d.v", [], ["no repeats"]),
    ("f <- function(d) split(d$v, d$id)[[1]][d$step]", "f(data.frame(id = c('a', 'a', 'b', 'b'), step = c(1, 2, 1, 2), v = c(2, 9, 7, 4)))", "d.step", ["no repeats within d.id"], []),
    ("f <- function(d) d$days > 30", "f(data.frame(days = c(10, 45, 70)))", "d.days", ["beyond: missing, zero"], ["increasing", "no repeats"]),
    ("f <- function(d) coef(lm(y ~ x, d))", "f(data.frame(x = sin(1:30), y = cos(1:30)))", "d", ["length at least 12"], []),
    ("f <- function(x, cut = 0.1) mean(x, trim = cut)", "f(c(3, 1, 2))", "cut", ["below 0.5"], []),
    ("f <- function(k, n) if (any(c(k, n - k) == 0)) 0 else k / n", "f(4, 9)", "k", ["not after n"], []),
    ("f <- function(k, n) { p <- k / n; p * (1 - p) / n }", "f(4, 9)", "k", ["not after n"], []),
    ("f <- function(k, n) prop.test(k, n)$p.value", "f(40, 90)", "k", ["not after n"], []),
    ("f <- function(x) sum(floor(x))", "f(c(30, 12))", "x", ["numbers"], ["whole numbers"]),
    ("f <- function(d) ceiling(d$x)", "f(data.frame(x = c(30, 12)))", "d.x", ["numbers"], ["whole numbers"]),
    ("f <- function(x) floor(x / 7) + round(x, -1) + round(mean(x))", "f(c(30, 12))", "x", ["whole numbers"], []),
    ("f <- function(d) tidyr::pivot_longer(d, c(a, b), values_drop_na = TRUE)", "f(data.frame(a = c(3, 1), b = c(5, 9)))", "d.a", ["may be missing"], []),
    ("f <- function(who, n) max(n[who != 'b']) > 1e9", "f(c('a', 'b', 'c'), c(5, 1, 4))", "n", ["as long as who"], []),
    ("f <- function(x, y) any(ifelse(x > 0, y, 0) > 0)", "f(c(5, 1, 4), c(2, 9, 7))", "y", ["as long as x"], []),
    ("f <- function(x, y) sum(x[x > mean(y)])", "f(c(5, 1, 4), c(2, 9, 7))", "y", [], ["as long as x"]),
    ("f <- function(a, b) { j <- merge(a, b, by = 'k', all = TRUE); j[is.na(j)] <- 0; sum(j$v.x - j$v.y) }", "f(data.frame(k = c('a', 'b'), v = c(3, 1)), data.frame(k = c('b', 'a'), v = c(7, 4)))", "a.v", [], ["may be missing"]),
    ("f <- function(v, rates) v * sum(rates, na.rm = TRUE)", "f(900, 0.89)", "rates", ["length at least 1", "may be missing"], []),
    ("f <- function(v, rate) sum(v * rate, rate) + max(v, 0)", "f(900, 0.89)", "rate", [], ["length at least 1"]),
    ("f <- function(t) length(utf8ToInt(t)) == 5", "f('123-45')", "t", ["any length"], []),
    ("f <- function(new, old) new / old - 1", "f(4, 9)", "new", [], ["not after old"]),
    ("f <- function(x, up = 0, down = 0) x * (up - down)", "f(9, up = 1)", "down", ["at least 0"], ["not after up"]),
    ("f <- function(x, up = 0, down = 0) x * (up - down)", "f(9, up = 1)", "up", ["at least 0"], ["one of 0, 1"]),
    ("f <- function(x, k = length(x)) head(x, k)", "f(c(3, 1, 2))", "k", ["a size"], []),
    ("f <- function(x, sep = ', ') paste(x, collapse = sep)", "f(c('a', 'b'))", "sep", ["one of ', ', '-', '/'"], []),
    ("f <- function(p = '[0-9]') grepl(p, 'a1')", "f()", "p", ["labels"], []),
    ("f <- function(why = 'sem causa') trimws(why) == 'justa'", "f()", "why", ["text", "outer blanks"], []),
    ("f <- function(x) sum(x != dplyr::lag(x), na.rm = TRUE)", "f(c(3, 1, 1))", "x", [], ["may be missing"]),
    ("f <- function(t) is.na(stringr::str_extract(t, 'a+'))", "f(c('casa', 'rio'))", "t", [], ["may be missing"]),
    ("f <- function(a, b) { d <- merge(a, b, all.x = TRUE); sum(d$w, na.rm = TRUE) }", "f(data.frame(k = c('x', 'y')), data.frame(k = 'x', w = 5))", "b.w", [], ["may be missing"]),
    ("f <- function(d) sum(abs(d$a - d$b))", "f(data.frame(a = c(3, 9, 4), b = c(5, 2, 8)))", "d.a", ["above 0"], []),
    ("f <- function(a, b) c(grepl('x', a, ignore.case = TRUE), grepl('x', b))", "f('um x', 'um y')", "b", ["text"], ["any case"]),
    ("f <- function(m) sum(rowSums(m) > 0) / min(dim(m))", "f(matrix(c(3, 1, 4, 1, 5, 9), 2))", "m", ["any width", "at least 0", "length at least 2"], []),
    ("f <- function(v, wage = 1500) cut(v / wage, c(0, 20, Inf))", "f(c(8000, 45000, 3000))", "wage", ["above 0"], []),
    ("f <- function(won, lost) chisq.test(cbind(won, lost))$p.value", "f(c(420, 300, 550), c(780, 800, 700))", "won", ["beyond: missing, zero, integer"], []),
    ("f <- function(d) tidyr::replace_na(d, list(v = 0))", "f(data.frame(k = c('a', 'b'), v = c(3, 1)))", "d.v", ["may be missing"], []),
    ("f <- function(d) tidyr::replace_na(d, list(v = 0))", "f(data.frame(k = c('a', 'b'), v = c(3, 1)))", "d.k", [], ["may be missing"]),
    ("f <- function(sizes, n) pmin(n * sizes / sum(sizes), sizes)", "f(c(50, 32, 14, 6), 80)", "sizes", [], ["decreasing"]),
    ("f <- function(p, margin = 0.05) p / margin^2", "f(0.3)", "margin", ["above 0"], ["beyond: zero"]),
    ("f <- function(d) dplyr::count(tidyr::pivot_longer(d, -court), court, wt = value)", "f(data.frame(court = c('a', 'b'), y1 = c(3, 1), y2 = c(2, 5)))", "d.court", ["no repeats"], []),
    ("f <- function(size) table(forcats::fct_relevel(size, 'small'))", "f(c('small', 'large', 'small'))", "size", ["one of 'small', 'large'"], []),
    ("f <- function(n, mu) mean(rnorm(n, mu))", "f(1000, 50)", "n", ["a size", "at most 2003"], []),
    ("f <- function(m) sum(m[, 1] * m[, 2])", "f(matrix(c(3, 1, 4, 1, 5, 9), 3))", "m", [], ["any width"]),
    ("f <- function(d) tapply(d$age * d$v, d$who, sum)", "f(data.frame(who = c('a', 'b', 'a', 'c'), age = c(44, 61, 44, 39), v = c(300, 410, 250, 500)))", "d.age", ["one for each d.who"], []),
    ("f <- function(d) tapply(d$v, d$who, sum)", "f(data.frame(who = c('a', 'b', 'a', 'c'), v = c(500, 400, 500, 300)))", "d.v", [], ["one for each d.who"]),
    ("f <- function(a, n) rank(ifelse(n > 5, a / n, NA), na.last = 'keep')", "f(c(3, 1, 2), c(9, 4, 7))", "a", [], ["may be missing"]),
    ("f <- function(a, b) sum(a$v) - sum(b$v, na.rm = TRUE)", "f(data.frame(v = c(30, 10)), data.frame(v = c(2, NA)))", "a.v", [], ["may be missing"]),
    ("f <- function(d, k) dplyr::slice_max(d, v, n = k)", "f(data.frame(v = c(30, 10, 20)), 2)", "d.v", [], ["a size"]),
    ("f <- function(d, k) dplyr::slice_max(d, v, n = k)", "f(data.frame(v = c(30, 10, 20)), 2)", "k", ["a size"], []),
    ("f <- function(d) cumsum(d$v[order(d$day)])", "f(data.frame(day = c(40, 5, 19), v = c(3, 1, 2)))", "d.day", ["beyond: zero"], []),
    ("f <- function(a, b) merge(a, dplyr::count(b, k))", "f(data.frame(k = c('x', 'y', 'z')), data.frame(k = c('x', 'z')))", "a.k", ["no repeats"], []),
    ("f <- function(a, b) merge(a, dplyr::count(b, k))", "f(data.frame(k = c('x', 'y', 'z')), data.frame(k = c('x', 'z')))", "b.k", [], ["no repeats"]),
    ("f <- function(v, g) tapply(v, g, sum, na.rm = TRUE)", "f(c(3, 1, 2), c('a', 'b', 'a'))", "g", [], ["may be missing"]),
    ("g <- function(v) v %in% c('sim', 'nao'); f <- function(v) table(v)", "f(c('sim', 'nao', 'abst'))", "v", ["one of 'sim', 'nao', 'abst'"], ["other labels too"]),
    ("f <- function(v, free = 50) sum(v[v > free])", "f(c(30, 80, 200))", "v", [], ["increasing"]),
    ("f <- function(d) d$k[complete.cases(d[, c('v')])]", "f(data.frame(k = c(9, 4), v = c(3, 1)))", "d.k", [], ["may be missing"]),
    ("f <- function(d) d$k[complete.cases(d[, c('v')])]", "f(data.frame(k = c(9, 4), v = c(3, 1)))", "d.v", ["may be missing"], []),
    ("f <- function(v, cut = 75) sum(100 * cumsum(v) >= cut * sum(v))", "f(c(3, 1, 2))", "cut", ["at most 100"], []),
    ("f <- function(d, of = 'a') sum(d$k == of)", "f(data.frame(k = c('a', 'b', 'a')))", "of", ["one of 'a', 'b', 'outro'"], []),
    ("f <- function(d) { m <- merge(d, d, by = 'k', suffixes = c('_a', '_b')); m$v_a / (m$v_b == 0) }", "f(data.frame(k = c('x', 'y'), v = c(30, 10)))", "d.v", ["at least 0"], []),
    ("f <- function(a, b) { s <- 0; for (i in seq_along(a)) if (a[i] == 777) s <- s + b[i]; s }", "f(c(3, 777, 2), c(9, 4, 7))", "b", ["as long as a"], []),
    ("f <- function(votes) votes / sum(votes)", "f(c(PA = 300, PB = 120, PC = 410))", "votes", ["any names"], []),
    ("f <- function(votes) sapply(votes, sum)", "f(list(norte = c(3, 1), sul = c(9, 4, 7)))", "votes", ["any names"], []),
    ("f <- function(x) x[['low']] / sum(x)", "f(c(low = 3, high = 1))", "x", [], ["any names"]),
    ("f <- function(x, k) x[k]", "f(c(SP = 3, RJ = 1), c('RJ', 'SP'))", "x", [], ["any names"]),
    ("f <- function(d) setNames(rowSums(d[-1]), d$id)", "f(data.frame(id = c('a', 'b'), q1 = c(3, 1), q2 = c(2, 5)))", "d", ["beyond: columns"], []),
    ("f <- function(d) dplyr::filter(tidyr::pivot_longer(d, -id, values_to = 'v'), v != 0)", "f(data.frame(id = c('a', 'b'), y1 = c(30, 10), y2 = c(20, 50)))", "d.y2", ["at least 0"], []),
    ("f <- function(m) sum(diag(m)) / sum(m)", "f(matrix(c(3, 1, 4, 1, 5, 9, 2, 6, 5), 3))", "m", ["any square"], ["symmetric"]),
    ("f <- function(m) sum(diag(m)) / sum(m)", "f(matrix(c(3, 1, 4, 5), 2))", "m", [], ["any square"]),
    ("f <- function(m) rowSums(m)", "f(matrix(c(0, 1, 4, 1, 0, 9, 4, 9, 0), 3))", "m", ["symmetric", "fixed diagonal"], []),
    ("f <- function(x) is.na(dplyr::nth(x, 2))", "f(c(3, 1, 2))", "x", [], ["may be missing"]),
    ("f <- function(d) dplyr::mutate(d, t = rowSums(dplyr::across(dplyr::starts_with('q')), na.rm = TRUE))", "f(data.frame(q1 = c(3, 1), q2 = c(2, 5), cap = c(9, 4)))", "d.q2", ["may be missing"], []),
    ("f <- function(d) dplyr::mutate(d, t = rowSums(dplyr::across(dplyr::starts_with('q')), na.rm = TRUE))", "f(data.frame(q1 = c(3, 1), q2 = c(2, 5), cap = c(9, 4)))", "d.cap", [], ["may be missing"]),
    ("f <- function(d) dplyr::mutate(d, dplyr::across(-id, ~ sum(.x, na.rm = TRUE)))", "f(data.frame(id = c('a', 'b'), q1 = c(3, 1), q2 = c(2, 5)))", "d.id", [], ["may be missing"]),
    ("f <- function(v) sum(unlist(v) == 'sim') - sum(unlist(v) == 'nao')", "f(list(Ana = 'sim', Rui = 'nao'))", "v.Rui", ["one of 'nao', 'sim'"], []),
    ("f <- function(v) ifelse(v == 'sim', 1, ifelse(v == 'nao', 0, 9))", "f(c('sim', 'nao'))", "v", ["one of 'sim', 'nao', 'outro'"], []),
    ("f <- function(v, rule) if (is.null(rule$cap)) v * rule$rate else rule$cap", "f(90, list(rate = 2, cap = 50))", "rule.cap", ["may be left out"], []),
    ("f <- function(v, rule) if (is.null(rule$cap)) v * rule$rate else rule$cap", "f(90, list(rate = 2, cap = 50))", "rule.rate", [], ["may be left out"]),
    ("f <- function(x, k) x[x %in% 1:k]", "f(c(1, 4, 99, 2, 3), 5)", "x", ["at least 0"], []),
    ("f <- function(x, k) x[x %in% 1:k]", "f(c(1, 4, 99, 2, 3), 5)", "k", [], ["up to the length of x"]),
    ("f <- function(k) { r <- c(A = 1, B = 2)[k]; r[is.na(r)] <- 9; r }", "f(c('A', 'B'))", "k", ["one of 'A', 'B', 'outro'"], ["may be missing"]),
    ("f <- function(k) c(A = 1, B = 2)[k]", "f(c('A', 'B'))", "k", ["one of 'A', 'B'"], []),
    ("f <- function(k, n) binom.test(k, n)$conf.int[1]", "f(12, 40)", "k", ["beyond: zero"], []),
    ("f <- function(v, rises) v * prod(1 + rises)", "f(60, 0.25)", "rises", ["length at least 1"], []),
    ("f <- function(v, rises) { for (r in rises) v <- v * (1 + r); v }", "f(60, 0.25)", "rises", ["length at least 1"], []),
    ("f <- function(v, cuts = 0) v - sum(cuts)", "f(60)", "cuts", ["length at least 1"], []),
    ("f <- function(x, off = NULL) x[!x %in% off]", "f(c(4, 1, 7), c(7, 2))", "off", ["length at least 1"], []),
    ("f <- function(x, w = c(2, 3, 5)) sum(x * w) / sum(w)", "f(c(4, 1, 7))", "w", [], ["length at least 1"]),
    ("f <- function(n, r) sum(1:n) + sum(r * c(1, 2))", "f(4, 0.5)", "r", [], ["length at least 1"]),
    ("f <- function(sex) if (tolower(sex) == 'f') 15 else 20", "f('M')", "sex", ["text", "one of 'M', 'f'", "any case"], []),
    ("f <- function(sex) if (tolower(sex) == 'f') 15 else 20", "f('F')", "sex", ["one of 'F', 'f', 'outro'"], []),
    ("f <- function(t) substr(tolower(t), 1, 1) == 'f'", "f('Fem')", "t", ["text"], ["one of 'Fem', 'f', 'outro'"]),
]  # fmt: skip


@pytest.mark.parametrize(("source", "call", "slot", "has", "lacks"), DOMAINS)
def test_a_domain_keeps_what_the_example_has_unless_the_source_speaks(
    subject_of, source, call, slot, has, lacks
):
    terms = set(written(subject_of(source, call).domain)[slot].split("; "))
    assert terms >= set(has) and terms.isdisjoint(lacks)


def test_a_script_is_read_from_where_it_types_its_inputs_in(r):
    source = read_source(
        r, "a <- c(2, 1)\nb <- c(4, 3, 9)\nmean(a, na.rm = TRUE) + sum(b)", ["a", "b"]
    )
    domain = infer(
        [{"a": Value("double", [2.0, 1.0]), "b": Value("double", [4.0, 3.0, 9.0])}], source
    )
    assert domain["a"].admits(None) and "missing" in domain["b"].beyond
