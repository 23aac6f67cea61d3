import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd.errors import InputError
from gd.recording.inputs import patterns
from gd.recording.inputs.domain import fits
from gd.recording.inputs.figures import is_impossible, moved, redigited, zeroed

SOURCE = """f <- function(d, from, to, k = 2) {
  d <- d[!is.na(d$value) & d$state != "closed", ]
  head(setNames(d$value / as.numeric(to - from), d$id), k)
}"""
CALL = """f(data.frame(id = c("a", "b", "c"), value = c(250.5, 120, 900), state = c("open", "closed", "open")),
  as.Date("2024-01-10"), as.Date("2024-03-01"))"""


def test_draws_keep_to_the_domain_differ_and_repeat_for_a_seed(subject_of):
    subject = subject_of(SOURCE, CALL)
    one, other = subject.variation("a"), subject.variation("a")
    calls = [one.inside() for _ in range(200)]
    assert calls == [other.inside() for _ in range(200)]
    assert len(set(map(repr, calls))) == 200
    for args in calls:
        ids, values, states = (column.items for column in args["d"].items)
        assert len(set(ids)) == len(ids) and set(states) <= {"open", "closed"}
        assert all(value is None or value > 0 for value in values)
        assert args["from"].items <= args["to"].items and args["k"].items[0] >= 1
    assert any(args["d"].has_na() for args in calls)
    assert {1, 2, 12} <= {len(args["d"].items[0]) for args in calls}


def test_a_breach_leaves_the_domain(subject_of):
    subject = subject_of(SOURCE, CALL)
    variation = subject.variation("a")
    for slot, what in (("d.id", "repeat"), ("d.state", "missing"), ("d.state", "unknown")):
        assert (slot, what) in variation.breaches()
        assert not fits(variation.breach(slot, what), subject.domain)


def test_a_breach_keeps_a_minimum_under_its_maximum(subject_of):
    subject = subject_of("f <- function(low, high) 1 / (high - low)", "f(200, 900)")
    variation = subject.variation("a")
    assert variation.breach("low", "zero") and not variation.breach("high", "zero")


def test_an_instructors_terms_replace_the_inferred_ones(subject_of):
    terms = {"x": "whole numbers; at least 5000; at most 5003; length at least 2; length at most 3"}
    variation = subject_of("f <- function(x) sum(x)", "f(c(1.5, 2))", domain=terms).variation("a")
    drawn = [variation.inside()["x"].items for _ in range(50)]
    assert {len(x) for x in drawn} == {2, 3}
    assert {n for x in drawn for n in x} == {5000, 5001, 5002, 5003}


def test_a_domain_that_nothing_fits_is_refused(subject_of):
    terms = {"x": "whole numbers; above 1; below 2"}
    with pytest.raises(InputError, match="no call fits"):
        subject_of("f <- function(x) x", "f(7)", domain=terms)


@pytest.mark.parametrize(
    ("pattern", "least"),
    [
        ("julgo (parcialmente )?procedente|acolho o pedido", 3),
        (r"^\d{7}-\d\d\.(19|20)[0-9]{2}$", 50),
        (r"art(igo|\.)\s+[^a-z ]", 20),
    ],
)
def test_samples_match_their_pattern_and_cover_its_alternatives(pattern, least):
    samples = {patterns.sample(pattern, Random(seed)) for seed in range(60)}
    assert all(re.fullmatch(pattern, sample) for sample in samples) and len(samples) >= least


def test_most_draws_match_a_key_of_two_columns_and_keep_what_follows_a_key(subject_of):
    bids = (
        "data.frame(lot = c('p', 'p', 'p', 'q'), item = c(17, 17, 52, 38), age = c(44, 44, 44, 70))"
    )
    items = "data.frame(lot = c('p', 'p', 'q'), item = c(17, 52, 38), cap = c(900, 400, 250))"
    source = "f <- function(a, b) with(merge(a, b, by = c('lot', 'item')), sum(age * cap))"
    variation = subject_of(source, f"f({bids}, {items})").variation("seed")
    matched = 0
    for args in (variation.inside(6) for _ in range(40)):
        ours, theirs = (list(zip(*(c.items for c in args[n].items), strict=True)) for n in "ab")
        matched += bool({row[:2] for row in ours} & {row[:2] for row in theirs})
        assert len({(lot, age) for lot, _, age in ours}) == len({row[0] for row in ours})
    assert matched >= 28


@given(st.randoms(use_true_random=False))
def test_a_date_that_is_written_out_stays_a_date(random):
    text = "Multa de R$ 1.200,50. Recife, 18 de Março de 2023."
    for changed in (redigited(text, random), zeroed(text)):
        day, year = re.search(r"(\d+) de Março de (\d+)", changed).groups()
        assert 1 <= int(day) <= 31 and 2000 < int(year) < 2030
    assert "R$ 0.000,00" in zeroed(text)


@pytest.mark.parametrize(
    ("text", "gap", "texts"),
    [
        ("das 08:50 às 23h55", 15, ["das 09:05 às 23h55", "das 08:50 às 00h10"]),
        ("R$ 999,50 em 28/02/2024", 2, ["R$ 1.001,50 em 28/02/2024", "R$ 999,50 em 01/03/2024"]),
        ("R$ 9,50 em 15 dias", -0.25, ["R$ 9,25 em 15 dias"]),
    ],
)
def test_a_figure_in_a_text_moves_in_its_own_unit(text, gap, texts):
    assert list(moved(text, gap)) == texts


def test_a_day_or_a_time_that_does_not_exist_is_told():
    real = "29 de Fevereiro de 2024", "31 de março", "31/01/2023", "às 23h59", "art. 71 de lei"
    unreal = "29 de fevereiro de 2023", "31 de abril", "31/04/2023", "às 24:10", "0 de maio"
    assert not any(map(is_impossible, real)) and all(map(is_impossible, unreal))


def test_only_the_blanks_that_the_source_knows_are_made_up(subject_of):
    for pattern, has_tabs in ((" +", False), (r"\\s+", True)):
        subject = subject_of(f"f <- function(t) strsplit(t, '{pattern}')[[1]]", "f('Ana de Lima')")
        variation = subject.variation("a")
        assert any("\t" in variation.inside()["t"].items[0] for _ in range(200)) == has_tabs


def test_a_value_to_look_for_is_mostly_in_its_column(subject_of):
    call = "f(data.frame(ano = c(2022, 2022, 2023), v = c(30, 10, 25)), 2022)"
    variation = subject_of("f <- function(d, first) sum(d$v[d$ano == first])", call).variation("a")
    drawn = (variation.inside() for _ in range(100))
    assert 70 < sum(a["first"].items[0] in a["d"].items[0].items for a in drawn) < 100


def test_dates_fall_on_anniversaries_and_on_ends_of_months(subject_of):
    source = "f <- function(a, b) format(lubridate::add_with_rollback(as.Date(a), months(6)), '%m%d') < format(as.Date(b), '%m%d')"
    variation = subject_of(source, "f('2008-09-14', '2024-03-02')").variation("a")
    pairs = [[value.items[0] for value in variation.inside().values()] for _ in range(200)]
    assert sum(a[5:] == b[5:] and a != b for a, b in pairs) > 10
    assert sum(a.endswith("-31") for a, _ in pairs) > 10


@pytest.mark.parametrize(
    ("source", "call", "some", "every"),
    [
        ("grepl('[-(]', t)", "'R$ 1.234,56'", r"\$ [-(]\d", ""),
        ("gsub('[^A-Z0-9 ]', '', t)", "'CASA VERDE'", r"[A-Z]\d", ""),
        ('strsplit(t, "[^a-z\']+")[[1]]', "'the cat saw dogs'", r"\w'\w", ""),
        ("substr(t, 1, 1) == '5'", "'435'", "^5", r"^\d{3}$"),
        ("sum(strsplit(t, '')[[1]] == '(')", "'f(x)'", r"\(f\(x\)", ""),
        ("grepl('(?<![0-9])20[0-9]{2}', t, perl = TRUE)", "'julgado em 2011 aqui'", r"c20\d\d", ""),
        ("length(strsplit(t, '[.]')[[1]]) > 2", "'1.4.2'", r"^\d\d\.", r"^\d(.*\d)?$"),
        ("regexpr('n[0-9]+', t) > 0", "'edital n7 aberto'", r"n\d{5}", ""),
    ],
)
def test_texts_have_what_the_source_looks_for_or_spares(subject_of, source, call, some, every):
    variation = subject_of(f"f <- function(t) {source}", f"f({call})").variation("a")
    texts = [variation.inside()["t"].items[0] for _ in range(300)]
    assert any(re.search(some, text) for text in texts)
    assert all(re.search(every, text) for text in texts)


def test_a_number_that_a_loop_takes_apart_gets_many_digits(subject_of):
    source = "f <- function(n) { s <- 0; while (n > 0) { s <- s + n %% 10; n <- n %/% 10 }; s }"
    variation = subject_of(source, "f(39)").variation("a")
    assert {len(str(int(variation.inside()["n"].items[0]))) for _ in range(300)} >= {1, 2, 3, 4, 5}


def test_negatives_at_times_fill_a_vector(subject_of):
    variation = subject_of("f <- function(x) max(x)", "f(c(3, 1, 2))").variation("a")
    tops = [max(variation.breach("x", "negative")["x"].items) for _ in range(30)]
    assert min(tops) < 0 < max(tops)


def test_a_repeat_in_a_searched_vector_is_the_value_sought(subject_of):
    source = "f <- function(x, k) sum(x[which(x < k)] == k)"
    args = subject_of(source, "f(c(1, 5, 9), 5)").variation("a").breach("x", "repeat")
    assert args["x"].items.count(args["k"].items[0]) == 2
