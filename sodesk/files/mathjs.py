"""Translate the math.js expressions of a SilverDecisions file into our formulas."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from sodesk.core import limits
from sodesk.scenario.expressions import FUNCTIONS
from sodesk.scenario.faults import quote

_TOKEN = re.compile(r"\s*((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?:[^\W\d]|\$)[\w$]*|[=!<>]=|\.[*/^]|\S)")
_CONSTANTS = {"e": "exp(1)", "E": "exp(1)", "pi": "acos(-1)", "PI": "acos(-1)", "true": "1", "false": "0"}
_RANDOM = re.compile(
    "random|randomInt|pickRandom|Uniform|Exponential|Normal|Pareto|Weibull|Triangular|Trapezoidal|LogNormal|Gamma"
    "|Loglogistic|Erlang|Bernoulli|Binomial|Geometric|Poisson"
)
_TEMPLATES = {
    ("pow", 2): "({0} ^ {1})",
    ("square", 1): "({0} ^ 2)",
    ("cube", 1): "({0} ^ 3)",
    ("nthRoot", 2): "(sign({0}) * abs({0}) ^ (1 / {1}))",
    ("fix", 1): "trunc({0})",
    ("gamma", 1): "factorial({0} - 1)",
    ("round", 1): "(sign({0}) * round(abs({0})))",
    ("round", 2): "(sign({0}) * round(abs({0}) * 10 ^ {1}) / 10 ^ {1})",
    ("combinations", 2): "round(factorial({0}) / factorial({1}) / factorial({0} - {1}))",
    ("fraction", 2): "({0} / {1})",
    ("mod", 2): "mod({0}, {1})",
    ("!", 1): "factorial({0})",
    ("not", 1): "({0} == 0)",
    ("and", 2): "(({0} != 0) * ({1} != 0))",
    ("or", 2): "max({0} != 0, {1} != 0)",
    ("xor", 2): "(({0} != 0) != ({1} != 0))",
}
_COMPARE, _SUM, _PRODUCT, _IMPLIED, _SIGN, _POWER, _ATOM = range(4, 11)
_BINDING = {
    "or": 1, "xor": 2, "and": 3, **dict.fromkeys(("==", "!=", "<", ">", "<=", ">="), _COMPARE),
    "+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "%": _PRODUCT, "mod": _PRODUCT, "^": _POWER,
}  # fmt: skip


class Term(NamedTuple):
    """Our text, and how tightly its last operation binds."""

    text: str
    binding: int = _ATOM
    is_percent: bool = False

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


class Function(NamedTuple):
    parameters: list[str]
    body: str
    scope: "Scope"


Scope = Mapping[str, Term | Function | None]
"""None marks a variable whose value was a random draw that is lost."""


class BrokenError(ValueError):
    """SilverDecisions could not evaluate it either."""


class RandomError(ValueError):
    """It makes a random draw."""


def translate(text: str, scope: Scope) -> Term:
    """Raises ValueError, with the cause."""
    if mixed := re.fullmatch(r"\s*(-?)(\d+) +(\d+)/(\d+)\s*", text):
        return Term("{}({} + {} / {})".format(*mixed.groups()), _SIGN)
    if repeating := re.fullmatch(r"\s*(-?)(\d*\.(\d*))\((\d{1,15})\)\s*", text):  # 0.(3) is a third
        sign, start, decimals, digits = repeating.groups()
        return Term(f"{sign}({start}0 + {int(digits)} / {'9' * len(digits)}{'0' * len(decimals)})", _SIGN)
    try:
        return _Parser(text, scope).whole()
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


class _Parser:
    def __init__(self, text: str, scope: Scope) -> None:
        if len(text) > limits.EXPRESSION_LENGTH:
            raise ValueError("it is too long")
        tokens = _TOKEN.findall(
            re.sub(r"\b(min|max|sum|mean)\(\[([^][]*)\]\)", r"\1(\2)", text.partition("#")[0].rstrip())
        )
        self._tokens, self._scope = (
            ["", "", *(token[1] if token in (".*", "./", ".^") else token for token in reversed(tokens))],
            scope,
        )

    def _take(self, wanted: str) -> bool:
        return self._tokens[-1] == wanted and bool(self._tokens.pop())

    def _need(self, wanted: str) -> None:
        if not self._take(wanted):
            raise ValueError(f"{quote(wanted)} is missing")

    def whole(self) -> Term:
        term = self._choice()
        if self._tokens[-1]:
            raise ValueError(f"{quote(self._tokens[-1])} is not understood")
        return term

    def _choice(self) -> Term:
        test = self._operation(1)
        if not self._take("?"):
            return test
        then = self._choice()
        self._need(":")
        return Term(f"if({test.text}, {then.text}, {self._choice().text})")

    @staticmethod
    def _begins_operand(token: str) -> bool:
        return token not in _BINDING and re.match(r"[\w$(.]", token) is not None

    def _operation(self, least: int) -> Term:
        left, compared = self._operand(), None
        while True:
            token = self._tokens[-1]
            is_implied = self._begins_operand(token)
            binding = _IMPLIED if is_implied else _BINDING.get(token, 0)
            if binding < least:
                return left
            token = "*" if is_implied else self._tokens.pop().replace("%", "mod")
            # As in math.js, 1/2a is half of a.
            is_fraction = (
                token == "/" and re.fullmatch(r"-?[\d.]+", left.text) and self._tokens[-1][:1].isdigit()
            )
            right = self._operation(_SIGN if token == "^" or is_fraction else binding + 1)
            binding = _PRODUCT if is_implied else binding
            if binding == _SUM and right.is_percent:  # 100 + 10% is 110
                left = Term(f"{left.within(_PRODUCT)} * (1 {token} {right.text})", _PRODUCT)
            elif binding == _COMPARE and compared:  # 1 < a < 3 is both comparisons
                left = Term(f"(({left.text}) * ({compared.within(_SUM)} {token} {right.within(_SUM)}))")
            elif (token, 2) in _TEMPLATES:
                left = self._call(token, [left, right])
            else:
                sides = left.within(binding + (binding in (_POWER, _COMPARE))), right.within(binding + 1)
                left = Term(f" {token} ".join(sides), binding)
            compared = right if binding == _COMPARE else None
            if len(left.text) > limits.EXPRESSION_LENGTH:
                raise ValueError("it is too long")

    def _operand(self) -> Term:
        token = self._tokens.pop() if self._tokens[-1] else ""
        if token in ("-", "+", "not"):
            inner = self._operation(_SIGN)
            return (
                self._call(token, [inner])
                if token == "not"
                else Term(token.strip("+") + inner.within(_POWER), _SIGN)
            )
        if token == "(":
            term = self._choice()
            self._need(")")
        elif re.match(r"\.?\d", token):
            term = Term(token)
        elif not self._begins_operand(token) and token != "mod":
            raise (
                ValueError(f"{quote(token)} is not understood")
                if token
                else BrokenError("it is empty, or ends too soon")
            )
        elif self._take("("):
            if _RANDOM.fullmatch(token) and token not in self._scope:
                raise RandomError("it is a random draw")
            arguments = list[Term]()
            while not self._take(")"):
                self._need(",") if arguments else None
                arguments.append(self._choice())
            term = self._call(token, arguments)
        else:
            term = self._variable(token)
        while self._take("!"):
            term = self._call("!", [term])
        if self._tokens[-1] == "%" and not self._begins_operand(self._tokens[-2]):
            self._tokens.pop()
            return Term(f"({term.within(_PRODUCT)} / 100)", is_percent=True)
        return term

    def _variable(self, name: str) -> Term:
        found = self._scope.get(name, Term(_CONSTANTS[name]) if name in _CONSTANTS else False)
        if found is None:
            raise RandomError(f"{name} is a random draw that was not saved")
        if not isinstance(found, Term):
            raise BrokenError(f"there is no variable {quote(name)}")
        return found

    def _call(self, name: str, arguments: list[Term]) -> Term:
        own, texts = self._scope.get(name), [term.within(_ATOM) for term in arguments]
        if isinstance(own, Function) and len(own.parameters) == len(arguments):
            return _Parser(
                own.body, {**own.scope, **dict(zip(own.parameters, arguments, strict=True))}
            ).whole()
        if (name, len(texts)) in _TEMPLATES:
            return Term(_TEMPLATES[name, len(texts)].format(*texts))
        if name in ("sum", "mean") and texts:
            return Term(f"(({' + '.join(texts)}){f' / {len(texts)}' * (name == 'mean')})")
        if name not in FUNCTIONS or not texts:
            raise ValueError(f"sodesk has no function {quote(name)} of {len(texts)} arguments")
        return Term(f"{name}({', '.join(term.text for term in arguments)})")
