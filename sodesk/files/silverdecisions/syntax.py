"""The grammar of math.js 9.5, for numbers and lists of numbers.

From the loosest binding to the tightest:

    a = b    f(x) = b    c ? a : b    or    xor    and    == != < > <= >=    + -    * /
    implicit products    the 1/2 of 1/2a    % mod    signs and not    ^    !    calls and indices
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from sodesk.core import limits
from sodesk.scenario.faults import quote


class InvalidError(ValueError):
    """math.js is sure to refuse it too."""


class UnsupportedError(ValueError):
    """We cannot tell what math.js makes of it."""


@dataclass(frozen=True)
class Literal:
    """A number, a string or a reserved word such as true, as it was typed."""

    text: str


@dataclass(frozen=True)
class Name:
    text: str


@dataclass(frozen=True)
class Operation:
    """Besides the operators there are "()" for brackets, "[]" for a list, "index", "percent" and "?"."""

    operator: str
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple["Node", ...]


@dataclass(frozen=True)
class Assignment:
    name: str
    parameters: tuple[str, ...] | None
    """None unless it defines a function."""
    body: "Node"


@dataclass(frozen=True)
class Unparsed:
    """A statement in a part of the language that is left out here."""

    cause: str


Node = Literal | Name | Operation | Call | Assignment | Unparsed


@dataclass(frozen=True)
class Statement:
    text: str
    node: Node
    assigned: tuple[str, ...]
    """Every name that it may set."""


_LETTERS = "a-zA-Z_$\u00c0-\u02af\u0370-\u03ff\u2100-\u214f\U0001d400-\U0001d7ff"
_NAME = re.compile(f"[{_LETTERS}][{_LETTERS}0-9]*")
_NUMBER = re.compile(r"0[box][0-9a-fA-F.i]*|(?:[0-9]+(?:\.(?![*/^])[0-9]*)?|\.[0-9]+)(?:[eE][-+.0-9][0-9]*)?")
_STRING = re.compile(r""""(?:[^"\\]|\\.)*"|(?<![\w)\]])'(?:[^'\\]|\\.)*'""")
_TOKEN = re.compile(
    rf"#[^\n]*|{_NUMBER.pattern}|{_NAME.pattern}|{_STRING.pattern}|[=!<>]=|\.[*/^]|<<|>>>?|\^\||[^ \t]"
)
_WORD_OPERATORS = {"mod", "and", "or", "xor", "not", "to", "in"}
_RESERVED_WORDS = {"true", "false", "null", "undefined", "NaN", "Infinity"}
_COMPARISONS = {"==", "!=", "<", ">", "<=", ">="}
_LEFT_OUT = {"to", "in", "<<", ">>", ">>>", "^|", *"&|~:.'\"{["}
"""Signs of units, bits, ranges, objects and matrices."""
_CONTINUES_A_LINE = {
    *"+-*/%^=?:&|~",
    ".*",
    "./",
    ".^",
    "<<",
    ">>",
    ">>>",
    "^|",
    *_COMPARISONS,
    *_WORD_OPERATORS,
}


def statements(code: str) -> list[Statement]:
    """Raises InvalidError if any has wrong syntax: math.js then runs none of them."""
    return [_statement(code, tokens) for tokens in _split(code) if tokens]


def _awaits_operand(last_two: list[str]) -> bool:
    """A word such as "mod" or "in" is only a name where nothing stands for it to work on."""
    if not last_two or last_two[-1] not in _CONTINUES_A_LINE:
        return False
    if last_two[-1] in _WORD_OPERATORS - {"not"}:
        return len(last_two) == 2 and last_two[0] not in _CONTINUES_A_LINE - {"%"}
    return True


def _split(code: str) -> Iterator[list[re.Match[str]]]:
    """The tokens of each statement. A line goes on inside brackets and after an operator."""
    tokens: list[re.Match[str]] = []
    depth = 0
    for match in _TOKEN.finditer(code):
        token = match[0]
        if token.startswith("#") and depth == 0:
            continue
        if token == "\n" and (depth > 0 or _awaits_operand([each[0] for each in tokens[-2:]])):
            continue
        if token in ("\n", ";") and depth == 0:
            yield tokens
            tokens = []
            continue
        if token in ("(", "[", "{"):
            depth += 1
        elif token in (")", "]", "}"):
            depth -= 1
            if depth < 0:
                raise InvalidError(f"{quote(token)} closes no bracket")
        tokens.append(match)
    yield tokens


def _statement(code: str, matches: list[re.Match[str]]) -> Statement:
    text = code[matches[0].start() : matches[-1].end()]
    tokens = [match[0] for match in matches]
    assigned = _assigned(tokens)
    if len(tokens) > limits.EXPRESSION_LENGTH:
        return Statement(text, Unparsed("it is too long"), assigned)
    try:
        node = _Parser(tokens).whole()
    except RecursionError:
        node = Unparsed("it is nested too deeply")
    except InvalidError as error:
        if _LEFT_OUT.isdisjoint(tokens):
            raise InvalidError(f"in {quote(text)}, {error}") from None
        node = Unparsed(str(error))
    return Statement(text, node, assigned)


def _assigned(tokens: list[str]) -> tuple[str, ...]:
    """The names before each "=", found without parsing. That of v[2] = 5 is v."""
    names = []
    openings: list[str] = []
    target = ""
    for before, token in pairwise(["", *tokens]):
        if token == "=" and _NAME.fullmatch(target):
            names.append(target)
        if token in ("(", "["):
            openings.append(target)
            target = ""
        elif token in (")", "]") and openings:
            target = openings.pop()
        elif "." not in (before, token):
            target = token
    return tuple(names)


def is_percentage(node: Node) -> bool:
    return isinstance(node, Operation) and node.operator == "percent"


def is_number(token: str) -> bool:
    return _NUMBER.fullmatch(token) is not None


def _starts_a_factor(token: str) -> bool:
    """Whether the token makes an implicit product with whatever is before it."""
    return token == "(" or (_NAME.fullmatch(token) is not None and token not in _WORD_OPERATORS)


class _Parser:
    """Recursive descent, with a method for each level of the table above."""

    def __init__(self, tokens: list[str]) -> None:
        self._tokens = tokens
        self._position = 0

    def _peek(self, ahead: int = 0) -> str:
        position = self._position + ahead
        return self._tokens[position] if position < len(self._tokens) else ""

    def _next(self) -> str:
        token = self._peek()
        self._position += 1
        return token

    def _skip(self, *wanted: str) -> bool:
        if self._peek() not in wanted:
            return False
        self._position += 1
        return True

    def _expect(self, wanted: str) -> None:
        if not self._skip(wanted):
            raise InvalidError(f"{quote(wanted)} is missing")

    def whole(self) -> Node:
        node = self._assignment()
        if self._peek():
            raise InvalidError(f"{quote(self._peek())} is not understood")
        return node

    def _assignment(self) -> Node:
        left = self._conditional()
        if not self._skip("="):
            return left
        if isinstance(left, Name):
            return Assignment(left.text, None, self._assignment())
        if isinstance(left, Call):
            parameters = tuple(each.text for each in left.arguments if isinstance(each, Name))
            if len(parameters) == len(left.arguments):
                return Assignment(left.function, parameters, self._assignment())
        raise InvalidError('what stands before "=" is not a name')

    def _conditional(self) -> Node:
        test = self._or()
        if not self._skip("?"):
            return test
        then = self._or()
        self._expect(":")
        return Operation("?", (test, then, self._assignment()))

    def _from_the_left(self, operators: Collection[str], operand: Callable[[], Node]) -> Node:
        node = operand()
        while self._peek() in operators:
            operator = self._next().removeprefix(".")
            node = Operation(operator, (node, operand()))
        return node

    def _or(self) -> Node:
        return self._from_the_left(["or"], self._xor)

    def _xor(self) -> Node:
        return self._from_the_left(["xor"], self._and)

    def _and(self) -> Node:
        return self._from_the_left(["and"], self._comparison)

    def _comparison(self) -> Node:
        """1 < a < 3 means 1 < a and a < 3."""
        left = self._sum()
        chain = None
        while self._peek() in _COMPARISONS:
            operator = self._next()
            right = self._sum()
            link = Operation(operator, (left, right))
            chain = link if chain is None else Operation("and", (chain, link))
            left = right
        return chain or left

    def _sum(self) -> Node:
        return self._from_the_left(["+", "-"], self._product)

    def _product(self) -> Node:
        return self._from_the_left(["*", "/", ".*", "./"], self._implicit_product)

    def _implicit_product(self) -> Node:
        node = last = self._coefficient()
        while _starts_a_factor(self._peek()) or (is_number(self._peek()) and self._number_may_follow(last)):
            last = self._coefficient()
            node = Operation("*", (node, last))
        return node

    @staticmethod
    def _number_may_follow(factor: Node) -> bool:
        """(a) 2 and a 2 are products, but 1 000 and -a 2 are errors."""
        if isinstance(factor, Operation):
            return factor.operator in ("()", "[]", "index", "!")
        return not isinstance(factor, Literal)

    def _coefficient(self) -> Node:
        """1/2a is half of a, though b/2a and -1/2a divide by 2a."""
        node = self._remainder()
        if (
            isinstance(node, Literal)
            and self._peek() == "/"
            and is_number(self._peek(1))
            and _starts_a_factor(self._peek(2))
        ):
            self._next()
            return Operation("/", (node, self._remainder()))
        return node

    def _remainder(self) -> Node:
        """% is a remainder before a number, a name or a bracket, and otherwise a percentage."""
        node = self._signed()
        while self._peek() in ("%", "mod"):
            if self._next() == "mod" or _starts_a_factor(self._peek()) or is_number(self._peek()):
                node = Operation("mod", (node, self._signed()))
            else:
                node = Operation("percent", (node,))
        return node

    def _signed(self) -> Node:
        if self._peek() in ("-", "+", "not"):
            operator = self._next()
            return Operation(operator, (self._signed(),))
        return self._power()

    def _power(self) -> Node:
        node = self._primary()
        while self._skip("!"):
            node = Operation("!", (node,))
        if self._skip("^", ".^"):
            return Operation("^", (node, self._signed()))
        return node

    def _primary(self) -> Node:
        token = self._next()
        if is_number(token):
            if re.fullmatch(r"[\d.]+[eE]([-+]|\.\d*)", token):
                raise InvalidError(f"the number {quote(token)} lacks its exponent")
            return Literal(token)
        if token in _RESERVED_WORDS or _STRING.fullmatch(token):
            return Literal(token)
        node: Node
        if token == "(":
            node = Operation("()", (self._assignment(),))
            self._expect(")")
        elif token == "[":
            node = Operation("[]", self._items("]"))
        elif not _NAME.fullmatch(token):
            raise InvalidError(f"{quote(token)} is not understood" if token else "it ends too soon")
        elif self._skip("("):
            node = Call(token, self._items(")"))
        else:
            node = Name(token)
        while self._skip("["):
            node = Operation("index", (node, *self._items("]")))
            if self._peek() == "(":
                raise InvalidError("an item of a list is called as a function")
        return node

    def _items(self, closing: str) -> tuple[Node, ...]:
        if self._skip(closing):
            return ()
        items = [self._assignment()]
        while self._skip(","):
            items.append(self._assignment())
        self._expect(closing)
        return tuple(items)
