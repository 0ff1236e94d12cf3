"""A page's settings: how an item is looked at, as opposed to what it is."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sodesk.core import limits
from sodesk.scenario.faults import unknown

Real = Annotated[float, Field(gt=-limits.MAGNITUDE, lt=limits.MAGNITUDE)]
Whole = Annotated[int, Field(ge=0)]


@dataclass(frozen=True)
class Prefixed:
    """Annotates a field that is itself `Settings`. Its keys are saved among the page's own, after this prefix."""

    prefix: str


class Settings(BaseModel):
    """Each page has a subclass, whose fields all have defaults. A file writes a space where a name has "_"."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def changed(self, values: Mapping[str, object]) -> Self:
        """With a caller's keyword arguments. Raises ValueError for one that is unknown or makes no sense."""
        fields = type(self).model_fields
        for name in values:
            if name not in fields:
                raise ValueError(unknown("setting", name, fields))
        kept = {name: getattr(self, name) for name in self.model_fields_set}
        try:
            return self.model_validate({**kept, **values})
        except ValidationError as error:
            first = error.errors()[0]
            raise ValueError(f"the setting {first['loc'][0]}: {first['msg']}") from None

    @classmethod
    def saved(cls, view: Mapping[str, object], prefix: str = "") -> Self:
        """From an item's saved view, which all its pages share. What makes no sense gives way to the default."""
        values: dict[str, object] = {}
        for name, field in cls.model_fields.items():
            key = prefix + name.replace("_", " ")
            nested = [each for each in field.metadata if isinstance(each, Prefixed)]
            if nested:
                assert isinstance(field.annotation, type) and issubclass(field.annotation, Settings)
                values[name] = field.annotation.saved(view, nested[0].prefix)
            elif key in view:
                values[name] = view[key]
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            wrong = {each["loc"][0] for each in error.errors()}
            return cls.model_validate({name: value for name, value in values.items() if name not in wrong})
