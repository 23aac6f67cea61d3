import pytest

pytestmark = pytest.mark.usefixtures("no_search")


def codes(notes):
    return [note.code for note in notes]


@pytest.mark.parametrize(
    ("swap", "causes"),
    [
        (("return saldo - valor", "return 20.075"), ["constant"]),
        (("return saldo - valor", "saldo - valor"), ["returns-nothing"]),
        (("return saldo - valor", "return round(saldo - valor, 1)"), ["rounds-result"]),
        (("taxa > teto", "taxa > 2"), ["ignores-parameter"]),
        (("teto=2", "teto=1"), ["wrong-default"]),
        (("    saldo = valor", "    saldo = valor + 0 / (teto - 4)"), ["raises-error"]),
        (("    return saldo -", "    taxas.clear()\n    return saldo -"), ["changes-input"]),
        (("saldo * fator", "saldo * fator**2"), ["cause-unknown"]),
    ],
)
def test_a_cause_is_a_fact_about_every_case(lesson, swap, causes):
    assert codes(lesson.verdict("juros", swap).explanation.causes) == causes


def test_a_pattern_is_only_a_clue(lesson):
    found = lesson.verdict("juros", ("saldo - valor", "saldo - valor - 1")).explanation
    assert (codes(found.causes), codes(found.clues)) == (["cause-unknown"], ["one-less"])


def test_a_fault_while_explaining_costs_no_verdict(lesson, monkeypatch):
    monkeypatch.setattr("gd.explaining.explain.WAYS", (lambda *_: [][0],))
    with pytest.raises(IndexError):
        lesson.verdict("juros", ("saldo - valor", "saldo + valor"))
    monkeypatch.delenv("GD_PARITY_DEBUG")
    verdict = lesson.verdict("juros", ("saldo - valor", "saldo + valor"))
    assert (verdict.word, codes(verdict.explanation.clues)) == ("unfaithful", ["explained-in-part"])
