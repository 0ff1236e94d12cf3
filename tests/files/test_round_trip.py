import json
import tomllib
from pathlib import Path

import jsonschema
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from sodesk.cli.main import main
from sodesk.files import recovery, scenarios
from sodesk.files.toml.schema import schema
from sodesk.scenario.lessons.changes import changed, difference
from sodesk.scenario.models import Scenario, blank
from sodesk.scenario.view import ViewState

SCHEMA = schema()
TEXT = st.text(st.sampled_from("ab1 .#=\"'\\[]{},\n\r\té☃\x00\x7f"), max_size=5)
PLAIN = {
    "string": TEXT,
    "integer": st.integers(-(2**63), 2**63 - 1),
    "number": st.floats(allow_nan=False),
    "boolean": st.booleans(),
}


def anything(part):
    """Whatever the schema allows."""
    if "$ref" in part:
        return anything(SCHEMA["$defs"][part["$ref"].rpartition("/")[2]])
    if "anyOf" in part:
        return st.one_of([*map(anything, part["anyOf"])])
    if "enum" in part or "const" in part:
        return st.sampled_from(part.get("enum") or [part["const"]])
    if "properties" in part:
        own = {key: anything(each) for key, each in part["properties"].items()}
        return st.fixed_dictionaries({key: own.pop(key) for key in part.get("required", ())}, optional=own)
    if part.get("type") == "object":
        inner = part.get("additionalProperties", True)
        return st.dictionaries(
            TEXT, st.integers(0, 9) if inner in (True, {"type": "integer"}) else anything(inner), max_size=3
        )
    if part.get("type") == "number" and "maximum" in part:
        return st.floats(part["minimum"], part["maximum"])
    if "prefixItems" in part:
        return st.tuples(*map(anything, part["prefixItems"]))
    return (
        st.lists(anything(part["items"]), max_size=3)
        if part.get("type") == "array"
        else PLAIN.get(part.get("type"), TEXT)
    )


SCENARIOS = anything(SCHEMA).map(scenarios.split)
UNSHRUNK = settings(phases=[Phase.generate])
"""To shrink a failure among whole scenarios takes many minutes."""


@UNSHRUNK
@given(SCENARIOS, SCENARIOS)
def test_any_scenario_saves_and_loads_to_an_equal_one(first, second):
    source = scenarios.Source(blank(), ViewState())
    for scenario, view in (first, second):  # the second is written over the first
        source = scenarios.parse(scenarios.to_text(source, scenario, view), "x")
        assert (source.scenario, source.view) == (scenario, view)
        assert [list(source.scenario.section(key)) for key in ("beliefs", "trees")] == [
            list(scenario.beliefs),
            list(scenario.trees),
        ]


@UNSHRUNK
@given(SCENARIOS, SCENARIOS)
def test_a_difference_leads_from_one_scenario_to_the_other(first, second):
    assert changed(first[0], difference(first[0], second[0])) == second[0].model_copy(
        update={"lessons": first[0].lessons}
    )


@UNSHRUNK
@given(work=SCENARIOS)
def test_any_work_can_be_recovered(tmp_path, work):
    recovery.keep(tmp_path / "kept.json", recovery.Work(scenarios.read_example("bet"), *work))
    assert recovery.recover(tmp_path / "kept.json")[1:] == work


def test_the_schema_accepts_the_examples_and_marks_a_misspelt_key(capsys):
    assert main(["schema"]) == 0
    validator = jsonschema.Draft202012Validator(json.loads(capsys.readouterr().out))
    for file in scenarios.examples().values():
        validator.validate(tomllib.loads(file.read_text("utf-8")))
    with pytest.raises(jsonschema.ValidationError, match="outcoms"):
        validator.validate({"format": 1, "beliefs": {"b": {"outcoms": []}}})


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    (path := tmp_path / "x.toml").write_text("format = 1\n")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(scenarios.ScenarioError, match="No space left"):
        scenarios.save(scenarios.read(path), Scenario(title="new"), ViewState(), path)
    assert [*tmp_path.iterdir()] == [path] and path.read_text() == "format = 1\n"


def test_the_desktop_entry(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert main(["desktop"]) == 0
    assert '" -m sodesk %f' in (tmp_path / "applications/sodesk.desktop").read_text() and [
        *tmp_path.rglob("sodesk.svg")
    ]


def test_a_file_that_the_first_release_saved_opens_whole():
    """The file is never to be edited."""
    path = Path(__file__).with_name("format_1.toml")
    source, saved = scenarios.read(path), tomllib.loads(path.read_text("utf-8"))
    source.check()
    view = saved.pop("view")
    assert json.loads(json.dumps(source.scenario.plain())) == saved
    assert (source.view.selected, source.view.items) == (view["selected"], view["items"])
    assert (
        source.view.pinned.beliefs["train"].observations == source.scenario.beliefs["train"].observations[:-2]
    )


def test_a_table_can_give_its_place_to_a_plain_value():
    source = scenarios.parse("format = 1\n[trees.t.criteria]\ncost = 1\n", "x")
    scenario = Scenario.of({"trees": {"t": {"root": "start"}}})
    saved = tomllib.loads(scenarios.to_text(source, scenario, source.view))
    assert saved["trees"] == {"t": {"root": "start"}}
