"""Tables and lists that cannot be changed in place.

Results are cached by the identity of a scenario's parts, so a part that changed would go on giving its old answer.
"""

from typing import Any, NoReturn, Self, TypeVar, get_args

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from sodesk.core.progress import give_way

K = TypeVar("K")
V = TypeVar("V")


def refuse_change(*_arguments: object, **_keywords: object) -> NoReturn:
    raise TypeError(
        "a scenario cannot be changed in place. Make a new one with scenario.with_variables(name=value), "
        "or change data = scenario.to_dict() and call sodesk.from_dict(data)"
    )


def _after_giving_way(key: K) -> K:
    give_way()
    return key


class FrozenDict(dict[K, V]):
    __slots__ = ()
    __setitem__ = __delitem__ = __ior__ = refuse_change
    clear = pop = popitem = setdefault = update = refuse_change

    def __reduce__(self) -> tuple[type[Self], tuple[dict[K, V]]]:
        """Copying and unpickling would otherwise fill an empty one."""
        return type(self), (dict(self),)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: GetCoreSchemaHandler) -> CoreSchema:
        """Validate as a dict, and then freeze. A worker can rest at each key."""
        keys, values = map(handler.generate_schema, get_args(source) or (Any, Any))
        keys = core_schema.no_info_after_validator_function(_after_giving_way, keys)
        return core_schema.no_info_after_validator_function(cls, core_schema.dict_schema(keys, values))


class FrozenList(list[V]):
    """For free-form values, whose readers expect a list as the file has it. Declared fields are tuples."""

    __slots__ = ()
    __setitem__ = __delitem__ = __iadd__ = __imul__ = refuse_change
    append = clear = extend = insert = pop = remove = reverse = sort = refuse_change

    def __reduce__(self) -> tuple[type[Self], tuple[list[V]]]:
        return type(self), (list(self),)


def frozen(value: Any) -> Any:
    """A free-form value, frozen all the way down."""
    if isinstance(value, dict):
        return FrozenDict({key: frozen(item) for key, item in value.items()})
    if isinstance(value, list):
        return FrozenList(map(frozen, value))
    if isinstance(value, tuple):
        return tuple(map(frozen, value))
    return value
