"""Examine a script's results, in R's order, so that one mistake costs one result."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from gd.checking import finding
from gd.checking.examiner import reading_of
from gd.checking.finding import Finder
from gd.checking.runs import ScriptRunner, Sighting, StandIns
from gd.checking.script_evidence import script_evidence
from gd.checking.script_workbench import ScriptWorkbench
from gd.checking.unjudged import unloadable
from gd.checking.verdicts import Verdict, because, unchecked
from gd.explaining.evidence import Evidence, Note
from gd.sandbox.protocol import LACKS
from gd.sandbox.script_protocol import Site
from gd.sandbox.versions import as_in_colab
from gd.suites.cases import Case, Target
from gd.suites.script import GIVEN, Recipe
from gd.suites.suite import Suite
from gd.suites.trial import Trial

Replaced = dict[Site, "ResultExaminer"]  # where R's value is put, and of which result
MOST_SUSPECTS = 3  # variables that are tried as a step which has no name of R's
SORTS = re.compile(r"\b(arrange|sort|order|rev|fct_\w+|levels|slice_m\w+)\b")
WORD_READ = re.compile(r"[\w.]++(?!\s*(?:=(?!=)|<-))")  # in R code, and not one that it sets
UNCHECKED = {  # for the parity table
    "other-step": "it is a step on the way, which the script takes in its own manner",
    "not-required": "the script lacks it, and it is not required",
    "input-not-found": "the script has no variable for one of its inputs",
    "follows": "it is built on a wrong result",
    "other-draw": "it depends on a draw for which R's could not stand",
    "own-draw": "the draw itself was not compared",
    "own-draw-seeded": "the draw was not compared, as it is not gd.r's",
}


class ResultExaminer:
    """One result. `results` has the examiners of the script's results, in R's order."""

    def __init__(
        self,
        runner: ScriptRunner,
        suite: Suite,
        name: str,
        target: Target,
        results: list["ResultExaminer"],
    ) -> None:
        self.runner, self.name, self.target, self._results = runner, name, target, results
        self.spec, self.variable = suite.spec.results[name], suite.spec.variable(name)
        self.recipe: Recipe = runner.script.recipes[self.variable]
        aliases = suite.aliases(name)
        self.reading = replace(
            reading_of(target, aliases), respells=True, spare_columns=not self.spec.required
        )
        names = [self.spec.python, name, self.variable, *aliases.get(name, ())]
        self.site = self.named = finding.by_name(runner.sketches, names)
        self.answers = {c.name: c.expected.value for c in target.cases if c.expected.value}
        self.exact = False  # no script is held to R's bits
        self.failed_on: set[str] = set()  # cases, once it is known to be wrong
        self._stand_ins: Replaced = {}
        self._offered: list[Case] = []
        self._settled = self._in_own_way = False

    @property
    def upstream(self) -> list["ResultExaminer"]:
        return [other for other in self._earlier if other.variable in self.recipe.needs]

    def trials(self, cases: list[Case]) -> list[Trial]:
        """Try the cases that the script can be given. The first ones tried settle where it is."""
        self._offered = cases
        if self._settled:
            return self._finder(cases, self._stand_ins).trials(self.site)
        self._settled = True
        self.site, trials = self._locate(cases, {})
        for stand_ins in self._suspects() if not _agree(trials) else ():
            site, others = self._locate(cases, stand_ins)
            if _agree(others) or stand_ins == self._wrong_upstream():
                self.site, self._stand_ins, trials = site, stand_ins, others
            if _agree(trials):
                break
        if self.site and not _agree(trials) and self._is_own_way(self.site, trials):
            finder = self._finder(cases, self._stand_ins)
            elsewhere = finder.by_value()
            self.site, self._in_own_way = elsewhere or self.site, not elsewhere
            return finder.trials(self.site)  # the results that are built on it answer for it
        self.failed_on = {trial.case.name for trial in trials if trial.failed}
        return self._allowing_for_colab(trials)

    def obstacle(self, trials: list[Trial]) -> Verdict | None:
        """The verdict, if it is not the trials' to give."""
        inputs, given = self.runner.script.inputs, self._on_given({})
        if given.mishap or given.seen.delegates:
            return None if trials else self._absent()
        if draw := next(filter(self._is_draw, given.seen.own_sizes), None):
            return self._on_draw(draw, given.seen.own_sizes[draw])
        if not self.site and not self.spec.required and not self.runner.damage:
            return self._unchecked("not-required", optional=True)
        if self._in_own_way:
            return self._unchecked("other-step", optional=True)
        unfound = [n for n in self.recipe.needs if n in inputs and n not in given.seen.supplied]
        draws = [name for name in unfound if inputs[name].kind == "drawn"]
        typed = [name for name in unfound if inputs[name].kind == "typed"]
        has_chance = any(sketch.random for sketch in self.runner.sketches.all)
        if not self.site and (self.runner.damage or not draws or not has_chance):
            return self._absent()
        if draws or (typed and len(trials) == 1 and trials[0].passed):
            name = inputs[[*draws, *typed][0]].names[0]
            return self._unchecked("input-not-found", not self.spec.required, name=name)
        if holder := self._bypassed_draw(given):
            self.failed_on = set()
            return self._unchecked("other-draw", not self.spec.required, name=holder)
        if cause := next((other for other in self.upstream if self._follows(other)), None):
            return self._unchecked("follows", optional=False, name=cause.name)
        return None

    def evidence(self, trials: list[Trial]) -> Evidence:
        # What the script has no value for, it computes on the way to this result.
        merged = [*(o for o in self.upstream if not o.site or o._in_own_way), self]
        before = {other.name: other.answers for other in self.upstream if other not in merged}
        recipes = [examiner.recipe for examiner in merged]
        cases = self._finder(self._offered, self._stand_ins).cases  # those beyond the domain too
        return script_evidence(self._workbench(), self.target, trials, cases, recipes, before)

    def notes(self, *, faithful: bool) -> Iterator[Note]:
        if self.site and self.site != self.named:
            where = self.runner.sketches.all[self.site.at].statement.where
            code = "found-as" if self.site.name else "found-shown"
            yield Note(code, {"name": self.site.name, "where": where})
        if self._stand_ins:
            yield Note("stood-in", {"names": ", ".join(o.name for o in self._stand_ins.values())})

    @property
    def _earlier(self) -> list["ResultExaminer"]:
        return self._results[: self._results.index(self)]

    def _locate(self, cases: list[Case], stand_ins: Replaced) -> tuple[Site | None, list[Trial]]:
        """Where the script has this result, and the trials there."""
        finder, named = self._finder(cases, stand_ins), self.named
        trials = finder.trials(named)
        grown = bool(trials) and finding.has_grown(trials[0])
        if trials and not grown and not finding.is_something_else(trials[0]):
            return named, trials
        site = finder.by_value(named.name if named and grown else "") or named
        if not site and self.spec.required:
            taken = [other.site for other in self._earlier if other.site]
            site = finder.nearest([*taken, *self.runner.named])
        return site, trials if site == named else finder.trials(site)

    def _finder(self, cases: Sequence[Case], stand_ins: Replaced) -> Finder:
        """For the cases whose typed inputs could all be put into the script."""
        script = self.runner.script
        typed = [n for n, found in script.inputs.items() if found.kind == "typed"]
        typed = [name for name in typed if name in self.recipe.needs]

        def usable(case: Case, sighting: Sighting) -> bool:
            varied = (n for n in typed if case.args.get(n, script.given[n]) != script.given[n])
            return bool(sighting.mishap) or all(name in sighting.seen.supplied for name in varied)

        runs = zip(cases, self.runner.run(cases, _values(stand_ins)), strict=True)
        return Finder([run for run in runs if usable(*run)], self.reading)

    def _on_given(self, stand_ins: Replaced) -> Sighting:
        return self.runner.run(self.target.cases[:1], _values(stand_ins))[0]

    def _wrong_upstream(self) -> Replaced:
        """The wrong results behind it, but positions: R's count from 1, and would mislead."""
        return {
            self._as_read(other.site): other
            for other in self.upstream
            if other.failed_on and other.site and not self._picks_by(other)
        }

    def _picks_by(self, other: "ResultExaminer") -> bool:
        """Whether R takes another result as a position here."""
        picked = re.findall(r"(?:\[|slice\()\s*([\w.]+)\s*[\],)]", self.recipe.source)
        return other.variable in picked and bool(other.answers[GIVEN].numbers())

    def _as_read(self, site: Site) -> Site:
        """A variable as this result's statements find it: the script may change it afterwards."""
        sketches = self.runner.sketches
        behind = sketches.behind(self.named) if self.named else set()
        writers = [at for at in behind if at <= site.at and site.name in sketches.all[at].writes]
        return site._replace(at=max(writers, default=site.at))

    def _suspects(self) -> Iterator[Replaced]:
        """Where R's values may spare this result a mistake that an earlier one has paid for.

        That is in the wrong results behind it; or in a step that the script has under another
        name, if a wrong result is built on that too.
        """
        if wrong := self._wrong_upstream():
            yield wrong
        paid = [other for other in self._earlier if other.failed_on and other.site]
        for step in (other for other in self.upstream if not other.site):
            sharing = (other.site for other in paid if other.site and step in other.upstream)
            shared = set[int]().union(*map(self.runner.sketches.behind, sharing))
            sites = step._finder(step.target.graded(), {}).of_its_kind() if shared else ()
            for site in islice((site for site in sites if site.at in shared), MOST_SUSPECTS):
                yield wrong | {site: step}

    def _is_own_way(self, site: Site, trials: list[Trial]) -> bool:
        """Whether it is only a step, whose difference from R's harms no result built on it."""
        unsorted = finding.is_only_reordered(trials) and not SORTS.search(self.recipe.source)
        is_read = self.spec.shown and not (unsorted or finding.lacks_only_columns(trials))
        if self.spec.required or is_read or finding.slips_now_and_then(trials):
            return False
        built_on = [later for later in self._results if self in later.upstream]
        others = " ".join(other.recipe.source for other in self._results if other is not self)
        if finding.slips_aside(trials, set(WORD_READ.findall(others))):
            return False
        is_model = self.answers[GIVEN].flavour in ("model", "test")
        slipped = is_model or finding.has_wrong_numbers(trials)
        vouched = False
        for later in built_on:
            if later.spec.required or later.spec.shown:
                cases, wrong = later.target.binding(), later._wrong_upstream()
                place, own = later._locate(cases, wrong)
                if place and slipped and site.at in self.runner.sketches.behind(place):
                    return False
                if not _agree(own):
                    _, mended = later._locate(cases, wrong | {later._as_read(site): self})
                    if sum(t.passed for t in mended) > sum(t.passed for t in own):
                        return False
                vouched |= bool(own)
        return vouched

    def _allowing_for_colab(self, trials: list[Trial]) -> list[Trial]:
        """With each failure marked as this machine's, if Colab's older pandas has none of them."""
        failures = sorted((t for t in trials if t.failed), key=lambda trial: trial.case.size)
        if not failures or any(t.obtained.kind == "timeout" or t.obtained.flags for t in failures):
            return trials
        attempt = self._workbench().attempt_as_in_colab
        if not all(attempt(trial.case).passed for trial in failures):
            return trials
        for trial in failures:
            trial.obtained.flags = (LACKS + as_in_colab("pandas"),)
        return trials

    def _workbench(self) -> ScriptWorkbench:
        assert self.site
        sites = (other.site for other in self.upstream if other.site and not other._in_own_way)
        settled = set[int]().union(*map(self.runner.sketches.behind, sites))
        stand_ins = _values(self._stand_ins)
        return ScriptWorkbench(self.runner, self.site, settled, stand_ins, self.reading)

    def _follows(self, other: "ResultExaminer") -> bool:
        """Whether it fails by a wrong result that R's could not replace, and nowhere else."""
        if not (self.site and self.failed_on and other.site and other.failed_on):
            return False
        before, after = self._on_given({}), self._on_given(self._stand_ins)
        read = self._as_read(other.site)
        if read in after.seen.replaced and read.at < self.site.at:
            return bool(after.error_behind(self.site) and not before.error_behind(self.site))
        # A position from 0 that equals R's is not a right one.
        right = set() if self._picks_by(other) else other.answers.keys() - other.failed_on
        return read.at in self.runner.sketches.behind(self.site) and not self.failed_on & right

    def _bypassed_draw(self, given: Sighting) -> str:
        """The variable that was given R's draw, if this result fails on a draw of its own."""
        inputs, supplied = self.runner.script.inputs, given.seen.supplied
        drawn = {name: site for name, site in supplied.items() if inputs[name].kind == "drawn"}
        holders = [site.name for name, site in drawn.items() if name in self.recipe.needs]
        if not (self.site and self.failed_on and holders):
            return ""
        replaced = [site.at for site in drawn.values()]
        return holders[-1] if self.runner.sketches.is_drawn(self.site.at, replaced) else ""

    def _is_draw(self, name: str) -> bool:
        script = self.runner.script
        return (
            self.variable in script.inputs[name].names and script.given[name] == self.answers[GIVEN]
        )

    def _on_draw(self, name: str, size: int) -> Verdict:
        """Of a draw that is not gd.r's, only the size can be compared."""
        self.failed_on = set()
        sizes = {answer.height for answer in self.answers.values()}
        if len(sizes) == 1 and size not in sizes:
            details = {"obtained": str(size), "expected": str(sizes.pop())}
            return because(self.name, "unfaithful", Note("draw-size", details))
        seeded = self.runner.script.inputs[name].seeded
        return self._unchecked("own-draw-seeded" if seeded else "own-draw", optional=True)

    def _unchecked(self, code: str, optional: bool, **details: str) -> Verdict:
        cause = Note(code, {"target": self.name} | details)
        return unchecked(self.name, cause, f"{self.name}: {UNCHECKED[code]}", optional=optional)

    def _absent(self) -> Verdict:
        if problem := next(iter(self.runner.damage), None):
            return unloadable(self.name, problem, self.runner.code.files)
        note = Note("no-result", {"name": self.name, "code": self.recipe.source[-200:]})
        verdict = because(self.name, "missing", note)
        verdict.detail = "the script has no such variable, and no value that agrees with it"
        if problem := next(iter(self._on_given({}).seen.failures.values()), None):
            details = {"where": problem.where, "message": problem.message}
            verdict.notes.append(Note("script-stops", details))
        return verdict


def _values(stand_ins: Replaced) -> StandIns:
    return {site: other.answers for site, other in stand_ins.items()}


def _agree(trials: list[Trial]) -> bool:
    return bool(trials) and not any(trial.failed for trial in trials)


def result_examiners(
    runner: ScriptRunner, suite: Suite, targets: dict[str, Target]
) -> dict[str, ResultExaminer]:
    """An examiner for each result; they must be asked in this order."""
    found: list[ResultExaminer] = []
    for name, target in targets.items():
        found.append(ResultExaminer(runner, suite, name, target, found))
    runner.named = [examiner.named for examiner in found if examiner.named]
    return {examiner.name: examiner for examiner in found}
