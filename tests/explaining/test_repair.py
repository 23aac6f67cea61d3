import csv
import json

import pytest

from gd.explaining.code import Line

STOP = "        if taxa > teto:\n            break\n"
MISTAKES = [
    ("juros", [("taxa > teto", "taxa >= teto")], 9, ["at-equality"]),
    ("juros", [("break", "continue")], 10, ["break-continue"]),
    ("juros", [("    return saldo -", "        return saldo -")], 13, ["early-return"]),
    ("juros", [("saldo * fator", "saldo * fato")], 12, ["misspelt"]),
    ("juros", [("    return saldo - valor", "    print(saldo - valor)")], 13, ["prints-result"]),
    ("juros", [(STOP, "")], 9, ["special-case"]),
    ("juros", [("    saldo = valor", "    saldo = valor\n    valor *= 0.99")], 8, ["extra-step"]),
    ("juros", [("a / 100", "a // 100"), ("a > teto", "a >= teto")], 11, ["whole-division", "at-equality"]),
    ("por_vara", [('"mean"', '"median"')], 19, ["wrong-summary"]),
    ("por_vara", [(", dropna=False", "")], 18, ["dropped-group"]),
    ("multa", [("r.round", "round"), ("from gd import r", "")], 23, ["rounding"]),
]  # fmt: skip


@pytest.mark.parametrize(("function", "swaps", "line", "reasons"), MISTAKES)
def test_the_change_is_at_the_line_and_makes_it_faithful(
    lesson, applied, function, swaps, line, reasons
):
    found = lesson.verdict(function, *swaps).explanation
    assert [reason.code for reason in found.fix.reasons] == reasons
    assert found.pointer.line == Line("work.py", line)
    assert found.fix.cases == len(lesson.targets[function].cases)
    mended = applied("work.py", lesson.spoiled(*swaps), found.fix)
    assert lesson.judgement(function, mended).verdicts[0].word == "faithful"


def test_a_change_is_confirmed_beyond_the_domain_too(lesson):
    fix = lesson.verdict("por_vara", ("> 30", ">= 30"), (", dropna=False", "")).explanation.fix
    assert ([r.code for r in fix.reasons], fix.beyond) == (["at-equality", "dropped-group"], 0)


def test_a_value_kept_between_calls_is_mended(lesson):
    swaps = ("teto=2):", "teto=2, vistos=[]):"), ("in taxas:", "in vistos:")
    kept = ("    saldo = valor", "    saldo = valor\n    vistos += taxas")
    assert lesson.verdict("juros", *swaps, kept).explanation.fix


def test_a_notebook_is_mended_in_its_cell(lesson, applied):
    cells = ["%matplotlib inline", "%%time\n" + lesson.spoiled(("a > teto", "a >= teto"))]
    text = json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})
    found = lesson.judgement("juros", text, "a.ipynb").verdicts[0].explanation
    assert (found.pointer.line, found.pointer.text) == (Line("a.ipynb[2]", 10), "if taxa >= teto:")
    assert lesson.judgement("juros", applied("a.ipynb", text, found.fix), "a.ipynb").agrees


def test_the_search_spends_the_same_every_time(lesson, monkeypatch):
    from gd.explaining.search import Search

    run, spent = Search.run, []
    monkeypatch.setattr("gd.checking.workbench.BUDGET", 0.3)
    monkeypatch.setattr(Search, "run", lambda search: run(search) or spent.append(search.spent))
    hopeless = ("saldo = saldo * fator", "while saldo < 2000: saldo = saldo * fator + 7")
    assert lesson.verdict("juros", hopeless) == lesson.verdict("juros", hopeless)
    assert spent[0] == spent[1] >= 0.3


def test_the_worker_is_never_sent_an_answer(lesson, monkeypatch):
    from gd.processes import Channel

    ask, sent = Channel.ask, []
    monkeypatch.setattr(
        Channel, "ask", lambda c, m, *a: sent.append(json.dumps(m)) or ask(c, m, *a)
    )
    assert lesson.verdict("juros", ("taxa > teto", "taxa >= teto")).explanation.fix
    answer = repr(lesson.targets["juros"].cases[0].expected.value.items[0])[:6]
    assert answer == "20.074" and len(sent) > 20 and answer not in "".join(sent)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["first", "second"])
def test_every_change_for_a_class_makes_its_function_faithful(judge, applied, root, name):
    folder, wrong, mended = root / "tests/classes" / name, 0, 0
    with (folder / "labels.csv").open() as file:
        labels = [row for row in csv.DictReader(file) if row["label"] == "unfaithful"]
    for label in labels:
        file, function, wrong = label["file"], label["function"], wrong + 1
        text = (folder / file).read_text()
        if fix := judge(text, file)[function].explanation.fix:
            after = judge(applied(file, text, fix), file)[function].word
            assert after == ("fragile" if fix.beyond else "faithful"), label
            mended += 1
    assert mended >= 0.6 * wrong
