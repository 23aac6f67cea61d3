"""R's expression syntax: text to a tree, and the tree back to text as R's `deparse` writes it.

Formulas are only ever parsed here, never evaluated by Python or handed to R as typed.
"""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from gd.errors import InputError
from gd.r.numerals import format_number
from gd.regression.wording import quote

MAX_LENGTH = 20_000
MAX_NESTING = 50
MAX_CHAIN = 300

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_INFIX = {"~": 1, "|": 2, "&": 3, **dict.fromkeys(_COMPARISONS, 5), "+": 6, "-": 6, "*": 7, "/": 7}
_INFIX |= {"%in%": 8, "%%": 8, "%/%": 8, ":": 9, "^": 11}
_PREFIX = {"!": 4, "+": 10, "-": 10}
_UNSPACED = ("/", "^", ":", "%%", "%/%")
_NAME = r"(?:[^\W\d_]|\.(?!\d))[\w.]*"
_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_\w+_)?|\.\.[.\d]+"
)
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?L?)
    |(?P<name>{_NAME}|`(?:[^`\\]|\\[`\\nt])+`)
    |(?P<text>"(?:[^"\\]|\\["'\\nt])*"|'(?:[^'\\]|\\["'\\nt])*')
    |(?P<symbol>[=!<>]=|\*\*|%in%|%/?%|\S)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Node:
    """A leaf, or an operator or function (`head`) with its arguments; `text` is R's spelling."""

    kind: Literal["number", "logical", "text", "name", "operator", "call"]
    head: str
    text: str
    args: tuple["Node", ...] = ()
    keywords: tuple[str, ...] = ()  # one for each argument of a call; "" where it has none
    depth: int = 0

    def names(self) -> list[str]:
        """The column names in this expression."""
        nodes = [self]
        for node in nodes:
            nodes.extend(node.args)
        return [node.head for node in nodes if node.kind == "name"]

    def calls(self, function: str) -> bool:
        return self.kind == "call" and self.head == function


def name_node(name: str) -> Node:
    """The leaf for a column's name, in backticks if R needs them."""
    is_plain = re.fullmatch(_NAME, name) and not _RESERVED.fullmatch(name)
    return Node("name", name, name if is_plain else quote(name, "`"))


def parse(formula: str) -> Node:
    """The syntax tree of a formula."""
    if len(formula) > MAX_LENGTH:
        raise InputError(f"The formula is longer than {MAX_LENGTH:,} characters; shorten it.")
    parser = _Parser(unicodedata.normalize("NFC", formula))
    tree = parser.expression(0, nesting=0)
    parser.expect("")
    return tree


class _Parser:
    """Precedence climbing, with the precedences of R's `?Syntax`."""

    def __init__(self, formula: str) -> None:
        self.tokens = list(_TOKEN.finditer(formula))[::-1]

    def peek(self, ahead: int = 0) -> str:
        token = self.tokens[-1 - ahead][0] if ahead < len(self.tokens) else ""
        return "^" if token == "**" else token

    def accept(self, token: str) -> bool:
        found = self.peek() == token
        if found and self.tokens:
            self.tokens.pop()
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.unexpected()

    def unexpected(self) -> InputError:
        if not self.tokens:
            return InputError(
                "The formula ends too soon: a term or a closing parenthesis is missing. "
                "A formula looks like: tempo ~ valor + assunto"
            )
        token = self.tokens[-1]
        mend = {
            "=": "Write ~ after the response, and == to compare.",
            ",": "Join terms with +, and write decimals with a point.",
            **dict.fromkeys("\"'`“”", 'Quotes must be straight and in pairs, as in "sim".'),
        }.get(token[0], "Join terms with +, and put a name with spaces or signs in `backticks`.")
        return InputError(
            f"The formula has an unexpected {token[0]} at character {token.start() + 1}. {mend}"
        )

    def expression(self, floor: int, nesting: int) -> Node:
        """The longest expression whose operators all bind more tightly than `floor`."""
        if nesting > MAX_NESTING:
            raise InputError(f"The formula nests more than {MAX_NESTING} deep; simplify it.")
        left = self.operand(nesting + 1)
        while _INFIX.get(symbol := self.peek(), 0) > floor:
            self.tokens.pop()
            binding = _INFIX[symbol] - 1 if symbol == "^" else _INFIX[symbol]  # ^ groups rightwards
            right = self.expression(binding, nesting + 1)
            joint = symbol if symbol in _UNSPACED else f" {symbol} "
            left = _operation(symbol, left.text + joint + right.text, left, right)
        return left

    def operand(self, nesting: int) -> Node:
        token = self.peek()
        if self.accept("("):
            inner = self.expression(0, nesting)
            self.expect(")")
            return _operation("(", f"({inner.text})", inner)
        if token in _PREFIX:
            self.tokens.pop()
            inner = self.expression(_PREFIX[token], nesting)
            return _operation(token, token + inner.text, inner)
        if not self.tokens or self.tokens[-1].lastgroup == "symbol":
            raise self.unexpected()
        kind = self.tokens.pop().lastgroup
        if kind == "number":
            digits = token.removesuffix("L")
            return Node("number", digits, format_number(float(digits)))
        if kind == "text":
            return Node("text", _unquote(token), quote(_unquote(token)))
        if token in ("TRUE", "FALSE"):
            return Node("logical", token, token)
        if self.accept("("):
            return self.call(token, nesting)
        return name_node(_unquote(token) if token[0] == "`" else token)

    def call(self, function: str, nesting: int) -> Node:
        args: list[Node] = []
        keywords = []
        while not args or self.accept(","):
            keyword = ""
            if self.peek(1) == "=" and self.peek().isidentifier():
                keyword = self.tokens.pop()[0]
                self.tokens.pop()
            keywords.append(keyword)
            args.append(self.expression(0, nesting))
        self.expect(")")
        inside = ", ".join(
            f"{keyword} = {arg.text}" if keyword else arg.text
            for keyword, arg in zip(keywords, args, strict=True)
        )
        depth = 1 + max(arg.depth for arg in args)
        return Node("call", function, f"{function}({inside})", (*args,), (*keywords,), depth)


def _operation(symbol: str, text: str, *args: Node) -> Node:
    depth = 1 + max(arg.depth for arg in args)
    if depth > MAX_CHAIN:
        raise InputError(
            f"The formula chains more than {MAX_CHAIN} operators; write . for all other columns."
        )
    return Node("operator", symbol, text, args, ("",) * len(args), depth)


def _unquote(token: str) -> str:
    escapes = {"n": "\n", "t": "\t"}
    return re.sub(r"\\(.)", lambda match: escapes.get(match[1], match[1]), token[1:-1])
