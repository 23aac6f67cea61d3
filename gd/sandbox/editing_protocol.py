"""What the checker and a worker say to each other about edited and watched code."""

from gd.sandbox.protocol import Call
from gd.values.codec import Data
from gd.values.outcome import Outcome

Item = float | str | None


class Seen(Data):
    """An expression, or a variable just after a statement sets it."""

    where: str
    line: int
    text: str  # as `ast.unparse` writes it
    assigned: bool = False
    kind: str = ""  # of watch.KINDS, or "other"
    columns: dict[str, list[Item]] = {}  # its first items, over all passes; "" if not in a table

    @property
    def is_reading(self) -> bool:
        return self.text.isidentifier() and not self.assigned


class Watched(Data):
    seen: list[Seen] = []  # in the order first reached
    work: float = 0.0  # nominal seconds, by how often each kind of value was computed
    stopped: tuple[str, int] | None = None  # the line that raised an error


class Home(Data):
    """Asks where a function is defined."""

    function: str


class Address(Data):
    where: str = ""  # a file, or a notebook's cell
    name: str = ""
    text: str = ""  # of the file, if it can be read


class Rerun(Data):
    """A call, after some top-level statements have run again in a copy of the function's module."""

    call: Call
    name: str = ""  # that the statements give to the function
    statements: list[tuple[str, int, str]] = []  # where, the first line's number, and the text
    most_passes: int = 0  # of all loops together; 0 for no limit
    longest_while: int = 0  # passes of any one `while`; 0 for no limit
    watch: bool = False
    earlier: Call | None = None  # to make first, for what it leaves behind


class Reran(Data):
    outcome: Outcome  # with the passes of all its loops
    watched: Watched | None = None
    stopped_by_meter: bool = False
