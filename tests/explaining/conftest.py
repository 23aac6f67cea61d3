import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from gd.checking.judge import judge
from gd.sandbox.protocol import Load
from gd.suites.cases import Target
from gd.suites.spec import FunctionSpec, Spec
from gd.suites.suite import Suite
from gd.values.codec import from_plain

LESSON = Path(__file__).with_name("lesson")


class Lesson:
    """Three small functions with R's answers, and a faithful translation to spoil."""

    def __init__(self, pool, golden):
        self.pool, self._golden = pool, golden
        self.targets = from_plain(
            json.loads((LESSON / "cases.json").read_text()), dict[str, Target]
        )
        self.suite = Suite(LESSON, Spec("lesson.R", dict.fromkeys(self.targets, FunctionSpec())))

    def spoiled(self, *swaps):
        source = (LESSON / "faithful.py").read_text()
        for old, new in swaps:
            assert source.count(old) == 1, old
            source = source.replace(old, new)
        return source

    def judgement(self, function, source, name="work.py"):
        golden = replace(self._golden, functions={function: self.targets[function]})
        code = Load({function: function}, {name: source}, [name])
        return judge(self.pool, self.suite, golden, code)

    def verdict(self, function, *swaps):
        return self.judgement(function, self.spoiled(*swaps)).verdicts[0]


@pytest.fixture
def lesson(pool, tutorial):
    return Lesson(pool, tutorial[1])


@pytest.fixture
def no_search(monkeypatch):
    monkeypatch.setattr("gd.checking.workbench.BUDGET", 0)


@pytest.fixture(scope="session")
def applied():
    def apply(name, text, fix):
        """A file after a student has made the changes shown."""
        notebook = json.loads(text) if name.endswith(".ipynb") else None
        for change in sorted(fix.changes, key=lambda change: change.line, reverse=True):
            cell = notebook and notebook["cells"][int(change.line.where[len(name) + 1 : -1]) - 1]
            lines = ("".join(cell["source"]) if cell else text).split("\n")
            start, old = change.line.number - 1, change.side("-")
            assert lines[start : start + len(old)] == old
            lines[start : start + len(old)] = change.side("+")
            if cell:
                cell["source"] = "\n".join(lines)
            text = json.dumps(notebook) if cell else "\n".join(lines)
        return text

    return apply
