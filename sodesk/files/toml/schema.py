"""A JSON Schema of the file format, for editors."""

from typing import Any

from sodesk.scenario.models import FORMAT, Scenario
from sodesk.scenario.view import ViewState


class _File(Scenario):
    """A sodesk scenario."""

    view: ViewState = ViewState()


def _strict(part: Any) -> Any:
    """The models keep unknown keys, to report them; an editor should mark them. TOML has no null."""
    if isinstance(part, list):
        return [_strict(each) for each in part if each != {"type": "null"}]
    if not isinstance(part, dict):
        return part
    kept = {
        key: _strict(each)
        for key, each in part.items()
        if each is not None and not (key == "title" and isinstance(each, str))
    }
    return {**kept, "additionalProperties": False} if "properties" in kept else kept


def schema() -> dict[str, Any]:
    made = _strict(_File.model_json_schema())
    made["properties"]["format"] = {"const": FORMAT}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **made, "required": ["format"]}
