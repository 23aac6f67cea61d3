"""What each result's cases reach of the tests and the edges in its statements."""

from collections.abc import Iterable

from gd.recording.scripts.replay import Replayer
from gd.recording.watching import Mark, marks_of, unreached
from gd.suites.cases import Args


class Coverage:
    def __init__(self, replayer: Replayer, results: list[str]) -> None:
        self._replayer = replayer
        self._marks: dict[str, set[Mark]] = {name: set() for name in results}
        steps = {name: replayer.flow.decisive(name, results) for name in results}
        sites = list(enumerate(replayer.sites, 1))
        self._sites = {n: [s for s in sites if s[1].statement - 1 in steps[n]] for n in results}

    @property
    def wanting(self) -> bool:
        return any(map(self.unreached, self._marks))

    def wanted_sites(self) -> set[int]:
        """The sites at which some result lacks an outcome."""
        return {
            site[0]
            for name, sites in self._sites.items()
            for site in sites
            if unreached([site], self._marks[name])
        }

    def lacks_any(self, marks: frozenset[Mark]) -> bool:
        """Whether some marks would show an outcome that a result lacks."""
        return any(
            unreached(sites, self._marks[name] | marks) != self.unreached(name)
            for name, sites in self._sites.items()
        )

    def unreached(self, result: str) -> list[str]:
        """The outcomes that none of a result's cases has, in words."""
        return unreached(self._sites[result], self._marks[result])

    def grows_by(self, args: Args, results: Iterable[str]) -> bool:
        """Note what a case of some results reaches, and say whether any of that was lacking."""
        before = {name: self.unreached(name) for name in results}
        marks = marks_of(self._replayer.watch(args).marks) if any(before.values()) else ()
        for name in before:
            self._marks[name].update(marks)
        return any(self.unreached(name) != lacking for name, lacking in before.items())
