import json
import runpy

import pytest

pytestmark = pytest.mark.usefixtures("no_search")


@pytest.mark.parametrize(
    ("function", "swap", "line", "r_code", "values"),
    [
        ("juros", ("saldo * fator", "saldo + valor * (fator - 1)"), 12, "saldo <- saldo * fator", ("103.02", "103", 2)),
        ("juros", ("1 + taxa / 100", "1.01 ** taxa"), 11, "fator <- 1 + taxa/100", None),
        ("por_vara", ("> 30", ">= 30"), 17, "filter(dias > 30)", ("['A', 'B']", "['A', 'A', 'B']", 0)),
        ("por_vara", ('"mean"', '"max"'), 19, "summarise(n = n(), media = mean(dias))", None),
    ],
)  # fmt: skip
def test_the_first_step_that_differs_gives_the_line(lesson, function, swap, line, r_code, values):
    found = lesson.verdict(function, swap).explanation
    assert (found.pointer.line.number, found.parting.r_code) == (line, r_code)
    assert values in (None, (found.parting.expected, found.parting.obtained, found.parting.turn))


def test_an_error_gives_its_line_and_needs_no_steps(lesson):
    lesson.targets["juros"].workings = None
    found = lesson.verdict("juros", ("taxa / 100", "taxa / (teto - 4)")).explanation
    assert found.pointer is None  # a wrong value is shown before an error, and there are no steps
    found = lesson.verdict("juros", ("taxa / 100", "taxa.real() / 100")).explanation
    assert (found.pointer.line.number, found.parting) == (11, None)


def test_the_stored_steps_are_what_r_computes(r, root):
    folder = root / "tests/explaining/lesson"
    recorded = runpy.run_path(str(folder / "record.py"))["recorded"](r)
    stored = json.loads((folder / "cases.json").read_text())
    for name, target in stored.items():
        assert recorded[name]["workings"] == target["workings"]
