"""What suite.toml allows a port: targets skipped, differences accepted, tolerances widened."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from msgspec.structs import replace

from gd.checking.verdicts import GOLDEN, Judgement, Verdict, not_run
from gd.errors import InputError
from gd.suites.cases import Case, Oracle, Target
from gd.suites.golden import Golden
from gd.suites.suite import Suite
from gd.values.codec import Data

NUMPY_NAMES = "any all abs min max sum size isnan isinf isfinite unique nan inf"


class Allowance(Data):
    """One of them, for the reports and the record."""

    target: str
    kind: Literal["skip", "accept", "tolerance"]
    scope: str = ""  # the cases accepted, or the tolerance
    reason: str = ""

    def __str__(self) -> str:
        return {
            "skip": f"{self.target} is skipped: {self.reason}",
            "accept": f"{self.target} may differ on `{self.scope}`: {self.reason}",
            "tolerance": f"{self.target} may be off by {self.scope} of each number",
        }[self.kind]


def allowances(suite: Suite, golden: Golden) -> Iterator[Allowance]:
    for name in golden.targets:
        spec = suite.spec.target(name)
        if spec.skip:
            yield Allowance(name, "skip", reason=spec.skip)
            continue
        yield from (Allowance(name, "accept", *known) for known in spec.accept.items())
        if spec.tolerance:
            yield Allowance(name, "tolerance", f"{spec.tolerance:g}")


class Terms:
    """The cases that bind a port under its suite's allowances.

    The cases of a known difference are set apart as an oracle of their own, which the port must
    fail. They are no evidence for it, and they cannot hide a fault on any other case.
    """

    def __init__(self, suite: Suite, golden: Golden) -> None:
        self._suite, self._recorded = suite, golden
        self.skipped = {a.target: a for a in allowances(suite, golden) if a.kind == "skip"}
        self.known: dict[tuple[str, str], Allowance] = {}  # by target and oracle
        self._apart: dict[str, list[Oracle]] = {}
        functions, results = (
            {name: self._bound(name, t) for name, t in targets.items() if name not in self.skipped}
            for targets in (golden.functions, golden.results)
        )
        self.golden = replace(golden, functions=functions, results=results)

    def cases(self, name: str) -> list[Case]:
        """The recorded cases that bind a target."""
        return self.golden.targets[name].binding(port=True, exact=self._is_exact(name))

    def oracles(self, live: Mapping[str, list[Oracle]]) -> dict[str, list[Oracle]]:
        """Live R's answers on these terms, and the cases that were set apart."""
        found = {}
        for name in self.golden.targets:
            bound = [replace(o, cases=self._binding(name, o.cases)) for o in live.get(name, ())]
            found[name] = [oracle for oracle in bound + self._apart[name] if oracle.cases]
        return found

    def settle(self, judgement: Judgement) -> None:
        """Turn a judgement on these terms into one that shows each allowance."""
        (run,), verdicts = judgement.runs, judgement.verdicts
        run.golden = self._recorded
        judged = {v.target for v in verdicts if v.against == GOLDEN and v.cases}
        for (name, against), known in self.known.items():
            found = next((v for v in verdicts if (v.target, v.against) == (name, against)), None)
            if found:
                verdicts.remove(found)
            if name in judged:
                verdicts.append(self._accepted(known, against, found))
        for name, disputed in list(run.disputed.items()):
            run.disputed[name] = [o for o in disputed if (name, o.name) not in self.known]
            if not run.disputed[name]:
                del run.disputed[name]
        for verdict in (verdict for verdict in verdicts if verdict.status == "within rounding"):
            if tolerance := self._suite.spec.target(verdict.target).tolerance:
                verdict.closeness = "agrees"
                verdict.detail = f"within the suite's tolerance, {tolerance:g} of each number"
        verdicts += (not_run(name, GOLDEN, str(skip)) for name, skip in self.skipped.items())

    def _accepted(self, known: Allowance, against: str, found: Verdict | None) -> Verdict:
        if found and found.differs:
            count = next(len(o.cases) for o in self._apart[known.target] if o.name == against)
            verdict = Verdict(known.target, "faithful", against, cases=count, closeness="accepted")
            verdict.detail = known.reason
            return verdict
        why = "the port agrees with R there" if found else "it covers no recorded case"
        detail = (
            f"The acceptance `{known.scope}` of {known.target} does not apply: {why}. "
            "Take it out of suite.toml, or add a case that shows the difference."
        )
        return Verdict(known.target, "not checked", against, detail=detail)

    def _is_exact(self, name: str) -> bool:
        return name in self._recorded.functions and self._suite.spec.functions[name].exact

    def _bound(self, name: str, target: Target) -> Target:
        spec, exact = self._suite.spec.target(name), self._is_exact(name)
        if exact and spec.tolerance:
            raise InputError(
                f"`{name}` has both `exact` and a `tolerance` in suite.toml; keep one."
            )
        self._apart[name] = []
        for number, (scope, reason) in enumerate(spec.accept.items(), 1):
            if not reason.strip():
                raise InputError(f"Give the reason why `{name}` may differ on `{scope}`.")
            against = f"known difference {number}"
            self.known[name, against] = Allowance(name, "accept", scope, reason)
            cases = target.binding(port=True, exact=exact)
            covered = [c for c in self._widened(name, cases) if self._covers(name, scope, c)]
            self._apart[name].append(Oracle(against, covered, exact))
        bound = replace(target, cases=self._binding(name, target.cases))
        if not bound.graded():
            raise InputError(
                f"What `{name}` accepts in suite.toml leaves it no case to agree on. "
                'Accept less, or write skip = "the reason".'
            )
        return bound

    def _binding(self, name: str, cases: list[Case]) -> list[Case]:
        scopes = self._suite.spec.target(name).accept
        rest = [c for c in cases if not any(self._covers(name, scope, c) for scope in scopes)]
        return self._widened(name, rest)

    def _widened(self, name: str, cases: list[Case]) -> list[Case]:
        tolerance = self._suite.spec.target(name).tolerance
        return [replace(case, relative=tolerance) for case in cases] if tolerance else cases

    def _covers(self, name: str, scope: str, case: Case) -> bool:
        """Whether `scope`, a case's name or a condition, takes in this case."""
        target = self._recorded.targets[name]
        if any(scope == recorded.name for recorded in target.cases):
            return any(scope == named.name and case.args == named.args for named in target.cases)
        try:
            return _holds(scope, target, case)
        except Exception as error:
            raise InputError(
                f"`{name}` accepts `{scope}` in suite.toml, which is neither a case's name nor a "
                f"Python condition on its inputs: on {case.name}, {type(error).__name__}: {error}"
            ) from None


def _holds(condition: str, target: Target, case: Case) -> bool:
    """Evaluate a condition. It comes from suite.toml, which already names the code to run."""
    import numpy as np

    from gd.values.python import to_python

    names: dict[str, Any] = {name: getattr(np, name) for name in NUMPY_NAMES.split()}
    values = {"R": case.expected.value} | {p.name: p.default for p in target.parameters} | case.args
    vectors = {p.name for p in target.parameters if p.vector}
    for name, value in values.items():
        given = None if value is None else to_python(value, "arrays", vector=name in vectors)
        names[re.sub(r"\W", "_", name)] = given
    with np.errstate(all="ignore"):
        holds = np.asarray(eval(condition, {"np": np, **names}))
    if holds.dtype != bool:
        raise TypeError("it gives no True or False")
    return bool(holds.any())
