import numpy as np

from gd.recording.functions.calibration import calibrate
from gd.values.compare import compare
from gd.values.labels import Reading
from gd.values.outcome import Outcome


def calibrated(subject):
    case = subject.examples[0]
    return case if calibrate(subject, case) else None


def passes(case, part, change):
    answer = case.expected.value
    items = [
        n + change * (name == part) for name, n in zip(answer.names, answer.items, strict=True)
    ]
    return not compare(
        case.expected, Outcome(value=answer.replace(items)), case.slack, Reading()
    ).differences


def test_a_large_total_does_not_hide_a_wrong_p_value(subject_of):
    source = "f <- function(x) c(total = sum(x), p = t.test(x)$p.value)"
    case = calibrated(subject_of(source, "f(c(2.1e9, 0.4e9, 2.5e9))"))
    assert passes(case, "total", 1e-5) and not passes(case, "total", 0.01)
    assert passes(case, "p", 1e-14) and not passes(case, "p", 1e-7)


def test_an_iterative_result_is_as_exact_as_its_stopping_rule(subject_of):
    source = "f <- function(a) c(root = uniroot(function(x) x^3 - a, c(0, 9))$root)"
    case = calibrated(subject_of(source, "f(5)"))
    assert passes(case, "root", 5 ** (1 / 3) - case.expected.value.items[0])
    assert not passes(case, "root", 0.002)


def test_a_tie_counts_unless_rounding_decides_it(subject_of):
    assert calibrated(subject_of("f <- function(x) sum(x) >= 6", "f(c(1, 2, 3))"))
    assert not calibrated(subject_of("f <- function(x, y) 2 * x + y <= 4", "f(2, 5e-20)"))
    assert not calibrated(subject_of("f <- function(x) sum(x / 10) * 10 > 6", "f(c(1, 2, 3))"))


def test_a_tie_is_not_taken_for_exact_because_two_errors_cancel(subject_of, tutorial):
    call = "gd(-2, -4, slope = 0.05, ta = 5.8e-09, m_final = 7.8)"
    assert not calibrated(subject_of(tutorial[0].source, call))


def test_least_squares_may_be_solved_by_the_normal_equations(subject_of):
    source = "f <- function(x, y) c(slope = coef(lm(y ~ x))[[2]])"
    x, y = np.array([301.0, 304, 302, 309, 307, 305]), np.array([5.0, 9, 4, 14, 13, 8])
    case = calibrated(subject_of(source, f"f(c{tuple(x.tolist())}, c{tuple(y.tolist())})"))
    design = np.column_stack([np.ones(6), x])
    slope = (np.linalg.inv(design.T @ design) @ design.T @ y)[1]
    assert passes(case, "slope", slope - case.expected.value.items[0])
    assert not passes(case, "slope", 1e-7)


def test_a_share_of_labels_that_cancels_to_noise_stands_for_zero(subject_of):
    source = "f <- function(a) c(gap = mean(a == 'x') * 3 - 0.3)"
    subject = subject_of(source, "f(c('x', 'y'))", "f(c('x', rep('y', 9)))")
    case = subject.examples[1]
    (noise,) = case.expected.value.items
    assert 0 < noise < 1e-15 and calibrate(subject, case)
    assert passes(case, "gap", -noise) and not passes(case, "gap", 1e-10)


def test_a_flat_trend_over_years_may_be_solved_by_the_normal_equations(subject_of):
    source = "f <- function(x, y) c(ahead = sum(coef(lm(y ~ x)) * c(1, 2024)))"
    x, y = np.array([2019.0, 2020, 2021, 2022, 2023]), np.array([410.0, 380, 455, 382, 409])
    case = calibrated(subject_of(source, f"f(c{tuple(x.tolist())}, c{tuple(y.tolist())})"))
    design = np.column_stack([np.ones(5), x])
    ahead = np.linalg.inv(design.T @ design) @ design.T @ y @ [1, 2024]
    assert passes(case, "ahead", ahead - case.expected.value.items[0])
    assert not passes(case, "ahead", 1e-5)


def test_digits_that_are_lost_in_one_plus_a_tiny_rate_are_no_case(subject_of):
    source = "f <- function(rate) { i <- rate / 100; c(share = i / (1 - (1 + i)^-1)) }"
    assert calibrated(subject_of(source, "f(1.8)"))
    assert not calibrated(subject_of(source, "f(3.05e-5)"))
