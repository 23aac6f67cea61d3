"""A translation or a port, as the checker sees it: something to call that can never harm it."""

import re
from typing import Self, TypeVar

import msgspec

from gd.processes import TICK, Channel, Gone
from gd.sandbox.pool import CAN_FORK, Pool
from gd.sandbox.protocol import Call, Load, Loaded, Problem
from gd.sandbox.scratch import OVERFULL
from gd.values.codec import Data, from_plain, to_plain
from gd.values.outcome import Outcome

Reply = TypeVar("Reply", bound=Data)
LOAD_SECONDS = 60
SPARE_SECONDS = 5
# With no fork, replacing a worker after a time-out takes longer than this.
LEAST_SECONDS = 0 if CAN_FORK else 0.5
# Loaded once, in the server, for all the submissions that show a sign of needing them.
_IMPORT = "(import|from) +"
HEAVY_MODULES = {
    _IMPORT + "(matplotlib|pylab|seaborn)": [
        "matplotlib.pyplot",
        "matplotlib.backends.backend_agg",
    ],
    _IMPORT + "scipy": ["scipy.stats"],
    _IMPORT + "statsmodels": ["statsmodels.api", "statsmodels.formula.api"],
    _IMPORT + "sklearn": ["sklearn.linear_model"],
    r'(?m)(^ *"?|\["|\\n)[%!]+ ?[a-z]': ["IPython.core.inputtransformer2"],
}


def heavy_modules(text: str) -> list[str]:
    wanted = (modules for sign, modules in HEAVY_MODULES.items() if re.search(sign, text))
    return [module for modules in wanted for module in modules]


class Candidate:
    def __init__(self, pool: Pool, request: Load, preload: list[str] | None = None) -> None:
        """`preload` are the libraries to start with; by default, those that the files mention."""
        self._pool, self.request = pool, request
        self._preload = (
            heavy_modules("".join(request.files.values())) if preload is None else preload
        )
        self._channel: Channel | None = None
        self._mishaps: list[Problem] = []
        self.loaded = self._load()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.reset()

    def with_files(self, files: dict[str, str]) -> "Candidate":
        """The same submission with other text in its files, in a worker of its own."""
        return Candidate(self._pool, msgspec.structs.replace(self.request, files=files))

    def reset(self) -> None:
        """The next call starts from a fresh process."""
        if self._channel:
            self._channel.close()
        self._channel = None

    def ask(self, request: Data, reply: type[Reply], seconds: float) -> Reply:
        """Have the worker do a job of `worker.JOBS`, which takes at most `seconds` of CPU.

        Raises Gone if the worker crashes or is late; the next request then gets a fresh one.
        """
        if self._channel is None:
            self._load()
        return self._exchange(request, reply, seconds)

    def call(self, call: Call) -> Outcome:
        """Call one of its functions. A crash or a time-out is an outcome too."""
        crash = Outcome("error", message="it ended Python", flags=("crashed",))
        if self._channel is None and call.function not in self._load().signatures:
            return crash
        call = msgspec.structs.replace(call, seconds=max(call.seconds, LEAST_SECONDS))
        try:
            outcome = self.ask(call, Outcome, call.seconds)
        except Gone as gone:
            if gone.misbehaved:
                return msgspec.structs.replace(crash, message=OVERFULL)
            return Outcome("timeout") if gone.late else crash
        if outcome.kind == "timeout":
            self.reset()  # an interrupted call, such as an import, may have left things half done
        return outcome

    def _exchange(self, request: Data, reply: type[Reply], seconds: float) -> Reply:
        if self._channel is None:
            raise Gone(late=False)
        channel, message = self._channel, {"job": type(request).__name__, "body": to_plain(request)}
        try:
            # The worker limits its own CPU time; this limit is for code that waits or escapes it.
            return from_plain(channel.ask(message, seconds + SPARE_SECONDS), reply)
        except (Gone, msgspec.ValidationError, RecursionError, OverflowError):
            self.reset()
            self._pool.check_open()
            raise Gone(channel.spent > max(seconds, 2 * TICK), channel.misbehaved) from None

    def _load(self) -> Loaded:
        request = self.request
        self._channel = self._pool.start(self._preload)
        try:
            loaded = self._exchange(request, Loaded, LOAD_SECONDS)
        except Gone as gone:
            where = request.module or ", ".join(request.entries)
            why = OVERFULL if gone.misbehaved else "it ended Python, or never finished"
            problem = Problem(where, why)
            if request.cautious or request.module:
                return Loaded(problems=[msgspec.structs.replace(problem, defines=["*"])])
            self._mishaps.append(problem)
            self.request = msgspec.structs.replace(request, cautious=True)
            return self._load()
        loaded.problems += self._mishaps
        return loaded
