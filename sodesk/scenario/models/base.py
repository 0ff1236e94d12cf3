"""What every model shares."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, Self, get_args, get_origin

from pydantic import (
    BaseModel,
    ConfigDict,
    StrictStr,
    ValidationError,
)

from sodesk.core.progress import give_way
from sodesk.scenario.faults import Fault, Path, Unclear, quote, unknown
from sodesk.scenario.frozen import refuse_change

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
"""Our words for pydantic's kinds of error."""
_SCALARS = {str, int, float, bool}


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
            message = first["msg"].removeprefix("Value error, ").removeprefix("Input ")
            cause = _SHAPES.get(first["type"], message)
            if isinstance(first["input"], Unclear):
                cause = first["input"].reason
            elif isinstance(first["input"], str | int | float):
                cause += f", not {quote(first['input'])}"
            raise Fault((*path, *first["loc"]), cause) from None

    def plain(self) -> dict[str, Any]:
        """As a file holds it: only what was given. Unlike `model_dump`, it can rest, and has no serializer to build."""
        give_way()
        given = self.__pydantic_fields_set__
        fields = vars(self) | (self.__pydantic_extra__ or {})
        return {key: _plain(item) for key, item in fields.items() if key in given and item is not None}

    def check_keys(self, path: Path) -> None:
        """Raise a Fault at the first key that is none of the fields."""
        if self.__pydantic_extra__:
            key = next(iter(self.__pydantic_extra__))
            raise Fault((*path, key), unknown("key", key, type(self).model_fields))


def _plain(value: Any) -> Any:
    """A copy that can be changed, with a table for each model."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, Model):
        return value.plain()
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else value


class Noted(Model):
    note: StrictStr = ""


def _marked_in(annotation: Any, mark: object, path: Path) -> Iterator[Path]:
    arguments = get_args(annotation)
    origin = get_origin(annotation)
    if origin is Annotated:
        if mark in arguments[1:]:
            yield path
        else:
            yield from _marked_in(arguments[0], mark, path)
    elif origin is dict:
        yield from _marked_in(arguments[1], mark, (*path, "*"))
    elif origin is tuple:
        yield from _marked_in(arguments[0], mark, (*path, "*"))
    elif origin is not None:  # a union
        for alternative in arguments:
            yield from _marked_in(alternative, mark, path)
    elif isinstance(annotation, type) and issubclass(annotation, Model):
        yield from ((*path, *below) for below in marked_paths(annotation, mark))


@cache
def marked_paths(model: type[Model], mark: object) -> tuple[Path, ...]:
    """The paths below a model of the fields whose types carry a mark. "*" stands for any item of a table or a list."""
    return tuple(
        path
        for key, field in model.model_fields.items()
        for path in _marked_in(field.rebuild_annotation(), mark, (key,))
    )
