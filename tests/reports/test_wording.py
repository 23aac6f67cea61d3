import re
import tomllib
from string import Formatter

from gd.reports.wording import catalogue


def test_both_languages_have_the_same_blanks():
    for code, texts in catalogue().items():
        english, portuguese = ({part[1] for part in Formatter().parse(t)} - {None} for t in texts)
        assert english == portuguese, code


def test_every_note_and_trap_has_its_words(root):
    sources = "".join(file.read_text() for file in (root / "gd").rglob("*.py"))
    traps = re.findall(r'^  "([a-z-]+)[^"]*" = ', (root / "gd/live_r/R/traps.R").read_text(), re.M)
    codes = {*re.findall(r'Note\(\s*"([a-z-]+)"', sources), *traps}
    assert len(codes) > 25 and codes <= catalogue().keys()


def test_no_two_files_give_a_message_the_same_key(root):
    files = (root / "gd/reports/messages").glob("*.toml")
    keys = [key for file in files for key in tomllib.loads(file.read_text("utf-8"))]
    assert [key for key in catalogue() if keys.count(key) > 1] == []


def test_the_language_follows_the_locale_unless_told(cli):
    brazil = {"LC_ALL": "pt_BR.UTF-8"}
    assert "999 passos" in cli("check", "examples/wrong.py", status=1, env=brazil).text
    found = cli("check", "examples/wrong.py", "--lang", "en", "--json", status=1, env=brazil).json
    assert "999 passes" in found["functions"][0]["explanations"][0]
