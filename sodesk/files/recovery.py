"""Unsaved work, as it is kept away from the user's own file."""

import json
import time
from itertools import count
from pathlib import Path

from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError, write_atomically
from sodesk.files.scenarios import Source
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Model, Scenario, blank
from sodesk.scenario.view import ViewState


def keep(path: Path, source: Source, scenario: Scenario, view: ViewState) -> None:
    """For a worker thread. It pauses often, so that the window never waits long for the interpreter."""
    calls = count(1)

    def fields(value: object) -> object:
        if not next(calls) % 100:
            time.sleep(0.0002)
        return (
            {key: item for key, item in value if key in value.model_fields_set}
            if isinstance(value, Model)
            else str(value)
        )

    kept = {"name": source.name, "path": source.path, "text": source.text, "scenario": scenario, "view": view}
    write_atomically(path, "".join(json.JSONEncoder(default=fields).iterencode(kept)).encode())


def recover(path: Path) -> tuple[Source, Scenario, ViewState]:
    """The file as it was last read or saved, and the work as it was left."""
    try:
        kept = json.loads(path.read_bytes())
        source = (
            scenarios.parse(kept["text"], kept["name"], kept["path"] and Path(kept["path"]))
            if kept["text"]
            else Source(blank(), ViewState(), kept["name"])
        )
        return source, Scenario.of(kept["scenario"]), ViewState.of(kept["view"])
    except (OSError, ValueError, KeyError, TypeError, Fault) as error:
        raise ScenarioError(f"{path}: this work cannot be recovered: {error}") from None
