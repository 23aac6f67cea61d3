import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gd.explaining.code import Code, parsed
from gd.explaining.edits import KINDS, edits_of
from gd.explaining.edits.draft import Draft
from gd.explaining.edits.idioms import rules
from gd.explaining.reach import around_function
from gd.reports.wording import catalogue
from gd.suites.r_source import r_code_of

EVERY_KIND = [kind for kinds in KINDS.values() for kind in kinds]


def edited(text, r_source="", **kinds):
    draft = Draft(text, r_source, kinds, {"np"})
    return {draft.tidily_edited(edit) for edit in edits_of(draft, EVERY_KIND)}


@pytest.mark.parametrize(
    ("text", "r_source", "wanted"),
    [
        ("é = 'ação' + f(a < b)  # nota", "", "é = 'ação' + f(a <= b)  # nota"),
        ("y = 2 * max(a + b, 0)", "", "y = 2 * (a + b)"),
        ("y = range(k + 1)", "", "y = range(k)"),
        ("y = cut(x, [0, 9])", "include.lowest", "y = cut(x, [0, np.nextafter(9, np.inf)])"),
        ("y = g * n / n - 1", "", "y = g * n / (n - 1)"),
        ("y = np.std(v for v in x)", "sd(x)", "y = np.std((v for v in x), ddof=1)"),
        ("y = a.merge(\n    b,\n)", "", 'y = a.merge(\n    b, how="left"\n)'),
        ("y = (a\n  .clip(b, c))", "", "y = (a\n  .clip(None, c))"),
        ("y = sorted(x)", "", "from gd import r\ny = sorted(x, key=r.dictionary_key)"),
        ("a, b = round(x, 2), round(y, 3)", "", "a, b = x, y"),
        ("y = f('procedente em parte')", 'f("procedentes? em parte")', 'y = f("procedentes? em parte")'),
        ("y = re.findall('a(,b)', t)", "", 'y = re.findall("a(,b)?", t)'),
        ("y = ols('y ~ x')", "lm(y ~ log(x) + factor(g), d)", 'y = ols("y ~ np.log(x) + C(g)")'),
        ("y = f'{d}/{m:2}'", 'format(x, "%d/%m")', "y = f'{d:02d}/{m:2}'"),
        ("def f(a, k): return g(a)", "", "def f(a, k): return g(a, k=k)"),
        ("y = x[k:-k]", "", "y = x[k:len(x) - k]"),
        ("y = re.findall('[0-9]+h', t)", 'gregexpr("[0-9.]+ ?[dh]", t)', 'y = re.findall("[0-9.]+h", t)'),
        ("m = f(d)\nz = m\ny = d.a, d.b", "", "m = f(d)\nz = m\ny = m.a, m.b"),
        ("for v in x:\n  if v:\n    y = g(y)", "", "for v in x:\n  if v:\n    y = g(y)\ny = g(y)"),
        ("y = a // 2 * 12", "", "y = a * 12 // 2"),
        ("y = {1: a, 2: b, 3: c}", "", "y = {2: b, 3: c, 1: a}"),
        ("y = a if b else 0", "ifelse(b, a, NA_real_)", "y = a if b else np.nan"),
        ("if d in off:\n  d += 1", "", "while d in off:\n  d += 1"),
        ("a -= t * f(b)\nb -= g(a)", "", "a, b = a - t * f(b), b - g(a)"),
    ],
)  # fmt: skip
def test_an_edit_keeps_the_rest_of_the_text(text, r_source, wanted):
    assert wanted in edited(text, r_source)


def test_every_reason_has_its_sentence(root):
    sources = "".join(file.read_text() for file in (root / "gd/explaining/edits").glob("*.py"))
    spelt = set(re.findall(r'(?:\d\.\d|\(cost), "([a-z-]+)"', sources))
    assert len(spelt) > 30
    assert (spelt | {rule.reason for rule in rules()}) - catalogue().keys() == set()


def test_every_idiom_is_python():
    for rule in rules():
        assert (rule.calls and (rule.keywords or rule.names)) or (rule.find and rule.put), rule
        for text in (*rule.find, *rule.put, *(f"f({keyword})" for keyword in rule.keywords)):
            assert parsed(re.sub(r"\$\d", "x", text.replace(" $2 ", " < "))), text


@settings(max_examples=12)
@given(data=st.data())
def test_any_students_function_can_be_edited(root, data):
    file = data.draw(st.sampled_from(sorted((root / "tests/classes").glob("*/[st]*"))))
    code, _ = around_function(Code.of({file.name: file.read_text()}), file.name, "fi")
    for piece in code.pieces:
        r_source = r_code_of((root / "r_reference/tutorial.R").read_text(), "fi")
        draft = Draft(piece.text, r_source, {}, ())
        edits = edits_of(draft, EVERY_KIND)[::40]
        assert {edit.reason for edit in edits} <= catalogue().keys()
        assert all(1 <= draft.line_of(edit) <= len(draft.lines) for edit in edits)
        assert sum(parsed(draft.edited(edit)) is None for edit in edits) <= len(edits) // 3


def test_only_what_a_function_reads_is_in_reach():
    text = "N = 3\nx = 1\ndef g(a): return a * N\ndef h(): pass\ndef f(x): return g(x)\nf = f(2)"
    code, _ = around_function(Code.of({"a.py": text}), "a.py", "f")
    assert [piece.first for piece in code.pieces] == [1, 3, 5]
    r_source = "g <- function(a) {\n  a\n}\nh <- function() 2\nf <- function(x) g(x)\nf(1)\n"
    assert r_code_of(r_source, "f") == "g <- function(a) {\n  a\n}\nf <- function(x) g(x)"
