"""Edits that the R source suggests: its numbers, its texts, its formulas and its special cases."""

import ast
import builtins
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from gd.explaining.code import parsed
from gd.explaining.edits.draft import Draft, Edit, Splice, called_name, is_silent

TEXT = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
BRACKETED = r"\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*\)"
R_LOOP_LIMIT = r"(?:\bin +(?:1 *: *|seq_len\()|<=? *(?=\d\d))(\d+)(?![.\de])"
MOST_NUMBERS = 12
# R's spelling, and Python's.
SPELLINGS = {
    r"&&?": " and ", r"\|\|?": " or ", r"!(?!=)": " not ", r"\^": " ** ", "%%": "%", "%/%": "//",
    "%in%": " in ", r"\bTRUE\b": "True", r"\bFALSE\b": "False", r"\bNULL\b": "None",
    r"\bNA(_\w+_)?\b": "None", r"(?<=\d)L\b": "", r"\b(length|nchar|nrow)\(": "len(",
    r"\bis\.na\(": "pd.isna(", r"\bceiling\(": "np.ceil(", r"\bpmax\(": "np.maximum(",
    r"\bpmin\(": "np.minimum(", r"\b(sqrt|exp|log|log10|floor|mean|median|cumsum)\(": r"np.\1(",
    r"\bInf\b": "np.inf", r"\bc\(([^()]*)\)": r"[\1]", r"\bas\.integer\(": "int(",
}  # fmt: skip


def numbers(draft: Draft) -> Iterator[Edit]:
    """R's numbers in place of the student's, the more cheaply if the student has not used them."""
    literals = [n for n in draft.all(ast.Constant) if type(n.value) in (int, float)]
    own, theirs = {node.value for node in literals}, _r_numbers(draft.r_source)
    for text in theirs:
        unused = float(text) not in own
        for node in literals:
            if node.value != float(text):
                stray = node.value not in set(map(float, theirs))
                yield draft.swap(3.4 - 0.9 * unused - 0.9 * stray, "wrong-number", node, text)
        for value in draft.values if unused and float(text) else ():
            parent = draft.parents[value]
            numeric = draft.kind(value) in ("number", "array", "series", "")
            if (
                isinstance(parent, ast.Assign | ast.AugAssign | ast.Return | ast.ListComp)
                and numeric
            ):
                operand = draft.operand(value)
                yield draft.swap(2.8, "missing-factor", value, f"{text} * {operand}", f"* {text}")
                yield draft.swap(3.0, "missing-factor", value, f"{operand} / {text}", f"/ {text}")
    for limit in dict.fromkeys(re.findall(R_LOOP_LIMIT, draft.r_source)):
        for call in (c for c in draft.all(ast.Call) if called_name(c) == "range"):
            yield draft.swap(1.7, "loop-limit", call, f"range({limit})")
        for loop in draft.all(ast.While):
            yield from _bounded(draft, loop, f"for _ in range({limit})")


def _bounded(draft: Draft, loop: ast.While, header: str) -> Iterator[Edit]:
    start, end = draft.span(loop)[0], draft.span(loop.test)[1]
    splices = [Splice(start, draft.text.index(":", end), header)]
    if not isinstance(loop.test, ast.Constant):
        splices.append(draft.before(loop.body[0], f"if not {draft.operand(loop.test)}:\n    break"))
    yield Edit(1.8, "loop-limit", tuple(splices))
    for result in (node for node in ast.walk(loop) if isinstance(node, ast.Return)):
        at_limit = draft.after(loop, draft.margin(loop) + draft.source(result))
        yield Edit(1.9, "loop-limit", (*splices, at_limit))


def texts(draft: Draft) -> Iterator[Edit]:
    """R's texts and patterns in place of those that resemble them."""
    literals = [node for node in draft.all(ast.Constant) if isinstance(node.value, str)]
    own, theirs = {str(node.value) for node in literals}, _r_texts(draft.r_source)
    for node in literals:
        value, parent = str(node.value), draft.parents[node]
        for text in theirs if value not in theirs else (t for t in theirs if t not in own):
            likeness = SequenceMatcher(None, value[:200].lower(), text[:200].lower()).ratio()
            if likeness > 0.4 or text not in own:
                cost = 3.6 - 2.2 * likeness + (text in own)
                yield draft.swap(cost, "wrong-text", node, _quoted(text))
            match parent:
                case ast.Compare(left, [ast.In()], [whole]) if left is node and likeness > 0.3:
                    search = f"bool(re.search({_quoted(text)}, {draft.source(whole)}))"
                    yield draft.swap(3.2 - 2 * likeness, "text-pattern", parent, search)
        if isinstance(parent, ast.Subscript) or called_name(parent):
            for other in sorted(own - {value}):  # another column
                if other.isidentifier() and value.isidentifier():
                    yield draft.swap(3.5, "wrong-text", node, _quoted(other))


def formulas(draft: Draft) -> Iterator[Edit]:
    """R's own condition or formula, in Python's spelling, in place of the student's."""
    conditions = re.findall(rf"\b(?:if|while) *({BRACKETED})", draft.r_source)
    values = re.findall(
        r"^ *(?:[\w.\[\]]+ *<- *)?([^{}<\n]*[-+*/^][^{}\n]*)$", draft.r_source, re.M
    )
    for node in draft.values:
        parent = draft.parents[node]
        tested = getattr(parent, "test", None) is node
        computed = isinstance(parent, ast.Assign | ast.Return) and draft.kind(node) != "frame"
        for r_code in conditions if tested else values if computed else ():
            for guesses, text in _in_own_names(draft, node, r_code):
                likeness = SequenceMatcher(None, ast.unparse(node)[:200], text).ratio()
                reason = "wrong-condition" if tested else "wrong-formula"
                if text != ast.unparse(node):
                    cost = (3.5 if tested else 3.8) + 0.3 * guesses - 1.5 * likeness
                    yield draft.swap(cost, reason, node, text)


def special_cases(draft: Draft) -> Iterator[Edit]:
    """An `if` of R's that returns, sets or skips, where the student has none."""
    action = rf"return *({BRACKETED})|([\w.]+ *<-[^\n{{}};]+)|(break|next)"
    pattern = rf"\bif *({BRACKETED})[\s{{]*(?:{action})"
    for condition, result, setting, jump in re.findall(pattern, draft.r_source):
        then = {"break": "break", "next": "continue"}.get(jump) or setting.replace("<-", "=")
        for skip in draft.all(ast.Continue) if setting else ():
            for guesses, text in _in_own_names(draft, skip, then):
                yield draft.swap(2.4 + 0.5 * guesses, "skips-item", skip, text)
        for block in draft.blocks:
            r_code = f"if {condition}:\n    {then or 'return ' + result}"
            for guesses, text in _in_own_names(draft, block[0], r_code):
                for statement in block if text not in ast.unparse(block) else ():  # type: ignore[arg-type]
                    if not is_silent(statement) and draft.function_of(statement) is not statement:
                        splice = draft.before(statement, text)
                        yield Edit(3.0 + 0.5 * guesses, "special-case", (splice,))


def _in_own_names(draft: Draft, place: ast.AST, r_code: str) -> Iterator[tuple[int, str]]:
    """R code as Python that can stand at a place, and how many of its names were guessed."""
    text, own = _as_python(r_code), draft.variables(place)
    tree = parsed(text)
    if not text or tree is None:
        return
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    called = {called_name(n) for n in ast.walk(tree)} & set(dir(builtins))
    unknown = used - {*own, *called, "np", "pd"}
    if not unknown:
        yield 0, text
    elif len(unknown) == 1 and not re.search(rf"\b{min(unknown)}\(", text):
        for name in (name for name in own if name not in used):
            yield 1, re.sub(rf"\b{min(unknown)}\b", name, text)


@lru_cache(maxsize=256)
def _as_python(r_code: str) -> str:
    """Empty for code that differs from Python in more than its spelling."""
    parts = re.split(f"({TEXT})", r_code)
    for at in range(0, len(parts), 2):
        for theirs, ours in SPELLINGS.items():
            parts[at] = re.sub(theirs, ours, parts[at])
    tree = parsed("".join(parts).strip())
    return ast.unparse(tree).replace("'", '"') if tree and "<-" not in r_code else ""


@lru_cache(maxsize=16)
def _r_numbers(r_source: str) -> list[str]:
    code = re.sub(f"{TEXT}|#.*", "", r_source)
    found = re.findall(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", code)
    return list(dict.fromkeys(text for text in found if parsed(text)))[:MOST_NUMBERS]


@lru_cache(maxsize=16)
def _r_texts(r_source: str) -> list[str]:
    """With R's classes of characters as `re` spells them."""
    trees = (parsed(text) for text in re.findall(f"#.*|({TEXT})", r_source) if text)
    found = (str(ast.literal_eval(tree.body[0].value)) for tree in trees if tree)  # type: ignore[attr-defined]
    classes = {"[:digit:]": "0-9", "[:space:]": r"\s", "[:alpha:]": "A-Za-zÀ-ÖØ-öø-ÿªº"}
    spelt = (re.sub(r"\[:\w+:]", lambda m: classes.get(m[0], m[0]), text) for text in found)
    # `findall` gives a pattern's groups, and not the whole match, unless they capture nothing.
    both = ((text, re.sub(r"(?<!\\)\((?!\?)", "(?:", text)) for text in spelt)
    return list(dict.fromkeys(text for pair in both for text in pair))


def _quoted(text: str) -> str:
    if '"' in text or not text.isprintable() or text.endswith("\\"):
        return repr(text)
    return f'r"{text}"' if "\\" in text else f'"{text}"'


KINDS = (numbers, texts, formulas, special_cases)
