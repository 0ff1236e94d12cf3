"""Count the trials in a table, and print them or add them to a scenario."""

import argparse
import json
import os
import sys
import tempfile
import zlib
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

from sodesk.evaluation import Results
from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError
from sodesk.files.tables import Data, Request, Sheet, count_trials, pick_sheet, read_sheets
from sodesk.scenario.beliefs.edits import add_data
from sodesk.scenario.edits import apply
from sodesk.scenario.faults import Fault
from sodesk.scenario.groups.edits import gather
from sodesk.scenario.models import Scenario, blank
from sodesk.scenario.view import ViewState


def observe(options: argparse.Namespace) -> None:
    if options.belief and options.by:
        raise ScenarioError("--by makes several beliefs, so it cannot go with --belief")
    if options.group and not options.by:
        raise ScenarioError("--group needs --by, to say whose each row is")
    request = Request(
        options.column, options.count, options.of, options.by, options.outcomes, options.skip_others
    )
    sheet = pick_sheet(read_sheets(options.data), options.sheet, request.names)
    with _turn_to_write() if options.into else nullcontext():
        added, notices = _add_observations(options, sheet, request)
    results = Results(added)
    if options.json:
        sections = ("beliefs", "groups") if options.group else ("beliefs",)
        print(json.dumps({**{each: results.get(each) for each in sections}, "notices": notices}, indent=2))
    else:
        print(results.verdicts())
        for notice in notices:
            print(f"sodesk: {options.data}: {notice}", file=sys.stderr)


def _add_observations(
    options: argparse.Namespace, sheet: Sheet, request: Request
) -> tuple[Scenario, Sequence[str]]:
    """Count the trials, and save them if asked to. Returns a scenario of just what got any, and the notices."""
    if options.into and os.path.exists(options.into):
        source = scenarios.read(options.into)
    else:
        source = scenarios.Source(blank(), ViewState())
    source.check()
    scenario = source.scenario
    data = _count(sheet, request, scenario, options.belief)
    beliefs = {options.belief or name: observations for name, observations in data.beliefs.items()}
    try:
        for name, observations in beliefs.items():
            scenario = apply(scenario, add_data(scenario, name, data.outcomes, observations))
        if options.group:
            scenario = apply(scenario, gather(scenario, options.group, list(beliefs)))
    except Fault as fault:
        raise ScenarioError(f"{options.into or options.data}: {fault}") from None
    if options.into:
        if source.changed_on_disk():
            raise ScenarioError(f"{options.into}: another program has just changed it, so nothing was added")
        scenarios.save(source, scenario, source.view, options.into)
    groups = {options.group: scenario.groups[options.group]} if options.group else {}
    added = {name: scenario.beliefs[name] for name in (groups[options.group].members if groups else beliefs)}
    shown = {"variables": scenario.variables, "beliefs": added, "groups": groups}
    return blank().model_copy(update=shown), data.notices


def _turn_to_write() -> AbstractContextManager[object]:
    """Wait for any other `sodesk observe --into` of this user's, or one would save over the other's batch.

    One lock serves all scenarios, since a file may have several names, and it lies apart from them.
    """
    from filelock import FileLock

    user = zlib.crc32(os.fsencode(os.path.expanduser("~")))
    return FileLock(Path(tempfile.gettempdir()) / f"sodesk-observe-{user:08x}.lock")


def _count(sheet: Sheet, request: Request, scenario: Scenario, belief: str | None) -> Data:
    """A belief that is already there says what the outcomes are."""
    if belief not in scenario.beliefs:
        data = count_trials(sheet, request)
        existing = [name for name in data.beliefs if name in scenario.beliefs]
        if belief or not existing:
            return data
        belief = existing[0]
    outcomes = request.outcomes or scenario.beliefs[belief].outcomes
    return count_trials(sheet, replace(request, outcomes=outcomes))
