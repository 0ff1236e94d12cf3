"""The shape of a scenario. Whether it makes sense is found when an item is compiled.

Every field has a default and unknown keys are kept, so that half-finished work opens and saves.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    StrictBool,
    StrictInt,
    StrictStr,
    ValidationError,
)
from pydantic.json_schema import SkipJsonSchema

from sodesk.scenario.faults import Fault, Path, quote, unknown
from sodesk.scenario.frozen import FrozenDict, frozen, refuse_change

FORMAT = 1


def _number(value: object) -> int | float | str:
    if isinstance(value, int | float | str) and not isinstance(value, bool):
        return value
    raise ValueError("should be a number, or a formula in quotes")


def _name(value: object) -> str:
    if isinstance(value, str | int | float):
        return str(value).lower() if isinstance(value, bool) else str(value)
    raise ValueError("should be a name in quotes")


def _tallies(batch: dict[str, object], prefix: str = "") -> Iterator[tuple[str, int]]:
    for name, count in batch.items():
        if isinstance(count, dict):  # TOML reads { 0.5 = 3 } as { 0 = { 5 = 3 } }
            yield from _tallies(count, f"{prefix}{name}.")
        elif isinstance(count, int | float) and not isinstance(count, bool) and count >= 0 and count % 1 == 0:
            yield prefix + name, int(count)
        else:
            raise ValueError(f"the count of {quote(prefix + name)} should be a whole number, 0 or more")


def _observation(value: object) -> str | dict[str, int]:
    return FrozenDict(_tallies(value)) if isinstance(value, dict) else _name(value)


def _curve(value: object) -> "int | float | str | Points":
    if not isinstance(value, list | tuple):
        return _number(value)
    if all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in value):
        return tuple((_number(x), _number(y)) for x, y in value)
    raise ValueError("should be a formula in x, or points such as [[0, 0], [10, 1]]")


T = TypeVar("T")
Table = Annotated[dict[str, T], FrozenDict]
"""Every field that holds a dict is one of these, with `FrozenDict()` for its default."""
FreeForm = Annotated[Any, AfterValidator(frozen)]
Number = Annotated[int | float | str, PlainValidator(_number, json_schema_input_type=float | str)]
Name = Annotated[str, PlainValidator(_name, json_schema_input_type=float | str)]
Observation = Annotated[
    str | dict[str, int], PlainValidator(_observation, json_schema_input_type=float | str | dict[str, int])
]
Points = tuple[tuple[Number, Number], ...]
Curve = Annotated[int | float | str | Points, PlainValidator(_curve, json_schema_input_type=Number | Points)]

_SHAPES = {
    "tuple_type": "should be a list in [square brackets]",
    "dict_type": "should be a table",
    "model_type": "should be a table",
    "string_type": "should be text in quotes",
    "bool_type": "should be true or false",
    "int_type": "should be a whole number",
    "missing": "is missing",
    "too_long": "has too many items",
}


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)

    __setattr__ = __delattr__ = refuse_change

    @classmethod
    def of(cls, data: object, path: Path = ()) -> Self:
        """Validate plain data, which stands at `path`."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            first = error.errors()[0]
            cause = _SHAPES.get(first["type"]) or first["msg"].removeprefix("Value error, ").removeprefix(
                "Input "
            )
            if isinstance(first["input"], str | int | float):
                cause += f", not {quote(first['input'])}"
            raise Fault((*path, *first["loc"]), cause) from None

    def plain(self) -> dict[str, Any]:
        """As a file holds it: only what was given."""
        return self.model_dump(exclude_unset=True, exclude_none=True)

    def check_keys(self, path: Path) -> None:
        for key in self.__pydantic_extra__ or ():
            raise Fault((*path, key), unknown("key", key, type(self).model_fields))


class Noted(Model):
    note: StrictStr = ""


class Prior(Noted):
    prior: tuple[Number, ...] | None = None
    known: tuple[Number, ...] | None = None
    interval: tuple[Number, ...] | None = None


class Urn(Prior):
    weight: Number = 1


class Secret(Model):
    """A hidden coin or die."""

    odds: tuple[Number, ...] = ()
    seed: StrictInt = 0
    throws: StrictInt = 0
    revealed: StrictBool = False


class Belief(Prior):
    outcomes: tuple[Name, ...] = ()
    values: tuple[Number, ...] | None = None
    mixture: tuple[Urn, ...] | None = None
    observations: tuple[Observation, ...] = ()
    secret: Secret | None = None


class Utility(Noted):
    curve: Curve | None = None
    upper: Curve | None = None
    lower: Curve | None = None
    fall_at: Number | None = None
    recover_at: Number | None = None
    falls: Literal["below", "above"] = "below"
    halts: StrictBool = False
    follows: Literal["total", "last"] = "total"


class Branch(Noted):
    label: Name = ""
    value: Number | None = None
    p: Number | None = None
    to: Name | None = None


class Node(Noted):
    decision: tuple[Branch, ...] | None = None
    chance: tuple[Branch, ...] | None = None
    belief: Name | None = None
    hidden: StrictBool = False
    event: Name | None = None
    """Chance nodes that are alike are one event, unless this differs."""

    @property
    def key(self) -> str:
        return "chance" if self.decision is None else "decision"

    @property
    def branches(self) -> tuple[Branch, ...]:
        return self.decision or self.chance or ()


Rule = Literal["max-expected", "min-expected", "maximin", "maximax", "minimax", "minimin"]


class Tree(Noted):
    root: Name = ""
    rule: Rule = "max-expected"
    utility: Name | None = None
    start: Number = 0
    studies: Table[tuple[Name, ...]] = FrozenDict()
    fixed_cost: Number = 0
    trial_cost: Number = 0
    decisions: Number = 1
    nodes: Table[Node] = FrozenDict()


class Look(Model):
    label: Name = ""
    value: Number = 0


class Search(Noted):
    tree: Name = ""
    seconds_per_look: Number = 1
    stop_value: Points = ()
    seed: StrictInt = 0
    looks: tuple[Look, ...] = ()


class Option(Noted):
    label: Name = ""
    belief: Name = ""
    values: tuple[Number, ...] | None = None
    utility: Name | None = None
    stop_on: tuple[Name, ...] = ()


class Run(Noted):
    trials: Number | None = None
    start: Number = 0
    starts_on: Literal["upper", "lower"] = "upper"
    steps: Literal["add", "multiply"] = "add"
    utility: Name | None = None
    quit_at: Number | None = None
    switching: StrictBool = False
    doubt: Number = 1
    options: tuple[Option, ...] = ()


class Effect(Noted):
    add: tuple[Name, ...] = ()
    remove: tuple[Name, ...] = ()
    value: Number = 0


class Action(Effect):
    needs: tuple[Name, ...] = ()
    unless: tuple[Name, ...] = ()
    cost: Number = 0
    belief: Name | None = None
    outcomes: Table[Effect] = FrozenDict()


class Goal(Noted):
    label: Name = ""
    when: tuple[Name, ...] = ()
    value: Number = 0


class Inference(Noted):
    when: tuple[Name, ...] = ()
    then: Name = ""


class Step(Noted):
    action: Name = ""
    outcome: Name | None = None


class Started(Model):
    """The action under way, and the facts that have been seen to hold, or not to, since it began."""

    action: Name = ""
    seen: tuple[Name, ...] = ()
    absent: tuple[Name, ...] = ()


class Plan(Noted):
    start: tuple[Name, ...] = ()
    horizon: Number | None = None
    goals: tuple[Goal, ...] = ()
    rules: tuple[Inference, ...] = ()
    history: tuple[Step, ...] = ()
    started: Started | None = None
    watched: tuple[Step, ...] = ()
    care: Number = 0.5
    actions: Table[Action] = FrozenDict()


class Change(Model):
    """Set what is at a path, or add to the list there. With neither, remove it."""

    at: tuple[StrictStr | StrictInt, ...] = ()
    value: FreeForm = None
    add: tuple[FreeForm, ...] | None = None


class LessonStep(Model):
    text: StrictStr = ""
    show: StrictStr = ""
    view: Table[FreeForm] = FrozenDict()
    edits: tuple[Change, ...] = ()
    pinned: tuple[Change, ...] = ()
    """From this step's scenario to the one that it is compared with."""
    question: StrictStr = ""
    choices: tuple[Name, ...] = ()
    answer: Name | None = None


class Lesson(Noted):
    steps: tuple[LessonStep, ...] = ()


class Scenario(Model):
    format: StrictInt = FORMAT
    title: StrictStr = ""
    notes: StrictStr = ""
    variables: Table[Number] = FrozenDict()
    beliefs: Table[Belief] = FrozenDict()
    utilities: Table[Utility] = FrozenDict()
    trees: Table[Tree] = FrozenDict()
    searches: Table[Search] = FrozenDict()
    runs: Table[Run] = FrozenDict()
    plans: Table[Plan] = FrozenDict()
    lessons: Table[Lesson] = FrozenDict()
    notices: Annotated[tuple[StrictStr, ...], SkipJsonSchema(), Field(exclude=True)] = ()
    """From reading another program's file. They are not saved."""

    def section(self, name: str) -> dict[str, Any]:
        items: dict[str, Any] = getattr(self, name)
        return items

    def section_of(self, address: str) -> str:
        """Empty unless there is an item at this address."""
        section, _, name = address.partition(".")
        items = getattr(self, section) if section in Scenario.model_fields else None
        return section if isinstance(items, dict) and name in items else ""


def blank() -> Scenario:
    return Scenario(format=FORMAT)
