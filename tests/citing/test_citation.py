import json

import pytest
from msgspec.structs import replace

from gd import InputError
from gd.checking.verdicts import Judgement, Run
from gd.citing.citation import STYLES, cite
from gd.citing.record import record_of
from gd.suites.golden import read_golden
from gd.suites.suite import find_suite

AUTHORS = ["Souza Neto, Ana-Lúcia de", "Núcleo de P&D"]


def record_about(name):
    suite = find_suite(name)
    record = record_of(Judgement("port", runs=[Run(suite, read_golden(suite))]), "verify")
    return replace(record, digest="d1", version="1.0", created=record.created.replace(2026, 1, 2))


@pytest.fixture(scope="module")
def own(root):
    return record_about(root / "tests/fixtures/suite-1")


def test_the_tutorial_is_credited_only_where_it_was_used(own):
    tutorial = record_about("tutorial")
    for style in STYLES:
        assert "jesus filho" in cite(tutorial, style, AUTHORS).lower()
        assert "jesus filho" not in cite(own, style).lower()


def test_ones_own_work_comes_first_and_the_software_after_it(own):
    def cited(style):
        return cite(own, style, AUTHORS, "Quem vence\n100% das vezes?")

    assert cited("abnt").split("\n\n") == [
        "SOUZA NETO, Ana-Lúcia de; NÚCLEO DE P&D. Quem vence 100% das vezes? [S. l.: s. n.], 2026. Registro de reprodutibilidade. SHA-256: d1.",
        "THE GD-PARITY DEVELOPERS. gd-parity. Versão 1.0. [S. l.: s. n.], 2026.",
    ]
    assert cited("apa").startswith("Souza Neto, A.-L. de, & Núcleo de P&D. (2026). Quem vence")
    assert r"author = {{Souza Neto}, Ana-Lúcia de and {Núcleo de P\&D}}" in cited("bibtex")
    assert r"title = {{Quem vence 100\% das vezes?}}" in cited("bibtex")
    work, software = json.loads(cited("csl-json"))
    assert work["author"] == [
        {"family": "Souza Neto", "given": "Ana-Lúcia de"},
        {"literal": AUTHORS[1]},
    ]
    assert (work["note"], software["version"]) == ("SHA-256 d1", "1.0")


@pytest.mark.parametrize("written", ["", "Souza, Ana; Lima, Rui", "Souza, Ana, Lima, Rui"])
def test_what_is_not_one_author_is_refused(own, written):
    with pytest.raises(InputError, match="Family, Given"):
        cite(own, "apa", [written])
