"""What the checker and a worker say to each other."""

from gd.sandbox.signature import Signature
from gd.values.codec import Data
from gd.values.value import Value

# How vectors arrive: lists with NaN for a missing number, arrays, Series, lists with None (and
# tables as dicts of them), lists with dates as ISO text, or the first three with whole
# numbers as ints.
STYLES = (
    "lists", "arrays", "series", "plain", "text", "whole-lists", "whole-arrays", "whole-series",
)  # fmt: skip
LACKS = "lacks:"  # a flag of an outcome: then what this machine would need to run the call


class DataFile(Data):
    """A file of the lesson's, for the student's code to read."""

    name: str
    content: bytes
    names: list[str] = []  # that a script may give to its table
    separator: str = ","
    encoding: str = "utf-8"
    dates: list[str] = []  # columns


class Load(Data):
    """Either a translation's files or an installed module."""

    functions: dict[str, str]  # by R name: the Python name, as "name" or "module:name"
    files: dict[str, str] = {}  # file name: text
    entries: list[str] = []  # the files to run; the others can be imported
    module: str = ""
    path: list[str] = []
    data: list[DataFile] = []
    cautious: bool = False  # run definitions only


class Problem(Data):
    """A failure at a file's top level."""

    where: str
    message: str
    defines: list[str] = []  # functions that were lost with it; with `lacks`, any names
    lacks: str = ""  # what this machine would need to run it: see gd.sandbox.lacks


class Loaded(Data):
    signatures: dict[str, Signature] = {}
    problems: list[Problem] = []
    others: list[str] = []  # functions defined under other names
    digest: str = ""  # of a module's source


class Call(Data):
    function: str
    args: dict[str, Value]  # by Python name
    seconds: float
    style: str = "lists"
    vectors: list[str] = []
