"""Scenarios in a Python program: frozen, varied, made from data and saved."""

import copy
import pickle
import tomllib
from typing import get_origin

import numpy as np
import pytest

import sodesk
from sodesk.files import scenarios
from sodesk.scenario import models
from sodesk.scenario.edits import Edit, apply, put
from sodesk.scenario.frozen import FrozenDict, FrozenList

TEXT = """format = 1
[variables]
wtp = 20000  # a year
[trees.care]
root = "choose"
nodes.choose.decision = [{ label = "treat", value = "0.5 * wtp - 15000" }, { label = "wait", value = 0 }]
"""


@pytest.fixture
def care(tmp_path):
    (path := tmp_path / "care.toml").write_text(TEXT)
    return sodesk.load(path)


def best(scenario):
    return sodesk.evaluate(scenario).get("trees", "care", "best")


def mutable_parts(value):
    if isinstance(value, dict | list) and not isinstance(value, FrozenDict | FrozenList):
        yield value
    inner = vars(value) if isinstance(value, models.Model) else value
    if isinstance(inner, dict | list | tuple):
        for item in inner.values() if isinstance(inner, dict) else inner:
            yield from mutable_parts(item)


def test_a_change_in_place_is_refused_with_the_way_to_do_it(care):
    with pytest.raises(TypeError, match="with_variables"):
        care.variables["wtp"] = 5e4
    with pytest.raises(TypeError, match="from_dict"):
        care.trees["care"].start = 3
    with pytest.raises(TypeError, match="from_dict"):
        care.beliefs.update(coin={})
    assert best(care) == ["wait"]
    assert best(care.with_variables(wtp=np.int64(50_000))) == ["treat"]
    assert best(care) == ["wait"]


def test_nothing_inside_is_mutable_even_after_edits_and_copies():
    for name in scenarios.examples():
        scenario = scenarios.read_example(name).scenario
        edits = [
            put(("beliefs", "new"), {"outcomes": ["a", "b"], "observations": [{"a": 1, "b": 2}]}),
            put(("beliefs", "new", "observations", 0, "b"), None),
            Edit("rename", ("beliefs", "new"), "newer"),
            put(("variables",), None),
        ]
        for version in (scenario, apply(scenario, edits), copy.deepcopy(scenario)):
            assert not list(mutable_parts(version)), name


def test_every_table_of_every_model_is_declared_frozen():
    for model in vars(models).values():
        if isinstance(model, type) and issubclass(model, models.Model):
            for name, field in model.model_fields.items():
                if get_origin(field.annotation) is dict:
                    assert FrozenDict in field.metadata and isinstance(field.default, FrozenDict), name


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"wpt": 1}, "no variable"),
        ({"wtp": None}, "number"),
        ({"wtp": "1 / 0"}, "wtp"),
        ({"wtp": np.nan}, "wtp"),
    ],
)
def test_a_bad_variable_is_refused(care, values, cause):
    with pytest.raises(sodesk.ScenarioError, match=cause):
        care.with_variables(**values)


def test_from_dict_takes_numpy_and_keeps_nothing_of_its_input():
    coin = {
        "outcomes": np.array([0, 1]),
        "prior": np.array([2.0, 3.0]),
        "observations": [{np.int64(1): np.int32(5)}],
    }
    scenario = sodesk.from_dict({"format": np.int64(1), "beliefs": {"coin": coin}})
    coin["observations"].clear()
    results = sodesk.evaluate(scenario, trials=np.array([1, 5]))
    assert results.get("beliefs", "coin", "mean") == pytest.approx([0.2, 0.8])
    assert results.trials == (1, 5)


@pytest.mark.parametrize(
    "data", [[], {}, {"format": 1, "beliefs": 3}, {"format": 1, "beliefs": {"b": {"outcomes": ["a"]}}}]
)
def test_from_dict_refuses_faults(data):
    with pytest.raises(sodesk.ScenarioError):
        sodesk.from_dict(data)


def test_a_save_keeps_comments_and_reads_back(care, tmp_path):
    path = tmp_path / "mine.toml"
    care.with_variables(wtp=5e4).save(path)
    assert path.read_text() == TEXT.replace("20000", "50000.0")
    made = sodesk.from_dict(tomllib.loads(TEXT))
    made.save(str(path))
    assert sodesk.load(path) == made == care == sodesk.from_dict(care.to_dict())
    assert best(pickle.loads(pickle.dumps(care)).with_variables(wtp=5e4)) == ["treat"]
    with pytest.raises(sodesk.ScenarioError):
        care.save(tmp_path)


def test_loading_and_evaluating_compile_a_tree_once(monkeypatch):
    from sodesk.scenario.trees import compile as compiling

    compiled = []
    real = compiling.compile_node
    monkeypatch.setattr(compiling, "compile_node", lambda *given: compiled.append(1) or real(*given))
    nodes = {"r": {"decision": [{"label": "a", "value": 1}, {"label": "b", "value": 2}]}}
    scenario = sodesk.from_dict({"format": 1, "trees": {"t": {"root": "r", "nodes": nodes}}})
    assert sodesk.evaluate(scenario).get("trees", "t", "best") == ["b"] and len(compiled) == 1
