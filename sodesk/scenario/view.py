"""What is being looked at, as opposed to what is being decided."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import Field, StrictStr

from sodesk.scenario.edits import apply
from sodesk.scenario.faults import Fault
from sodesk.scenario.items import rename
from sodesk.scenario.models import Model, Scenario

T = TypeVar("T")


def _is_like(value: object, model: object) -> bool:
    if isinstance(value, list) and isinstance(model, list):
        return all(_is_like(item, model[0] if model else "") for item in value)
    return type(value) is type(model) and (not isinstance(value, float) or abs(value) < 1e100)


_NAMING = {
    "beliefs": ("compare", "other", "observed", "subject", "known", "rivals", "member"),
    "amounts": ("subject", "known", "input 1", "input 2"),
}
"""For each section, the view settings that hold the name of one of its items, or a list of such names."""


class ViewState(Model):
    """What is being looked at. It is saved, but is never undone and changes no result."""

    selected: StrictStr = ""
    """An address, such as "beliefs.coin"."""
    items: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """By address, the settings of that item's workspace."""
    pinned: Scenario | None = None
    """The one that it is compared with."""

    @property
    def settings(self) -> dict[str, Any]:
        """Those of the selected item."""
        return self.items.get(self.selected, {})

    def setting(self, key: str, default: T) -> T:
        """One of the selected item's settings, if it is of the default's type: a file may have been edited by hand."""
        value = self.items.get(self.selected, {}).get(key, default)
        return value if _is_like(value, default) else default

    def with_settings(self, **settings: object) -> "ViewState":
        return self.with_settings_of(self.selected, settings)

    def with_settings_of(self, address: str, settings: Mapping[str, object]) -> "ViewState":
        merged = {**self.items.get(address, {}), **settings}
        kept = {key: value for key, value in merged.items() if value is not None}
        return self.model_copy(update={"items": {**self.items, address: kept}})

    def renamed(self, old: str, new: str) -> "ViewState":
        """An item's settings follow it to its new address, and so do those that name it, and its pinned copy."""
        section, _, was = old.partition(".")
        _, _, now = new.partition(".")

        def with_new_name(value: object) -> object:
            if isinstance(value, list | tuple):
                return [with_new_name(each) for each in value]
            return now if value == was else value

        def followed(settings: dict[str, Any]) -> dict[str, Any]:
            naming = _NAMING.get(section, ())
            return {key: with_new_name(value) if key in naming else value for key, value in settings.items()}

        items = {new if at == old else at: followed(each) for at, each in self.items.items() if at != new}
        pinned = self.pinned
        if pinned and pinned.section_of(old) and not pinned.section_of(new):
            with suppress(Fault):  # something else had that name then
                pinned = apply(pinned, rename(pinned, section, was, now))
        return self.model_copy(update={"items": items, "pinned": pinned})

    def only(self, scenario: Scenario) -> "ViewState":
        """Without the settings of items that are gone."""
        kept = {at: each for at, each in self.items.items() if each and scenario.section_of(at)}
        return self if kept == self.items else self.model_copy(update={"items": kept})
