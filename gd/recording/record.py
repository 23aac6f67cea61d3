"""Write a suite's golden from live R. Nothing else ever writes one."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from queue import SimpleQueue
from time import monotonic

from gd.errors import InputError
from gd.live_r.session import RSession
from gd.processes import cores
from gd.recording.recorder import Recorder, SetAside
from gd.suites.golden import FORMAT, Golden, read_golden
from gd.suites.sealed import write_sealed
from gd.suites.suite import Suite
from gd.values.compare import describe

STEPS = 7  # of progress, for each function


@dataclass
class Recording:
    golden: Golden
    changes: list[str] = field(default_factory=list)
    cut_short: list[str] = field(default_factory=list)  # functions that used up their time


def record(suite: Suite, progress: Callable[[], None] = lambda: None) -> Recording:
    names = list(suite.spec.functions)
    lanes = min(cores(), len(names), 4)
    deadline, waiting = monotonic() + suite.spec.seconds, len(names)
    idle: SimpleQueue[RSession] = SimpleQueue()
    functions, set_aside, cut_short = {}, {}, []

    def record_one(name: str) -> None:
        nonlocal waiting
        rounds, waiting = -(-waiting // lanes), waiting - 1
        r, steps = idle.get(), [progress] * STEPS
        try:
            r.load(suite.source, suite.data, suite.spec.source)
            recorder = Recorder(r, suite, name)
            # Over an even share, since most functions hand back most of theirs.
            seconds = (deadline - monotonic()) * 1.5 / (rounds + 0.5)
            functions[name] = recorder.function(seconds, lambda: steps.pop()())
            cut_short.extend([name] * recorder.cut_short)
        except SetAside as reason:
            set_aside[name] = str(reason)
        finally:
            idle.put(r)
        for step in steps:
            step()

    # The sessions close first, so that an interrupt does not wait for the threads.
    with ThreadPoolExecutor(lanes) as threads, ExitStack() as stack:
        sessions = [stack.enter_context(RSession()) for _ in range(lanes)]
        for session in sessions:
            idle.put(session)
        list(threads.map(record_one, names))
        platform = sessions[0].platform
    if not functions:
        reasons = "; ".join(f"`{name}`: {why}" for name, why in set_aside.items())
        raise InputError(f"No function can be checked. {reasons}.")
    ordered = {name: functions[name] for name in names if name in functions}
    golden = Golden(FORMAT, platform, suite.digests(), ordered, dict(sorted(set_aside.items())))
    changes = ["first recording"]
    with suppress(InputError):
        changes = list(_changes(read_golden(suite, stale_ok=True), golden))
    write_sealed(suite.golden_file, golden)
    return Recording(golden, changes, cut_short)


def _changes(old: Golden, new: Golden) -> Iterator[str]:
    if old.r != new.r:
        yield f"R {old.r.version} on {old.r.platform} is now R {new.r.version} on {new.r.platform}"
    yield from (f"{name}: removed" for name in old.functions if name not in new.functions)
    for name, function in new.functions.items():
        before = {c.name: c for c in old.functions[name].cases} if name in old.functions else {}
        after = {case.name: case for case in function.cases}
        same = [c for c in function.cases if c.name in before and before[c.name].args == c.args]
        for case in same:
            was = before[case.name]
            if (was.expected.value, was.expected.path) != (case.expected.value, case.expected.path):
                then, now = describe(was.expected), describe(case.expected)
                yield f"{name}, {case.name}: {then} is now {now}"
        if len(same) != len(before) or len(same) != len(after):
            yield f"{name}: {len(after) - len(same)} cases added, {len(before) - len(same)} removed"
