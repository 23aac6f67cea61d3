"""A translation or a port, as the checker sees it: something to call that can never harm it."""

import re
import time
from typing import Any, Self

import msgspec

from gd.processes import Channel, Gone
from gd.sandbox.pool import CAN_FORK, Pool
from gd.sandbox.protocol import Call, Load, Loaded, Problem
from gd.values.codec import from_plain, to_plain
from gd.values.outcome import Outcome

LOAD_SECONDS = 60
# Loaded once, in the server, for all the submissions that mention them.
HEAVY_MODULES = {
    "matplotlib|pylab|seaborn": ["matplotlib.pyplot", "matplotlib.backends.backend_agg"],
    "scipy": ["scipy.stats"],
    "statsmodels": ["statsmodels.api", "statsmodels.formula.api"],
    "sklearn": ["sklearn.linear_model"],
}


def heavy_modules(text: str) -> list[str]:
    wanted = (
        m for name, m in HEAVY_MODULES.items() if re.search(rf"(import|from) +({name})", text)
    )
    return [module for modules in wanted for module in modules]


class Candidate:
    def __init__(self, pool: Pool, request: Load) -> None:
        self._pool, self._request = pool, request
        self._channel: Channel | None = None
        self._mishaps: list[Problem] = []
        self.loaded = self._load()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.reset()

    def reset(self) -> None:
        """The next call starts from a fresh process."""
        if self._channel:
            self._channel.close()
        self._channel = None

    def _ask(self, request: dict[str, Any], seconds: float, kind: Any) -> Any:
        assert self._channel
        try:
            return from_plain(self._channel.ask(to_plain(request), seconds), kind)
        except (Gone, msgspec.ValidationError, RecursionError, OverflowError) as error:
            self.reset()
            self._pool.check_open()
            raise Gone(isinstance(error, Gone) and error.late) from None

    def _load(self) -> Loaded:
        request = self._request
        self._channel = self._pool.start(heavy_modules("".join(request.files.values())))
        try:
            loaded: Loaded = self._ask({"load": request}, LOAD_SECONDS, Loaded)
        except Gone:
            where = request.module or request.entries[0]
            problem = Problem(where, "it ended Python, or never finished")
            if request.cautious or request.module:
                return Loaded(problems=[msgspec.structs.replace(problem, defines=["*"])])
            self._mishaps, self._request = (
                [problem],
                msgspec.structs.replace(request, cautious=True),
            )
            return self._load()
        loaded.problems += self._mishaps
        return loaded

    def call(self, call: Call) -> Outcome:
        crash = Outcome("error", message="it ended Python", flags=("crashed",))
        if self._channel is None and call.function not in self._load().signatures:
            return crash
        started = time.monotonic()
        try:
            # CPU time is limited in the worker; this deadline is for code that waits.
            wall = 3 * call.seconds + 5 if CAN_FORK else call.seconds + 1
            outcome: Outcome = self._ask({"call": call}, wall, Outcome)
        except Gone as gone:
            late = gone.late or time.monotonic() - started > call.seconds + 0.5
            return Outcome("timeout") if late else crash
        if outcome.kind == "timeout":
            self.reset()  # an interrupted call, such as an import, may have left things half done
        return outcome
