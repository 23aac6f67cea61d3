"""Write a suite's golden from live R. Nothing else ever writes one."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from queue import SimpleQueue

from gd.errors import InputError
from gd.live_r.session import RSession
from gd.processes import cores
from gd.recording.functions.target import STEPS, FunctionRecorder, SetAside
from gd.recording.hidden import record_hidden
from gd.recording.inputs.domain import written
from gd.recording.scripts.results import with_results
from gd.suites.cases import Target
from gd.suites.golden import Golden, read_golden
from gd.suites.sealed import FORMAT, write_sealed
from gd.suites.suite import Suite
from gd.values.compare import describe

MOST_SESSIONS = 4


@dataclass
class Recording:
    golden: Golden
    changes: list[str] = field(default_factory=list)
    cut_short: list[str] = field(default_factory=list)  # functions whose mutants outlasted the work


def record(
    suite: Suite, progress: Callable[[], None] = lambda: None, *, note_domains: bool = False
) -> Recording:
    """Record a suite's golden and its hidden cases, and say what changed.

    `progress` is called STEPS times for each function. With `note_domains`, the domains that were
    inferred are put in the suite's spec, which the caller must then write.
    """
    with RSession() as r:
        recording = _record_functions(r, suite, progress, note_domains)
        golden = recording.golden = with_results(r, suite, recording.golden)
        if not golden.targets:
            reasons = "; ".join(f"`{name}`: {why}" for name, why in golden.set_aside.items())
            raise InputError(f"No target can be checked. {reasons}.")
        earlier = None
        with suppress(InputError):
            earlier = read_golden(suite, stale_ok=True)
        write_sealed(suite.golden_file, golden)
        record_hidden(r, suite, golden)
    recording.changes = (
        list(_changes(earlier, read_golden(suite))) if earlier else ["first recording"]
    )
    return recording


def _record_functions(
    first: RSession, suite: Suite, progress: Callable[[], None], note_domains: bool
) -> Recording:
    names = list(suite.spec.functions)
    lanes = min(cores(), len(names), MOST_SESSIONS) or 1
    idle: SimpleQueue[RSession] = SimpleQueue()
    set_aside, cut_short = {}, []

    def record_one(name: str) -> Target | None:
        r, steps = idle.get(), [progress] * STEPS
        try:
            r.load(suite.source, suite.data, suite.spec.source)
            recorder = FunctionRecorder(r, suite, name)
            target = recorder.target(lambda: steps.pop()())
        except SetAside as reason:
            set_aside[name] = str(reason)
            return None
        except (InputError, OSError):
            raise
        except Exception as error:  # one function's loss, and not the lesson's
            if os.environ.get("GD_PARITY_DEBUG"):
                raise
            set_aside[name] = f"gd-parity failed on it ({error!r})"
            return None
        finally:
            idle.put(r)
            for step in steps:
                step()
        if recorder.cut_short:
            cut_short.append(name)
        if note_domains:
            suite.spec.functions[name].domain = written(recorder.subject.domain)
        return target

    # After an interrupt the sessions close first, so that nothing waits for the threads.
    with ThreadPoolExecutor(lanes) as threads, ExitStack() as stack:
        for session in (first, *(stack.enter_context(RSession()) for _ in range(lanes - 1))):
            idle.put(session)
        try:
            targets = list(threads.map(record_one, names))
        except BaseException:
            first.close()
            raise
    functions = {name: target for name, target in zip(names, targets, strict=True) if target}
    golden = Golden(
        FORMAT, first.platform, suite.digests(), functions, dict(sorted(set_aside.items()))
    )
    return Recording(golden, cut_short=sorted(cut_short))


def _changes(old: Golden, new: Golden) -> Iterator[str]:
    if old.r != new.r:
        yield f"R {old.r.version} on {old.r.platform} is now R {new.r.version} on {new.r.platform}"
    yield from (f"{name}: removed" for name in old.targets if name not in new.targets)
    for name, target in new.targets.items():
        before = {c.name: c for c in old.targets[name].cases} if name in old.targets else {}
        after = {case.name: case for case in target.cases}
        same = [c for c in target.cases if c.name in before and before[c.name].args == c.args]
        for case in same:
            was = before[case.name]
            if (was.expected.value, was.expected.path) != (case.expected.value, case.expected.path):
                then, now = describe(was.expected), describe(case.expected)
                yield f"{name}, {case.name}: {then} is now {now}"
        if len(same) != len(before) or len(same) != len(after):
            yield f"{name}: {len(after) - len(same)} cases added, {len(before) - len(same)} removed"
