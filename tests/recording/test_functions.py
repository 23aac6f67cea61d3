import re

import pytest

from gd.recording.functions.fairness import fair_case
from gd.recording.functions.live import fresh_cases
from gd.recording.functions.search import Search
from gd.recording.functions.target import SetAside, written_case
from gd.suites.strength import strengths
from gd.values.codec import to_plain
from gd.values.value import Value, plain

FINE = "f <- function(days, rate = 0.02) if (days * rate > 7.3) 7.3 else if (days > 1e15) -1 else days * rate"


def test_the_search_reaches_ties_and_says_what_it_never_reached(recorded):
    suite, golden = recorded(
        "f <- function(a, b) if (3 * a + 17 >= b) 1 else if (a > 1e15) 2 else 0", "f(1200, 5000)"
    )
    graded = golden.functions["f"].graded()
    assert any(3 * c.args["a"].items[0] + 17 == c.args["b"].items[0] for c in graded)
    (strength,) = strengths(suite, golden)
    assert "`a > 1e+15` is never true" in strength.unreached
    assert "3 * a + 17 >= b -> 3 * a + 17 > b" not in strength.survivors


def test_a_computed_edge_has_cases_a_cent_to_either_side(recorded):
    source = "f <- function(income, people) ifelse(sum(income) / people <= 379.5, 1, 0)"
    cases = recorded(source, "f(c(812.4, 250.75), 4)")[1].functions["f"].graded()
    gaps = {
        round(sum(c.args["income"].items) - 379.5 * c.args["people"].items[0], 6) for c in cases
    }
    assert {-0.01, 0.01} <= gaps


def test_the_search_goes_on_while_it_is_asked_to_and_has_work_left(subject_of):
    subject = subject_of(FINE, "f(120)")
    search = Search(subject, "f")
    found = list(search.further(20_000))
    assert found == search.inside and len(found) > 20
    assert subject.work < 40_000


def test_a_zero_takes_the_place_of_a_default_where_that_changes_the_answer(recorded):
    source = "f <- function(x, fee = 0.5) if (x == 7000) x + fee else x"
    cases = recorded(source, "f(7000)")[1].functions["f"].cases
    assert any(case.args == {"x": plain(7000.0), "fee": plain(0.0)} for case in cases)


def test_a_half_that_comes_out_of_a_statistic_is_no_case(subject_of):
    args = {"x": Value("double", [10000.0, 1.0, 176.0])}  # whose mad is 1.4826 * 175 = 259.455
    roles = []
    for body in ("mad(x)", "1.4826 * (x[3] - x[2])"):
        subject = subject_of(f"f <- function(x) round({body}, 2)", "f(c(120, 50, 300))")
        case = fair_case(subject, args, subject.run([args], [subject.watcher])[0])
        roles.append(case and case.reason)
    assert roles == [None, "beyond-half"]


def test_one_item_that_r_adds_up_reaches_python_as_a_vector(recorded, judge):
    suite = recorded("f <- function(v, rates) v * sum(rates)", "f(900, 0.89)")
    for body, word in {"sum(rates)": "faithful", "rates[0]": "unfaithful"}.items():
        assert judge(f"def f(v, rates): return v * {body}", suite=suite)["f"].word == word


def test_a_column_that_is_named_bare_is_no_vector(subject_of):
    source = "f <- function(d, column) dplyr::summarise(d, m = mean({{ column }}))"
    subject = subject_of(source, "f(data.frame(a = c(3, 1), b = c(5, 9)), quote(a))")
    assert not subject.parameters[1].vector


def test_a_code_whose_digits_r_compares_comes_with_one_digit_throughout(recorded):
    source = "f <- function(t) length(unique(stringr::str_extract_all(t, '[0-9]')[[1]]))"
    cases = recorded(source, "f('111.444.777-35')")[1].functions["f"].graded()
    assert any(re.fullmatch(r"(\d)(\1|[.-]){13}", case.args["t"].items[0]) for case in cases)


def test_the_largest_of_those_ruled_out_is_no_case(recorded):
    source = "f <- function(x, least) which.max(ifelse(x >= least, x, 0))"
    cases = recorded(source, "f(c(30, 90, 10), 20)")[1].functions["f"].graded()
    several = [case.args for case in cases if len(case.args["x"]) > 1]
    assert several and all(max(a["x"].items) >= a["least"].items[0] for a in several)


def test_a_word_boundary_meets_marks_and_not_only_blanks(recorded):
    source = r"f <- function(t) lengths(regmatches(t, gregexpr('\\bdano\\b', t)))"
    cases = recorded(source, "f('houve dano moral e dano material')")[1].functions["f"].graded()
    assert any(re.search(r'dano[,;:)"]', case.args["t"].items[0]) for case in cases)


def test_a_pattern_in_a_variable_is_mutated_at_each_place(r, suite_of):
    suite_of(r"""f <- function(t) { p <- "\\ba\\b|c+"; grepl(p, t) }""", "f('a c')")
    names = " ".join(mutant["name"] for mutant in r.ask("mutants", name="f", sources={}))
    for mutated in (r'"a\\b|c+"', r'"\\ba|c+"', r'"\\ba\\b|c"', '"c+"'):
        assert mutated in names


def test_one_source_gives_one_golden_and_fresh_cases_are_new_and_inside(r, recorded):
    suite, golden = recorded(FINE, "f(120)")
    assert to_plain(recorded(FINE, "f(120)")[1]) == to_plain(golden)
    fresh = fresh_cases(r, suite, golden, "f", 7, 20, exact=False)
    assert fresh == fresh_cases(r, suite, golden, "f", 7, 20, exact=False)
    known = [case.args for case in golden.functions["f"].graded()]
    assert len(fresh) >= 15
    assert all(c.args not in known and c.args["days"].items[0] > 0 for c in fresh)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "call", "verdicts"),
    [
        ("f <- function(x) sum(x)", "f(c(3, 1, 2))", {"np.sum(x)": "faithful", "np.nansum(x)": "fragile", "np.sum(x[:50])": "unfaithful"}),
        ("f <- function(x) sum(x, na.rm = TRUE)", "f(c(3, 1, 2))", {"np.nansum(x)": "faithful", "sum(x)": "unfaithful"}),
        ("f <- function(d) nrow(d) + sum(d$v)", "f(data.frame(v = c(3, 1, 3), note = c('a', 'b', 'a')))", {"len(d) + d.v.sum(skipna=False)": "faithful", "d.note.count() + d.v.sum(skipna=False)": "fragile"}),
        ("f <- function(debt) { n <- 0; while (debt > 0) { if (n == 120) return(-1); debt <- debt * 1.01 - 600; n <- n + 1 }; n }", "f(5000)", {"next((n for n in range(121) if debt * 1.01**n - 60000 * (1.01**n - 1) <= 0), -1)": "faithful", "next((n for n in range(120) if debt * 1.01**n - 60000 * (1.01**n - 1) <= 0), -1)": "unfaithful"}),
        ("f <- function(x) x / 8", "f(c(300, 100, 250))", {"(np.array(x) / 8).astype(np.array(x).dtype)": "fragile"}),
        ("f <- function(t) grepl(paste0('[0-9] ', 'm[eê]s'), t)", "f('por 4 meses')", {"any(f'{n} mes' in t for n in range(10))": "unfaithful"}),
        ("f <- function(n) { if (n <= 0) stop('no'); 1 / n }", "f(4)", {"1 / n if n > 0 else int('no')": "faithful", "1 / n": "fragile"}),
        ("f <- function(x) c(NA, diff(x))", "f(c(3, 1, 2))", {"[None, *np.diff(x)]": "faithful", "[None, *np.diff(x)] if len(x) < 4 else x[99]": "unfaithful"}),
        ("f <- function(x) { s <- 0; for (i in 2:length(x)) s <- s + x[i] * i; s }", "f(c(3, 1, 2))", {"sum(v * i for i, v in enumerate(x[1:], 2))": "faithful"}),
        ("f <- function(m) sum(m) / (min(dim(m)) - 1)", "f(matrix(c(3, 1, 4, 1, 5, 9), 2))", {"np.sum(m) / (min(np.shape(m)) - 1)": "faithful", "np.sum(m) / (len(m) - 1)": "unfaithful"}),
        ("f <- function(t) grepl('[0-9] ?(mg|g)\\\\b', t)", "f('tomar 20 mg ao dia')", {"bool(__import__('re').search('[0-9] ?(mg|g)', t))": "unfaithful"}),
        ("f <- function(t) length(strsplit(t, ' ')[[1]])", "f('Ana Maria Lima')", {"len(__import__('re').findall(r'\\w+', t))": "fragile"}),
        ("f <- function(t) as.numeric(sub(',', '.', gsub('[.]', '', t)))", "f('1.299,90')", {"float(t.replace('.', '').replace(',', '.'))": "faithful", "int(''.join(filter(str.isdigit, t))) / 100": "fragile"}),
        ("f <- function(v) names(which.max(v))", "f(c(PA = 300, PB = 120, PC = 410))", {"max(dict(v), key=lambda k: np.nan_to_num(dict(v)[k], nan=-1))": "faithful", "max(sorted(dict(v)), key=dict(v).get)": "unfaithful"}),
        ("f <- function(d) rowSums(d) / (ncol(d) / 2)", "f(data.frame(q1 = c(3, 1), q2 = c(2, 5)))", {"list(d.sum(axis=1, skipna=False) / (d.shape[1] / 2))": "faithful", "list(d.sum(axis=1, skipna=False) / (d.shape[1] // 2))": "fragile"}),
        ("f <- function(m) sum(diag(m)) / (nrow(m) - 1)", "f(matrix(c(3, 1, 4, 1, 5, 9, 2, 6, 5), 3))", {"np.trace(m) / (len(m) - 1)": "faithful", "np.trace(m) / 2": "unfaithful"}),
        ("f <- function(m) sum(m) / 2", "f(matrix(c(0, 1, 4, 1, 0, 9, 4, 9, 0), 3))", {"np.triu(m, 1).sum()": "fragile"}),
        ("f <- function(x) sd(x, na.rm = TRUE)", "f(c(3, NA, 2, 7))", {"__import__('statistics').stdev(v for v in x if v == v)": "faithful", "__import__('statistics').pstdev(v for v in x if v == v)": "unfaithful"}),
        ("f <- function(x, k) rep(90 / sum(x > k), sum(x > k))", "f(c(3, 9, 7), 4)", {"[90 / sum(v > k for v in x)] * sum(v > k for v in x)": "faithful"}),
        ("f <- function(a, n) ifelse(n == 0, 0, a / n)", "f(3, 4)", {"a / n if n else 0": "faithful", "a / n": "unfaithful"}),
        ("f <- function(x, k) which(x > k)[1]", "f(c(3, 9, 7), 4)", {"next((i for i, v in enumerate(x, 1) if v > k), None)": "faithful", "np.argmax(np.array(x) > k) + 1": "unfaithful"}),
        ("f <- function(v, rule) if (is.null(rule$cap)) v else min(v, rule$cap)", "f(90, list(rate = 2, cap = 50))", {"min(v, rule.get('cap', v))": "faithful", "min(v, rule.get('cap', 0))": "unfaithful"}),
        ("f <- function(a, b) (a + b) / (a + 2 * b) <= 0.8", "f(300, 150)", {"(a + b) / (a + 2 * b) <= 0.8": "faithful", "(a + b) / (a + 2 * b) < 0.8": "fragile"}),
        ("f <- function(t) stringr::str_extract(t, '[0-9]{7}-[0-9]{2}[.][0-9]{4}')", "f('Autos 1002345-67.2021.8.26.0100, conclusos.')", {"(__import__('re').findall(r'\\d{7}-\\d\\d\\.\\d{4}', t) or [None])[-1]": "unfaithful"}),
        ("f <- function(x, k) x[sample(length(x), k)]", "f(c(30, 10, 20, 70), 2)", {"[x[i - 1] for i in r.sample(len(x), k)]": "faithful", "[x[i - 1] for i in r.sample(len(x), k, True)]": "unfaithful", "np.random.default_rng(0).choice(x, k)": "not checked"}),
    ],
)  # fmt: skip
def test_a_verdict_depends_on_where_the_translation_differs(
    recorded, judge, source, call, verdicts
):
    suite = recorded(source, call)
    parameters = source[source.index("(") : source.index(")") + 1]
    for body, word in verdicts.items():
        python = f"import numpy as np\nfrom gd import r\ndef f{parameters}: return {body}"
        assert judge(python, suite=suite)["f"].word == word, body


def test_what_this_r_lacks_is_never_an_answer(recorded):
    source = "f <- function(a, b) if (b == 0) from_a_package(a) else a / b"
    target = recorded(source, "f(1, 2)", "f(1, 0)")[1].functions["f"]
    assert all(case.expected.value for case in target.cases)
    assert "`b == 0` is never true" in target.unreached
    with pytest.raises(SetAside, match="from_a_package"):
        recorded(source, "f(1, 0)")


def test_pasting_nothing_is_an_accident_and_no_case(recorded):
    target = recorded("f <- function(x) paste0(x[x > 2], '.', collapse = '')", "f(c(3, 1))")[1]
    answers = {case.expected.value.items[0] for case in target.functions["f"].binding()}
    assert len(answers) > 10 and "." not in answers


def test_an_empty_piece_of_a_split_is_no_case_unless_r_looks_for_one(recorded):
    source = "f <- function(t) paste0(substr(strsplit(t, '[ -]')[[1]], 1, 1), '.', collapse = '')"
    cases = recorded(source, "f('Maria da Silva')")[1].functions["f"].graded()
    texts = [case.args["t"].items[0] for case in cases]
    assert any(re.search(r"\w-\w", text) for text in texts)
    assert not any(re.search("(^|[ -])[ -]", text) for text in texts)
    source = "f <- function(t) sum(strsplit(t, '[ -]')[[1]] != '')"
    cases = recorded(source, "f('Maria da Silva')")[1].functions["f"].graded()
    assert any("- " in case.args["t"].items[0] for case in cases)


def test_a_number_that_is_none_of_a_factors_levels_is_no_case(recorded):
    source = "f <- function(marks, k = 5) sum(table(factor(marks, levels = 1:k)) * 1:k)"
    cases = recorded(source, "f(c(1, 5, 3, 3, 2))")[1].functions["f"].graded()
    assert len(cases) > 20
    assert all(max(c.args["marks"].items) <= c.args.get("k", plain(5)).items[0] for c in cases)


def test_a_model_that_loses_a_term_is_no_case(recorded):
    source = "f <- function(x, z, y) coef(lm(y ~ x + z))[['x']]"
    call = "f(c(1, 4, 2, 5, 3), c(0, 1, 0, 0, 1), c(2.5, 3.1, 0.7, 4.4, 1.9))"
    cases = recorded(source, call)[1].functions["f"].graded()
    assert len(cases) > 10 and all(len(set(case.args["z"].items)) == 2 for case in cases)


def test_a_pattern_has_mutants_without_an_escape_and_without_a_character(r, suite_of):
    suite_of(r"""f <- function(t) grepl("[ab]\\.c", t)""", "f('a.c')")
    names = " ".join(mutant["name"] for mutant in r.ask("mutants", name="f", sources={}))
    assert '-> grepl("[ab].c", t)' in names and '-> grepl("[a]' in names


def test_a_level_is_never_set_to_the_last_bit_of_a_p_value(recorded):
    source = "f <- function(x, level = 0.05) t.test(x, mu = 400)$p.value < level"
    cases = recorded(source, "f(c(310, 422, 365, 510, 298))")[1].functions["f"].binding()
    levels = [case.args["level"].items[0] for case in cases if "level" in case.args]
    assert levels and all(float(f"{level:.8g}") == level for level in levels)


def test_all_the_parts_of_a_divisor_may_be_zero_at_once(recorded):
    source = "f <- function(won, lost) sum(won) / (sum(won) + sum(lost))"
    cases = recorded(source, "f(c(420, 300, 550), c(780, 800, 700))")[1].functions["f"].cases
    empty = [case for case in cases if not any(case.args["won"].items + case.args["lost"].items)]
    assert {case.reason for case in empty} == {"beyond-zero"}


def test_an_error_is_excused_where_a_column_of_gaps_leaves_no_row(recorded):
    source = "f <- function(d) d[!is.na(d$v) & d$v > 2, ]"
    target = recorded(source, "f(data.frame(k = c('a', 'b', 'a'), v = c(3, NA, 5)))")[1]
    empty = [c for c in target.functions["f"].graded() if not c.expected.value.height]
    found = {(bool(case.args["d"].items[1].known()), case.may_raise) for case in empty}
    assert found == {(True, False), (False, True)}


@pytest.mark.parametrize(
    ("guard", "is_excused"), [("", True), ("if (all(is.na(x))) return(FALSE);", False)]
)
def test_an_error_is_excused_on_nothing_but_gaps_unless_r_looks_for_that(
    recorded, guard, is_excused
):
    source = f"f <- function(x) {{ {guard} any(x > 250, na.rm = TRUE) }}"
    cases = recorded(source, "f(c(300, NA, 150))")[1].functions["f"].graded()
    found = {(bool(case.args["x"].known()), case.may_raise) for case in cases}
    assert found == {(True, False), (False, is_excused)}


def test_a_code_that_r_only_tidies_is_respelled_and_stays_a_code(recorded):
    source = "f <- function(sex, n) n - if (tolower(trimws(sex)) == 'f') 15 else 20"
    cases = recorded(source, "f('M', 30)")[1].functions["f"].graded()
    spellings = {case.args["sex"].items[0] for case in cases}
    assert {text.strip() for text in spellings} == {"M", "m", "F", "f"} < spellings


def test_a_row_for_a_missing_key_is_beyond_a_lesson_that_never_has_one(recorded):
    source = "f <- function(d) data.frame(k = d$k[!is.na(d$k) | d$v > 2], n = 1)"
    target = recorded(source, "f(data.frame(k = c('a', NA, 'a'), v = c(3, 1, 5)))")[1].functions[
        "f"
    ]
    keyless = [case for case in target.binding() if case.expected.value.has_na()]
    assert {case.role for case in keyless} == {"beyond"}
    assert any(case.has_na for case in target.graded()[1:])


def test_a_tie_on_every_key_of_a_long_sort_is_beyond_a_lesson_that_has_none(recorded):
    source = "f <- function(d) d$v[order(d$a, d$b, d$c)]"
    call = "f(data.frame(a = c(1, 2, 1), b = c(3, 3, 2), c = c(2, 1, 1), v = c(70, 20, 55)))"
    cases = recorded(source, call)[1].functions["f"].cases

    def is_tied(case):
        rows = list(zip(*(column.items for column in case.args["d"].items[:3]), strict=True))
        return len(set(rows)) < len(rows)

    assert any(case.reason == "beyond-tie" for case in cases)
    assert not any(is_tied(case) for case in cases if case.role == "graded")


def test_a_function_with_one_answer_is_set_aside(recorded):
    with pytest.raises(SetAside, match="a constant would pass"):
        recorded("f <- function() 42", "f()")


def test_an_endless_mutant_is_stopped_by_its_work(recorded):
    source = "f <- function(n) { i <- 0; while (i < n) i <- i + 2; i }"
    mutants = recorded(source, "f(5)")[1].functions["f"].mutants
    assert any(answer.kind == "timeout" for m in mutants for answer in m.answers.values())


def test_pipelines_patterns_and_dates_have_mutants(r, suite_of):
    suite_of(
        """`%>%` <- function(a, b) a
        f <- function(d) d %>% filter(grepl("^a|b", t)) %>% left_join(e) %>% mutate(w = format(day, "%d/%m"))""",
        "f(1)",
    )
    names = " ".join(mutant["name"] for mutant in r.ask("mutants", name="f", sources={}))
    for change in ('-> grepl("^a", t)', '-> grepl("a|b", t)', "inner_join", "t)) -> d", "%m/%d"):
        assert change in names


def test_a_rate_is_stretched_until_the_loop_diverges(subject_of):
    source = """f <- function(x, rate = 0.01) {
      for (i in 1:500) x <- x - 30 * rate * x
      x
    }"""
    search = Search(subject_of(source, "f(3)", domain={"rate": "numbers; above 0; below 0.5"}), "")
    search.stretch()
    assert max(abs(find.case.expected.value.numbers()[0]) for find in search.borders) > 1e50


def test_an_accident_counts_however_late_in_a_loop_it_comes(subject_of):
    source = "f <- function(t) sapply(t, function(one) length(strsplit(one, '[ -]')[[1]]))"
    subject = subject_of(source, "f(c('Ana Lima', 'Rui'))")
    for last, is_fair in (("Ivo Reis", True), ("-Ivo Reis", False)):
        args = {"t": Value("character", ["Ana Lima"] * 50 + [last])}
        (outcome,) = subject.run([args], [subject.watcher])
        assert (fair_case(subject, args, outcome) is not None) == is_fair


def test_what_real_data_brings_comes_in_several_rows_too(recorded):
    source = "f <- function(d) d$v / c(NA, head(d$v, -1))"
    cases = recorded(source, "f(data.frame(v = c(30, 10, 25)))")[1].functions["f"].cases
    columns = [case.args["d"].items[0].items for case in cases if case.role == "beyond"]
    for odd in (None, 0):
        assert any(2 < column.count(odd) < len(column) / 2 for column in columns)


def test_each_text_of_a_list_decides_some_case(recorded):
    courts = ["stf", "stj", "tst", "tse", "stm", "trf", "trt", "tre", "tjm", "cnj", "tcu", "jec"]
    source = f"f <- function(t) grepl(paste(c{tuple(courts)}, collapse = '|'), t)"
    target = recorded(source, "f('recurso ao stj')")[1].functions["f"]
    misspelt = [m for m in target.mutants if m.change[1].endswith('_"')]
    assert sum(1 + len(m.alike) for m in misspelt) >= len(courts) - 1
    assert all(mutant.answers for mutant in misspelt)


def test_an_na_is_meant_only_where_the_call_reaches_the_one_in_the_source(recorded):
    source = "f <- function(x, k) if (length(x) == 1) NA else x[x > k][1]"
    cases = recorded(source, "f(c(3, 9, 5), 4)")[1].functions["f"].cases
    roles = {(len(c.args["x"]) == 1, c.role) for c in cases if c.expected.value.has_na()}
    assert (True, "graded") in roles and (False, "beyond") in roles
    assert (False, "graded") not in roles


def test_a_function_that_is_handed_on_by_name_has_its_mutant_exposed(recorded):
    source = (
        "f <- function(t) lengths(lapply(stringr::str_extract_all(t, '[A-H][0-9]{2}'), unique))"
    )
    target = recorded(source, "f(c('A61 31/00; C07 401/04', 'H04 9/32'))")[1].functions["f"]
    (dropped,) = (m for m in target.mutants if "identity" in "".join([m.name, *m.alike]))
    assert dropped.answers


def test_an_iterative_model_is_as_exact_as_its_stopping_rule(recorded):
    call = "f(c(1, 9, 2, 7, 4, 6, 12, 3), c(1, 0, 1, 1, 0, 0, 0, 1))"
    target = recorded("f <- function(x, y) coef(glm(y ~ x, binomial))", call)[1].functions["f"]
    assert target.cases[0].role == "graded" and 1e-8 < target.cases[0].tolerance < 1e-3


def test_a_ranking_of_nothing_but_zeros_is_no_case(recorded):
    source = "f <- function(x, least) order(-ifelse(x >= least, x, 0))"
    cases = recorded(source, "f(c(30, 90, 10), 20)")[1].functions["f"].graded()
    several = [case.args for case in cases if len(case.args["x"]) > 1]
    assert several and all(max(a["x"].items) >= a["least"].items[0] for a in several)


def test_a_floor_on_one_number_is_met_exactly(recorded):
    cases = recorded("f <- function(a, b) max(3 * a + b, 4001)", "f(1200, 500)")[1].functions["f"]
    assert any(3 * c.args["a"].items[0] + c.args["b"].items[0] == 4001 for c in cases.graded())


def test_an_answer_that_repeats_a_name_is_beyond_a_lesson_whose_own_does_not(recorded):
    source = "f <- function(terms) sapply(terms, function(term) nchar(term))"
    cases = recorded(source, "f(c('dano', 'multa'))")[1].functions["f"].binding()
    repeating = [c for c in cases if len({*c.args["terms"].items}) < len(c.args["terms"])]
    assert {case.role for case in repeating} == {"beyond"}


def test_a_model_that_fits_exactly_is_no_case(subject_of):
    source = "f <- function(x, y) which(rstandard(lm(y ~ x)) > 1)"
    subject = subject_of(source, "f(c(1, 4, 2, 5), c(2.5, 3.1, 0.7, 4.4))")
    for last, is_fair in ((9.5, True), (2.0, False)):
        args = {
            "x": Value("double", [1.0, 4.0, 2.0, 6.0]),
            "y": Value("double", [2.0] * 3 + [last]),
        }
        (outcome,) = subject.run([args], [subject.watcher])
        assert (fair_case(subject, args, outcome) is not None) == is_fair


def test_na_pasted_onto_letters_is_no_case_but_a_word_may_hold_those_letters(subject_of):
    for source, is_fair in (("paste0('FY', t)", False), ("toupper(t)", True)):
        subject = subject_of(f"f <- function(t) {source}", "f(c('Ana', 'Rui'))")
        args = {"t": Value("character", ["Ana", None])}
        (outcome,) = subject.run([args], [subject.watcher])
        assert (fair_case(subject, args, outcome, "missing") is not None) == is_fair


def test_a_code_that_r_only_pads_is_never_too_long(recorded):
    source = "f <- function(t) stringr::str_pad(t, 5, pad = '0')"
    cases = recorded(source, "f(c('12345', '98765'))")[1].functions["f"].graded()
    lengths = {len(text) for case in cases for text in case.args["t"].items}
    assert min(lengths) < max(lengths) == 5


def test_the_test_of_a_loop_is_charged_on_each_pass(subject_of):
    source = "f <- function(n) { i <- 0; while (i < median(n)) i <- i + 1; i }"
    subject = subject_of(source, "f(10)", "f(110)")
    few, many = (case.expected.work for case in subject.examples)
    assert many - few >= 100 * 40


def test_a_first_gap_that_spoils_a_whole_series_is_beyond_the_domain(subject_of):
    source = "f <- function(x) { for (i in seq_along(x)[-1]) x[i] <- x[i - 1] + ifelse(is.na(x[i]), 0, x[i]); x }"
    subject = subject_of(source, "f(c(3, 1, 2))")
    for items, role in (([None, 1.0, 2.0], "beyond"), ([3.0, None, 2.0], "graded")):
        args = {"x": Value("double", items)}
        (outcome,) = subject.run([args], [subject.watcher])
        assert fair_case(subject, args, outcome).role == role


@pytest.mark.parametrize(
    ("source", "shape"), [("sum(diag(m)) / sum(m)", (3, 3)), ("crossprod(m) / nrow(m)", (2, 3))]
)
def test_a_square_matrix_has_another_shape_beyond_its_domain(recorded, source, shape):
    cases = (
        recorded(f"f <- function(m) {source}", "f(matrix(c(3, 1, 4, 5), 2))")[1]
        .functions["f"]
        .cases
    )
    assert {case.role for case in cases if case.args["m"].dim == shape} == {"beyond"}


def test_an_amount_is_at_times_a_text_with_no_figure(recorded):
    source = "f <- function(t) as.numeric(stringr::str_extract(t, '[0-9]+'))"
    cases = recorded(source, "f(c('R$ 1234', 'R$ 176'))")[1].functions["f"].cases
    assert any(text.isalpha() for case in cases for text in case.args["t"].known())


@pytest.mark.parametrize(
    ("source", "sound", "nonsense"),
    [
        ("paste0(1, c(0:9)[x[1]])", "c(3, 1)", "c(12, 1)"),
        ("sum(x == c(3, 2))", "c(3, 1)", "c(3, 1, 3, 2)"),
        ("qlnorm(0.9, mean(log(x)), sdlog = sd(log(x)))", "c(3, 1)", "c(2, 2)"),
        ("prcomp(cbind(x, rev(x), x^2))$sdev[1]", "c(3, 1, 4, 9, 5)", "c(3, 1)"),
        ("coef(glm(cbind(x, 9 - x) ~ 1, family = binomial))", "c(3, 1)", "c(9, 9)"),
        ("coef(glm(x ~ 1, family = poisson))", "c(3, 1)", "c(9000, 1)"),
    ],
)
def test_what_r_answers_only_by_accident_is_no_case(r, subject_of, source, sound, nonsense):
    subject = subject_of(f"f <- function(x) {source}", f"f({sound})")
    for call, is_fair in ((sound, True), (nonsense, False)):
        args = written_case(r, "f", "", f"f({call})").args
        (outcome,) = subject.run([args], [subject.watcher])
        assert bool(fair_case(subject, args, outcome)) == is_fair


def test_an_exact_test_costs_as_much_work_as_it_has_outcomes(r, subject_of):
    subject_of("f <- function(n) binom.test(3, n)$p.value", "f(10)")
    few, many = (written_case(r, "f", "", f"f({n})").expected.work for n in (10, 100_000))
    assert many > few + 9000
