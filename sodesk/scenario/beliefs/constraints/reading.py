"""Reading typed constraints: "late is at most 30%", "on time is likelier than early", "the average is 4.5"."""

import re
from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from itertools import dropwhile, islice, pairwise
from typing import NamedTuple

from sodesk.core import limits
from sodesk.scenario.beliefs.constraints.sentences import NUMERAL, averages, tidy
from sodesk.scenario.faults import Unclear, quote, unknown
from sodesk.scenario.models import Belief, Number

Plain = dict[str, object]
"""A constraint as a file holds it."""


class UnreadableError(Exception):
    """Its text says why."""


class _Kind(Enum):
    OUTCOME = auto()
    AVERAGE = auto()
    EACH = auto()
    NUMBER = auto()
    TIMES = auto()
    PLUS = auto()
    MINUS = auto()
    NOT = auto()
    IS = auto()
    AS_LIKELY = auto()
    AT_LEAST = auto()
    AT_MOST = auto()
    OR_MORE = auto()
    OR_LESS = auto()
    BETWEEN = auto()
    TO = auto()
    LIKELIEST = auto()
    RAREST = auto()
    EQUALLY = auto()
    TOGETHER = auto()
    EXACTLY = auto()
    VAGUE = auto()
    GIVE_OR_TAKE = auto()
    END = auto()
    FILLER = auto()


_OFTEN = "(?:likely|probable|common|frequent|frequently|often)"
_GREATER = f"(?:more(?: {_OFTEN})?|likelier|commoner|greater|higher|larger|bigger) than|above|over|exceeds?"
_SMALLER = f"(?:less(?: {_OFTEN})?|rarer|fewer|lower|smaller) than|below|under"
_NO = "(?:not?|never|cannot|can't|does not|doesn't|isn't)(?: be)?"
_WORDS = {
    _Kind.AVERAGE: "(?:the )?(?:long-run |true )?(?:average|mean|expected|expectation)"
    "(?: (?:payoff|value|outcome|throw|roll|score|face))?|(?:it )?averages",
    _Kind.EACH: "(?:each|every|all)(?: (?:outcome|face|probability|one)s?)?",
    _Kind.TIMES: r"times|[*×x]",
    _Kind.PLUS: r"or|and|but|plus|[+,]",
    _Kind.MINUS: "minus|[-−–]",
    _Kind.NOT: "not|anything but",
    _Kind.IS: "is|are|will be|has|have|equals|happens|occurs|comes(?: up)?|==?",
    _Kind.AS_LIKELY: f"(?:just )?as {_OFTEN} as",
    _Kind.AT_LEAST: f"at least|{_GREATER}|{_NO} (?:{_SMALLER})|>=?|≥",
    _Kind.AT_MOST: f"at most|up to|{_SMALLER}|{_NO} (?:{_GREATER})|<=?|≤",
    _Kind.OR_MORE: "or (?:more|higher|above)",
    _Kind.OR_LESS: "or (?:less|lower|below|fewer)",
    _Kind.BETWEEN: "between|from",
    _Kind.TO: "to",
    _Kind.LIKELIEST: f"likeliest|commonest|most {_OFTEN}",
    _Kind.RAREST: f"rarest|least {_OFTEN}",
    _Kind.EQUALLY: f"equally {_OFTEN}",
    _Kind.TOGETHER: "together|combined|in total",
    _Kind.EXACTLY: "exactly",
    _Kind.VAGUE: "rare(?:ly)?|unlikely|seldom|usual(?:ly)?|common|often|much|very",
    _Kind.GIVE_OR_TAKE: r"±|\+ ?/? ?[-−]|plus or minus|give or take",
    _Kind.END: ";",
    _Kind.FILLER: "the|an?|probability|chance|of|of (?:the time|trials|cases)|on average|about|around|roughly|both"
    r"|it|its|die|coin|either|outcome|likely|being|in the long run|(?:I|we) (?:think|believe|know)(?: that)?|\.",
}
_PATTERNS = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _WORDS.items()}
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PARTS: dict[str, Number] = {
    "twice": 2,
    "half": 0.5,
    "third": "1/3",
    "quarter": 0.25,
    "fifth": 0.2,
    "tenth": 0.1,
}
_DIGITS = rf"(?:[.,]?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|(?:{'|'.join(_COUNTS)})\b)"
_NUMBER = re.compile(
    rf"(?P<top>{_DIGITS}) ?(?:/|(?:times? )?(?:in|out of)) ?(?P<bottom>{_DIGITS})"
    rf"|(?P<plain>[$€£¥]?{_DIGITS}(?: ?(?:k|m|bn|million|billion)\b)?)(?P<percent> ?(?:%|per ?cent\b))?",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+|\S")
_FORMULA = re.compile(r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)")
"""In brackets, nested up to three deep."""
_LONGEST_PHRASE = 8
"""Words and signs in one of `_WORDS`."""
_BOUNDS = (_Kind.AT_LEAST, _Kind.AT_MOST)
_KEYS = {_Kind.AT_LEAST: "at_least", _Kind.AT_MOST: "at_most", _Kind.IS: "mean"}
_MIRRORED = {_Kind.AT_LEAST: _Kind.AT_MOST, _Kind.AT_MOST: _Kind.AT_LEAST, _Kind.IS: _Kind.IS}


class _Token(NamedTuple):
    kind: _Kind
    text: str = ""
    number: Number = 0
    outcome: int | None = None
    """A number has one too, if it is an outcome's name."""


class _Side(NamedTuple):
    """The sum constant + coefficients.p."""

    coefficients: tuple[Number, ...]
    constant: Number


def _sum(a: Number, b: Number) -> Number:
    if not (a and b):
        return a or b
    return f"({a}) + ({b})" if isinstance(a, str) or isinstance(b, str) else tidy(a + b)


def _product(a: Number, b: Number) -> Number:
    if not (a and b):
        return 0
    if 1 in (a, b):
        return b if a == 1 else a
    return f"({a}) * ({b})" if isinstance(a, str) or isinstance(b, str) else tidy(a * b)


def _name_pattern(outcome: str) -> str:
    """In quotes, in P(), or bare. A bare one that is a number is left to be read as a number."""
    name = re.escape(" ".join(outcome.split()))
    marked = rf"""["“']{name}["”']|P\({name}\)"""
    is_number = NUMERAL.fullmatch(outcome) and outcome[0].isdigit()
    return marked if is_number or not name else rf"{marked}|{name}(?!(?<=\w)\w)"


def examples(belief: Belief) -> list[str]:
    """Sentences that could be typed for this belief."""
    first, second, *_ = belief.outcomes
    found = [f"{belief.outcomes[-1]} is at most 30%", f"{second} is likelier than {first}"]
    for name, values in list(averages(belief).items())[:1]:
        numbers = [each for each in values if not isinstance(each, str)] or [0]
        found.append(f"{name} is {0.3 * min(numbers) + 0.7 * max(numbers):.2g}")
    return found


class Reader:
    """For one belief. `read_number` turns digits into a number as the user's locale does."""

    def __init__(
        self, belief: Belief, variables: Collection[str], read_number: Callable[[str], Number]
    ) -> None:
        self._belief = belief
        self._size = len(belief.outcomes)
        self._variables = variables
        self._read_number = read_number
        self._names = [
            (i, re.compile(_name_pattern(name), flags))
            for flags in (re.NOFLAG, re.IGNORECASE)
            for i, name in enumerate(belief.outcomes)
        ]

    def read(self, text: str) -> list[Plain]:
        """One sentence may make several constraints, and a semicolon parts sentences."""
        if len(text) > limits.EXPRESSION_LENGTH:
            raise UnreadableError(f"a constraint may have at most {limits.EXPRESSION_LENGTH:,} characters")
        found: list[Plain] = []
        sentences, _ = _split(list(self._tokens(" ".join(text.split()))), [_Kind.END])
        clauses = [clause for tokens in sentences if tokens for clause in _clauses(tokens)]
        for count, constraint in enumerate(each for tokens in clauses for each in self._sentence(tokens)):
            if count > 2 * limits.CONSTRAINTS:  # the two ends of a range are one
                raise UnreadableError(f"a prior may have at most {limits.CONSTRAINTS} constraints")
            if (
                found
                and found[-1].keys() & constraint.keys() == {"sum"}
                and found[-1]["sum"] == constraint["sum"]
            ):
                found[-1].update(constraint)
            else:
                found.append(constraint)
        if not found:
            raise self._unreadable()
        return found

    def _unreadable(self) -> UnreadableError:
        return UnreadableError(f"type a constraint such as {' or '.join(map(quote, examples(self._belief)))}")

    # From text to tokens

    def _digits(self, text: str) -> float:
        if text.lower() in _COUNTS:
            return 1 + _COUNTS.index(text.lower())
        number = self._read_number(text)
        if isinstance(number, str):
            raise UnreadableError(
                number.reason if isinstance(number, Unclear) else f"{quote(text)} is no number"
            )
        return number

    def _number(self, match: re.Match[str]) -> _Token:
        if match["top"]:
            fraction = f"{self._digits(match['top'])}/{self._digits(match['bottom'])}"
            return _Token(_Kind.NUMBER, match[0], fraction)
        number = self._digits(match["plain"])
        if match["percent"]:
            number = tidy(number / 100)
        outcomes = self._belief.outcomes
        return _Token(
            _Kind.NUMBER, match[0], number, outcomes.index(match[0]) if match[0] in outcomes else None
        )

    def _candidates(self, text: str) -> Iterator[_Token]:
        """What the text may begin with. The longest wins, and then the first."""
        for outcome, pattern in self._names:
            if name := pattern.match(text):
                yield _Token(_Kind.OUTCOME, name[0], outcome=outcome)
        if number := _NUMBER.match(text):
            yield self._number(number)
        if formula := _FORMULA.match(text):
            yield _Token(_Kind.NUMBER, formula[0], formula[0][1:-1])
        word = next(_WORD.finditer(text))[0]
        if word in self._variables:
            yield _Token(_Kind.NUMBER, word, word)
        if named := _PARTS.get(word.lower().removesuffix("s")):
            yield _Token(_Kind.NUMBER, word, named)
        # An alternation takes its first match and not its longest, so each run of words is tried whole.
        for end in islice(_WORD.finditer(text), _LONGEST_PHRASE):
            phrase = text[: end.end()]
            yield from (
                _Token(kind, phrase) for kind, pattern in _PATTERNS.items() if pattern.fullmatch(phrase)
            )

    def _tokens(self, text: str) -> Iterator[_Token]:
        while text:
            token = max(self._candidates(text), key=lambda each: len(each.text), default=None)
            if token is None:
                word = next(_WORD.finditer(text.lstrip("\"“'") or text))[0]
                raise UnreadableError(unknown("outcome", word, self._belief.outcomes))
            text = text[len(token.text) :].lstrip()
            if token.kind != _Kind.FILLER:
                yield token
            if token.kind == _Kind.AVERAGE and token.text.lower().endswith("averages"):
                yield _Token(_Kind.IS)

    # From tokens to constraints

    def _sentence(self, tokens: list[_Token]) -> Iterator[Plain]:
        kinds = [token.kind for token in tokens]
        listed = _list_in(tokens)
        if _Kind.EXACTLY in kinds:
            raise UnreadableError(
                "a constraint must leave some room: give a narrow range, or drop “exactly” for a mean"
            )
        if _Kind.VAGUE in kinds:
            word = quote(tokens[kinds.index(_Kind.VAGUE)].text)
            raise UnreadableError(f"{word} needs a number: {self._unreadable()}")
        if listed and _Kind.TOGETHER not in kinds:
            yield from self._for_each(tokens, listed)
        elif _Kind.EACH in kinds:
            at = kinds.index(_Kind.EACH)
            for outcome in range(self._size):
                yield from self._sentence(
                    [*tokens[:at], _Token(_Kind.OUTCOME, outcome=outcome), *tokens[at + 1 :]]
                )
        elif kinds[-1] in (_Kind.LIKELIEST, _Kind.RAREST):
            subject = self._side(_without_is(tokens[:-1]), names_outcomes=True)
            relation = _Kind.AT_LEAST if kinds[-1] == _Kind.LIKELIEST else _Kind.AT_MOST
            for outcome in (i for i, each in enumerate(subject.coefficients) if not each):
                yield self._constraint(subject, relation, _Side(self._unit(outcome), 0))
        else:
            yield from self._chain(_as_chain([token for token in tokens if token.kind != _Kind.TOGETHER]))

    def _for_each(self, tokens: list[_Token], listed: slice) -> Iterator[Plain]:
        """The sentence holds for each outcome of a list, or says that they are equally likely."""
        before, after = (
            [token for token in part if token.kind != _Kind.EACH]
            for part in (tokens[: listed.start], tokens[listed.stop :])
        )
        if tokens[-1].kind == _Kind.EQUALLY:
            for first, second in pairwise(tokens[listed][::2]):
                yield from self._chain([first, _Token(_Kind.IS), second])
        else:
            for name in tokens[listed][::2]:
                yield from self._sentence([*before, name, *after])

    def _chain(self, tokens: list[_Token]) -> Iterator[Plain]:
        """Sides with a relation between each two, as in "10% < late < 30%"."""
        parts, relations = _split(tokens, list(_KEYS))
        if not relations or not all(parts):
            raise self._unreadable()
        if _has_margin(tokens):
            raise UnreadableError(
                "a margin may be a ratio or a difference: say “1.1 times as likely as”, or subtract the outcomes"
            )
        of_average = any(token.kind == _Kind.AVERAGE for token in tokens)
        for (left, right), relation in zip(pairwise(parts), relations, strict=True):
            factors: list[Number] = [1, 1]
            if [token.kind for token in left[-2:]] == [_Kind.NUMBER, _Kind.TIMES]:
                # "A is 3 times likelier than B", or "3 times rarer"
                factors[1 if relation == _Kind.AT_LEAST else 0] = left[-2].number
                left = left[:-2]
            first = self._side(left, names_outcomes=not of_average, factor=factors[0])
            is_union = set(first.coefficients) <= {0, 1}
            second = self._side(right, names_outcomes=is_union and not of_average, factor=factors[1])
            yield self._constraint(first, relation, second)

    def _unit(self, outcome: int) -> tuple[Number, ...]:
        return tuple(int(i == outcome) for i in range(self._size))

    def _average(self, text: str) -> tuple[Number, ...]:
        known = averages(self._belief)
        values = (
            known.get("the average payoff") if "payoff" in text.lower() else next(iter(known.values()), None)
        )
        if values is None:
            raise UnreadableError("an average needs a number for each outcome; first set them, under Payoffs")
        return values

    def _term(self, tokens: list[_Token], names_outcomes: bool) -> _Side:
        """Factors, and then what they multiply. A last number is an outcome, if it may be and one has that name."""
        if not tokens:
            raise self._unreadable()
        *before, last = tokens
        if before and before[-1].kind == _Kind.NOT and last.outcome is not None:
            inner = self._term([last], names_outcomes)
            term = _Side(tuple(_sum(1, _product(-1, each)) for each in inner.coefficients), 0)
            before.pop()
        elif last.kind == _Kind.AVERAGE:
            term = _Side(self._average(last.text), 0)
        elif last.outcome is not None and (names_outcomes or last.kind == _Kind.OUTCOME):
            term = _Side(self._unit(last.outcome), 0)
        elif last.kind == _Kind.NUMBER:
            term = _Side((0,) * self._size, last.number)
        else:
            raise self._unreadable()
        for token in before:
            if token.kind not in (_Kind.NUMBER, _Kind.TIMES):
                raise self._unreadable()
            if token.kind == _Kind.NUMBER:
                term = _scaled(term, token.number)
        return term

    def _side(self, tokens: list[_Token], names_outcomes: bool, factor: Number = 1) -> _Side:
        kinds = [token.kind for token in tokens]
        if _Kind.AS_LIKELY in kinds:  # what stands before it multiplies all that follows
            at = kinds.index(_Kind.AS_LIKELY)
            times = self._term([*tokens[:at], _Token(_Kind.NUMBER, number=factor)], names_outcomes=False)
            return self._side(tokens[at + 1 :], names_outcomes, times.constant)
        terms, signs = _split(tokens, [_Kind.PLUS, _Kind.MINUS])
        total = _Side((0,) * self._size, 0)
        for i, (term, sign) in enumerate(zip(terms, [_Kind.PLUS, *signs], strict=True)):
            if term or i == len(signs):  # or else it is what stands before a leading sign
                total = _added(
                    total, _scaled(self._term(term, names_outcomes), -1 if sign == _Kind.MINUS else 1)
                )
        return _scaled(total, factor)

    def _constraint(self, left: _Side, relation: _Kind, right: _Side) -> Plain:
        if not any(left.coefficients):
            if not any(right.coefficients):
                raise self._unreadable()
            return self._constraint(right, _MIRRORED[relation], left)
        coefficients, _ = _added(left, _scaled(right, -1))
        level = _sum(right.constant, _product(-1, left.constant))
        if set(coefficients) <= {0, 1} and not isinstance(level, str) and not 0 <= level <= 1:
            raise UnreadableError(
                f"a probability must be from 0 to 1, or a percentage such as 30%, not {level:g}"
            )
        return {"sum": list(coefficients), _KEYS[relation]: level}


def _scaled(side: _Side, factor: Number) -> _Side:
    return _Side(tuple(_product(each, factor) for each in side.coefficients), _product(side.constant, factor))


def _added(a: _Side, b: _Side) -> _Side:
    return _Side(tuple(map(_sum, a.coefficients, b.coefficients)), _sum(a.constant, b.constant))


def _split(tokens: list[_Token], at: Collection[_Kind]) -> tuple[list[list[_Token]], list[_Kind]]:
    """The stretches between tokens of these kinds, and those tokens' kinds."""
    parts: list[list[_Token]] = [[]]
    separators = []
    for token in tokens:
        if token.kind in at:
            parts.append([])
            separators.append(token.kind)
        else:
            parts[-1].append(token)
    return parts, separators


def _clauses(tokens: list[_Token]) -> Iterator[list[_Token]]:
    """Parts of a sentence that "and" joins, where each has a claim. One with no subject takes that of the first."""
    claims = [i for i, token in enumerate(tokens) if token.kind in (*_KEYS, _Kind.BETWEEN)]
    for before, after in pairwise(claims):
        joints = [i for i in range(before, after) if tokens[i].text.lower() in ("and", "but", ",")]
        if tokens[before].kind == _Kind.BETWEEN:
            joints = joints[1:]
        if joints:
            rest = list(dropwhile(lambda token: token.kind == _Kind.PLUS, tokens[joints[0] :]))
            yield tokens[: joints[0]]
            yield from _clauses(tokens[: claims[0]] + rest if rest[0] is tokens[after] else rest)
            return
    yield tokens


def _list_in(tokens: list[_Token]) -> slice | None:
    """The first run of outcomes such as "a, b and c", unless it is the two ends of a range."""
    letters = {"and": "&", ",": ",", "between": "b"}
    shape = "".join(
        "o" if each.outcome is not None else letters.get(each.text.lower(), " ") for each in tokens
    )
    found = re.search("(?<!b)o(,o)*(&o)+", shape)
    return slice(*found.span()) if found else None


def _has_margin(tokens: list[_Token]) -> bool:
    """As in "at least 10% more than", which is no chain of two relations."""
    return any(
        number.kind == _Kind.NUMBER and number.outcome is None and word.text.lower().endswith("than")
        for number, word in pairwise(tokens[1:])
    )


def _without_is(tokens: list[_Token]) -> list[_Token]:
    return [token for token in tokens if token.kind != _Kind.IS]


def _subject_first(tokens: list[_Token]) -> list[_Token]:
    """For "it is late at most 30%", "at most 30% are late", "late is 30% at most" and "late is likelier than not"."""
    tokens = list(dropwhile(lambda token: token.kind == _Kind.IS, tokens))
    kinds = [token.kind for token in tokens]
    if kinds[-1:] == [_Kind.NOT]:
        return [*tokens[:-1], _Token(_Kind.NUMBER, number=0.5)]
    if kinds[-1:] == [_Kind.AT_MOST]:
        return [*tokens[:-1], _Token(_Kind.OR_LESS)]
    if kinds[-1:] == [_Kind.AT_LEAST]:
        return [*tokens[:-1], _Token(_Kind.OR_MORE)]
    if not kinds or kinds[0] not in (*_BOUNDS, _Kind.BETWEEN):
        return tokens
    subject = kinds.index(_Kind.IS) + 1 if _Kind.IS in kinds else 2
    return [*tokens[subject:], _Token(_Kind.IS), *_without_is(tokens[:subject])]


def _as_chain(tokens: list[_Token]) -> list[_Token]:
    """The same sentence with its relations between its sides, and no word that they make needless."""
    tokens = _subject_first(tokens)
    kinds = [token.kind for token in tokens]
    at_most = _Token(_Kind.AT_MOST)
    verb = kinds.index(_Kind.IS) if _Kind.IS in kinds else None
    start = kinds.index(_Kind.BETWEEN) if _Kind.BETWEEN in kinds else verb
    if start is not None:
        subject = _without_is(tokens[:start])
        rest = _without_is(tokens[start + 1 :])
        if kinds[-1] in (_Kind.OR_MORE, _Kind.OR_LESS):
            return [*subject, at_most if kinds[-1] == _Kind.OR_LESS else _Token(_Kind.AT_LEAST), *rest[:-1]]
        if ends := _range_in(rest, is_announced=kinds[start] == _Kind.BETWEEN):
            return [*ends[0], at_most, *subject, at_most, *ends[1]]
    if any(kind in _BOUNDS for kind in kinds):
        return _without_is(tokens)
    return [token for i, token in enumerate(tokens) if token.kind != _Kind.IS or i == verb]


def _range_in(tokens: list[_Token], is_announced: bool) -> list[list[_Token]] | None:
    """The two ends of "10% and 30%", "10 to 30%", "10-30%" or "20 ± 10%", which are numbers and never outcomes."""
    parts, _ = _split(tokens, [_Kind.TO, _Kind.PLUS] if is_announced else [_Kind.TO])
    kinds = [token.kind for token in tokens]
    has_reach = kinds == [_Kind.NUMBER, _Kind.GIVE_OR_TAKE, _Kind.NUMBER]
    if has_reach or kinds == [_Kind.NUMBER, _Kind.MINUS, _Kind.NUMBER]:
        parts = [tokens[:1], tokens[2:]]
    if len(parts) != 2 or not all(parts):
        return None
    low, high = ([token._replace(outcome=None) for token in part] for part in parts)
    if high[-1].text.endswith(("%", "cent")) and NUMERAL.fullmatch(low[-1].text):
        in_percent = _product(low[-1].number, 0.01)
        low[-1] = low[-1]._replace(number=in_percent)
    if has_reach:
        return [[*low, _Token(sign), *high] for sign in (_Kind.MINUS, _Kind.PLUS)]
    return [low, high]
