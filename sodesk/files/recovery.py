"""Unsaved work, as it is kept away from the user's own file."""

import json
import time
from itertools import count
from pathlib import Path
from typing import NamedTuple

from sodesk.core import progress
from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError, write_atomically
from sodesk.files.scenarios import Source
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Model, Scenario, blank
from sodesk.scenario.view import ViewState

_CALLS_BETWEEN_PAUSES = 100
_PAUSE_SECONDS = 0.0002


class Work(NamedTuple):
    source: Source
    """The file as it was last read or saved."""
    scenario: Scenario
    view: ViewState


def keep(path: Path, work: Work) -> None:
    """For a worker thread. It pauses often, so that the window never waits long for the interpreter."""
    calls = count(1)

    def fields(value: object) -> object:
        if next(calls) % _CALLS_BETWEEN_PAUSES == 0:
            progress.checkpoint()
            time.sleep(_PAUSE_SECONDS)
        if isinstance(value, Model):
            return {key: item for key, item in value if key in value.model_fields_set}
        return str(value)

    source, scenario, view = work
    kept = {"name": source.name, "path": source.path, "text": source.text, "scenario": scenario, "view": view}
    data = bytearray()
    for piece in json.JSONEncoder(default=fields).iterencode(kept):
        data += piece.encode()
    write_atomically(path, bytes(data))


def recover(path: Path) -> Work:
    try:
        # A hook written in Python lets other threads run while a large file is parsed.
        kept = json.loads(path.read_bytes(), object_hook=lambda table: table)
        if kept["text"]:
            source = scenarios.parse(kept["text"], kept["name"], Path(kept["path"]) if kept["path"] else None)
        else:
            source = Source(blank(), ViewState(), kept["name"])
        return Work(source, Scenario.of(kept["scenario"]), ViewState.of(kept["view"]))
    except (OSError, ValueError, KeyError, TypeError, Fault) as error:
        raise ScenarioError(f"{path}: this work cannot be recovered: {error}") from None
