"""Keep a table of the public answers from earning marks."""

from collections.abc import Iterable
from pathlib import Path

import platformdirs

from gd.checking.verdicts import Judgement, Verdict
from gd.course.ported import draw_from_ports, ports_for
from gd.explaining.evidence import Explanation, Note
from gd.files import digest
from gd.suites.cases import Target
from gd.suites.golden import Golden
from gd.suites.hidden import Hidden, hidden_file, joined, read_hidden
from gd.suites.sealed import write_sealed
from gd.suites.suite import Suite
from gd.suites.trial import Trial
from gd.values.value import Value

TELLING_LENGTH = 5  # a shorter number or text could be in anyone's code
TELLING_COUNT = 5


class Secrets:
    """A suite's hidden cases: its own, else a bundled port's, else those that R draws now."""

    def __init__(self, suite: Suite, golden: Golden) -> None:
        self._golden = golden
        self._hidden = read_hidden(hidden_file(suite), suite)
        self._ports = {} if self._hidden else ports_for(suite)
        if not (self._hidden or self._ports):
            self._hidden = _drawn_here(suite, golden)

    def __bool__(self) -> bool:
        return bool(self._hidden or self._ports)

    def golden_for(self, text: str) -> Golden:
        """The golden for a submission, given all the text of its files."""
        hidden = self._hidden or draw_from_ports(self._ports, self._golden, int(digest(text), 16))
        return joined(self._golden, hidden)


def _drawn_here(suite: Suite, golden: Golden) -> Hidden | None:
    """For a suite that has none, such as a handout. They are kept, so that a regrade agrees."""
    from gd.live_r.install import why_no_r
    from gd.recording.hidden import draw_hidden

    name = digest([golden.digests, suite.spec.seed])[:16]
    file = Path(platformdirs.user_data_path("gd-parity"), "hidden", f"{name}.json")
    if not file.exists() and not why_no_r():
        write_sealed(file, draw_hidden(suite, golden, suite.spec.seed))
    return read_hidden(file, suite)


def account_for_hidden(judgement: Judgement, code: str) -> None:
    """Say where hidden cases decided a verdict, and where there were none to confirm it."""
    run = judgement.runs[0]
    for verdict in judgement.verdicts:
        trials = run.trials.get(verdict.target, [])
        if verdict.word not in ("faithful", "fragile"):
            if _fails_only_hidden(trials):
                verdict.notes.append(Note("fails-hidden"))
        elif not any(trial.case.hidden for trial in trials):
            r_source = run.suite.source + run.suite.script
            _doubt(verdict, run.golden.targets[verdict.target], code, r_source)
        elif not any(trial.case.hidden and trial.passed for trial in trials):
            _withhold(verdict, "no-hidden-answer")


def _fails_only_hidden(trials: list[Trial]) -> bool:
    failures = [trial for trial in trials if trial.failed and trial.case.role != "beyond"]
    return bool(failures) and all(trial.case.hidden for trial in failures)


def _doubt(verdict: Verdict, target: Target, code: str, r_source: str) -> None:
    """With only public cases, a pass stands unless the code spells most of them out."""
    cases = target.graded()[1:]  # anyone may copy the lesson's own example
    inputs = _telling(value for case in cases for value in case.args.values())
    answers = _telling(case.expected.value for case in cases if case.expected.value)
    for texts in (inputs, answers):
        spelled = [text in code for text in texts if text not in r_source]
        if sum(spelled) >= max(TELLING_COUNT, len(spelled) / 2):
            _withhold(verdict, "holds-answers")
            return
    verdict.notes.append(Note("public-only"))


def _withhold(verdict: Verdict, why: str) -> None:
    verdict.word, verdict.explanation = "not checked", Explanation([Note(why)])


def _telling(values: Iterable[Value]) -> set[str]:
    items = (item for value in values for vector in value.vectors() for item in vector.items)
    return {text for text in map(str, items) if len(text) >= TELLING_LENGTH}
