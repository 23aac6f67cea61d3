import json

import pytest
from junitparser import JUnitXml

from gd.files import digest

DESCENT, RSUM = "gd/methods/descent.py", "gd/methods/rsum.py"
FAULTS = {
    "999 passes": (DESCENT, "PASSES = 1000", "PASSES = 999"),
    "strict test": (DESCENT, "abs(m_intercept) <= m_final", "abs(m_intercept) < m_final"),
    "no abs": (DESCENT, "abs(m_intercept) <= m_final", "m_intercept <= m_final"),
    "both gradients": (DESCENT, "abs(m_intercept) <=", "max(abs(m_intercept), abs(m_slope)) <="),
    "sequential update": (DESCENT, "slope - m_slope * ta", "slope - gradients(x, y, intercept, slope, both)[1] * ta"),
    "order of operations": (DESCENT, "y[i] - (intercept + slope * x[i])", "y[i] - intercept - slope * x[i]"),
    "another default": (DESCENT, "m_final: float = 0.0009", "m_final: float = 0.001"),
    "NaN goes on": (DESCENT, "np.isnan(m_intercept) or np.isnan(m_final)", "np.isnan(m_final)"),
    "a sum in doubles": (RSUM, "start: Any =", "_start_x87, _add_x87, _finish_x87 = map(register_jitable, (lambda: 0.0, lambda a, b: a + b, lambda a: a))\nstart: Any ="),
    "an unclamped sum": (RSUM, '((">", 1), ("<", -1))', "()"),
}  # fmt: skip


def rows(done):
    return {(check["subject"], check["against"]): check for check in done.json["checks"]}


def test_everything_agrees_with_live_r(cli, needs_r, tmp_path):
    done = cli("verify", "--r", "require", "--json", "--junit", tmp_path / "junit.xml")
    found = rows(done)
    for against in ("golden", "live R", "live R, fresh"):
        assert found["fi", against]["status"] == found["gd", against]["status"] == "identical"
    assert {"not run", "different"}.isdisjoint(check["status"] for check in found.values())
    assert {f"fit, {family}" for family in ("gaussian", "binomial", "poisson")} <= {
        s for s, _ in found
    }
    assert JUnitXml.fromfile(str(tmp_path / "junit.xml")).tests == len(found)


def test_without_r_live_checks_are_not_run_and_cannot_be_required(cli, tmp_path):
    no_r = {"GD_PARITY_R_DIR": str(tmp_path), "R_HOME": "", "PATH": ""}
    found = rows(cli("verify", "logistic", "--json", env=no_r))
    assert found["logistic", "live R"]["status"] == "not run"
    assert found["logistic", "statsmodels Logit"]["status"] == "agrees"
    assert "gd-parity setup-r" in cli("verify", "--r", "require", status=2, env=no_r).text


@pytest.mark.parametrize(
    "fault",
    [f if f == "sequential update" else pytest.param(f, marks=pytest.mark.slow) for f in FAULTS],
)
def test_a_fault_in_the_port_fails(cli, checkout, edit, fault):
    file, old, new = FAULTS[fault]
    edit(checkout / file, old, new)
    found = rows(cli("verify", "tutorial", "--r", "never", "--json", status=1, cwd=checkout))
    assert found["gd", "golden"]["status"] == "different"
    if fault in ("sequential update", "999 passes"):
        place = "pass 2, slope" if fault == "sequential update" else "pass 1000, intercept"
        assert place in found["gd", "golden"]["detail"]


@pytest.mark.slow
def test_an_edited_golden_fails_even_with_its_seal_mended(cli, checkout):
    file = checkout / "data/tutorial/golden.json"
    golden = json.loads(file.read_text())
    golden["functions"]["fi"]["cases"][0]["expected"]["value"] *= 1 + 2**-52
    file.write_text(json.dumps(golden))
    assert "gd-parity record tutorial" in cli("verify", status=2, cwd=checkout).text
    del golden["seal"]
    file.write_text(json.dumps(golden | {"seal": digest(golden)}))
    assert "case tutorial" in cli("verify", "tutorial", "--r", "never", status=1, cwd=checkout).text


@pytest.mark.slow
def test_another_reference_is_the_oracle(cli, needs_r, tutorial, tmp_path):
    file = tmp_path / "strict.R"
    file.write_text(tutorial[0].source.replace("<= m_final", "< m_final"))
    found = rows(cli("verify", "tutorial", "--reference", file, "--json", status=1))
    assert (found["fi", "strict.R"]["status"], found["fi", "golden"]["status"]) == (
        "different",
        "identical",
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x <- 1", "defines none"),
        ("base::quit(status = 0)", "quit"),
        ("fi <- function(", "could not load"),
    ],
)
def test_a_useless_reference_cannot_pass(cli, needs_r, tmp_path, source, message):
    (tmp_path / "reference.R").write_text(source)
    assert (
        message in cli("verify", "logistic", "--reference", tmp_path / "reference.R", status=2).text
    )


def test_labels_are_read_alike_against_the_golden_and_live_r(cli, needs_r, root, tmp_path):
    suite = root / "tests/fixtures/suite-1"
    wrapper = (
        "\npair = prazo\ndef prazo(dias, limite=15): return dict(zip('pq', pair(dias, limite)))"
    )
    (tmp_path / "port.py").write_text((suite / "port.py").read_text() + wrapper)
    done = cli("verify", suite, "--module", tmp_path / "port.py", "--r", "require", "--json")
    assert [against for _, against in rows(done)] == ["golden", "live R", "live R, fresh"]


def test_a_port_that_changes_its_input_fails_and_is_told_why(cli, root, tmp_path):
    suite = root / "tests/fixtures/suite-1"
    wrapper = "\npair = prazo\ndef prazo(dias, limite=15): done = pair(dias, limite); dias[0] = -7; return done"
    (tmp_path / "port.py").write_text((suite / "port.py").read_text() + wrapper)
    done = cli("verify", suite, "--module", tmp_path / "port.py", "--r", "never", status=1)
    assert "It changes the caller's dias" in done.text
