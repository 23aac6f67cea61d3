"""Keep a table of the public answers from earning marks."""

from pathlib import Path

import platformdirs

from gd.checking.judge import asked
from gd.checking.verdicts import Judgement, Verdict
from gd.course.ported import draw_from_ports, ports_for
from gd.errors import InputError
from gd.explaining.evidence import Explanation, Note
from gd.files import digest
from gd.suites.golden import Golden
from gd.suites.hidden import Hidden, hidden_file, joined, read_hidden
from gd.suites.sealed import write_sealed
from gd.suites.suite import Suite
from gd.suites.trial import Trial


class Secrets:
    """A suite's hidden cases: its own, else a bundled port's, else those that R draws now."""

    def __init__(self, suite: Suite, golden: Golden) -> None:
        self._golden = golden
        own = read_hidden(hidden_file(suite), suite)
        self._ports = {} if own else ports_for(suite)
        whole = self._ports or (own and all(map(own.covers, asked(suite, golden))))
        self._hidden = own if whole else _drawn_here(suite, golden) or own
        if not (self._hidden or self._ports):
            raise InputError(
                f"{suite.folder} has no hidden cases, and there is no R here to draw them, so a "
                "table of the public answers would earn full marks. Give the instructor's suite, "
                "not the handout; or run `gd-parity setup-r`, and grade again. For practice, pass "
                "--public-only."
            )

    def golden_for(self, text: str) -> Golden:
        """The golden for a submission, given all the text of its files."""
        hidden = self._hidden or draw_from_ports(self._ports, self._golden, int(digest(text), 16))
        return joined(self._golden, hidden)

    def confirm(self, judgement: Judgement) -> None:
        """Take back each pass that no hidden case confirms, and say where one decided a failure."""
        trials = judgement.runs[0].trials
        caught = {name for name in trials if _fails_only_hidden(trials[name])}
        for verdict in judgement.verdicts:
            hidden = [trial for trial in trials.get(verdict.target, []) if trial.case.hidden]
            answers = [trial.case.expected.value for trial in hidden if trial.passed]
            if verdict.word not in ("faithful", "fragile"):
                if verdict.target in caught:
                    verdict.notes.append(Note("fails-hidden"))
            elif self._hidden and verdict.target in self._hidden.exhausted:
                continue  # a table of every input is a translation
            elif not answers:
                _withhold(verdict, "no-hidden-answer" if hidden else "no-hidden-case")
            elif caught and all(answer == answers[0] for answer in answers):
                _withhold(verdict, "one-hidden-answer")


def _drawn_here(suite: Suite, golden: Golden) -> Hidden | None:
    """For a suite that lacks some, such as a handout. They are kept, so that a regrade agrees."""
    from gd.live_r.install import why_no_r
    from gd.live_r.session import RSession
    from gd.recording.hidden import draw_hidden

    name = digest([golden.digests, suite.spec.seed, asked(suite, golden)])[:16]
    file = Path(platformdirs.user_data_path("gd-parity"), "hidden", f"{name}.json")
    if not file.exists() and not why_no_r():
        with RSession() as r:
            write_sealed(file, draw_hidden(r, suite, golden, suite.spec.seed))
    return read_hidden(file, suite)


def _fails_only_hidden(trials: list[Trial]) -> bool:
    failures = [trial for trial in trials if trial.failed and trial.case.role != "beyond"]
    return bool(failures) and all(trial.case.hidden for trial in failures)


def _withhold(verdict: Verdict, why: str) -> None:
    verdict.word, verdict.explanation = "not checked", Explanation([Note(why)])
