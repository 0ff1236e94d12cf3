"""Whatever a reader is given, the answer is a result or a message."""

import copy
import json
import random
import tomllib
from contextlib import suppress
from functools import reduce
from operator import getitem

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

import sodesk
from sodesk.files import scenarios
from sodesk.files.tables import Request, Sheet, count_trials
from sodesk.pages.catalogue import addresses
from sodesk.scenario.faults import Fault
from sodesk.scenario.lessons.steps import needed_by
from sodesk.scenario.variables.formulas import Variables
from tests.everything import EVERYTHING, declared_keys, keys_given
from tests.files.test_silverdecisions import node

JUNK = [
    0,
    1,
    -1,
    2,
    0.5,
    1e-300,
    1e99,
    -1e99,
    10**18,
    float("nan"),
    float("inf"),
    True,
    "",
    "#",
    "x",
    "1/0",
    "a.b",
    "😀",
    [],
    [[]],
    [1],
    [0, 0],
    ["a", "a"],
    {},
    {"a": 1},
]
SMALL = [
    name
    for name in scenarios.examples()
    if name
    not in (
        "scheduler",
        "tacks",
        "kerrich",
        "famous-dice",
        "famous-coins",
        "modules",
        "medical-test",
        "pilot",
    )
]


def damaged(data, rng):
    """With one value replaced by junk or by another of its values, or dropped."""
    data, places, stack = (data := copy.deepcopy(data)), [], [data]
    while stack:
        holder = stack.pop()
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            stack += [holder[key]] * isinstance(holder[key], dict | list)
    (holder, key), (other, its), roll = rng.choice(places), rng.choice(places), rng.random()
    if roll < 0.2:
        del holder[key]
    else:
        alike = [
            each for each in JUNK if isinstance(each, int | float) == isinstance(holder[key], int | float)
        ]
        holder[key] = copy.deepcopy(other[its] if roll < 0.35 else rng.choice(alike if roll < 0.8 else JUNK))
    return data


def answer(path, item=""):
    """With an item, all of its pages too."""
    try:
        results = sodesk.evaluate(sodesk.load(path), [1])
    except sodesk.ScenarioError as error:
        assert str(error).startswith(str(path)) and "\n" not in str(error)
    else:
        assert json.dumps(results.to_dict(), allow_nan=False) and " nan" not in results.verdicts()
        if item in addresses(results.scenario):
            assert all(" nan" not in results.page(item, page).verdict for page in results.pages(item))


@pytest.mark.parametrize("name", SMALL)
def test_a_damaged_scenario(tmp_path, name, seed=0, rounds=12):
    rng, text = random.Random(f"{name} {seed}"), scenarios.examples()[name].read_text("utf-8")
    for _ in range(rounds):
        cut = rng.randrange(len(text))
        broken = (
            tomli_w.dumps(damaged(tomllib.loads(text), rng))
            if rng.random() < 0.85
            else text[:cut] + text[cut + rng.choice([1, 9, 10**6]) :]
        )
        (tmp_path / "x.toml").write_text(broken, "utf-8")
        answer(tmp_path / "x.toml")


WHOLE = scenarios.read(EVERYTHING).scenario
WHOLE_DATA = tomllib.loads(EVERYTHING.read_text("utf-8"))


def needed_for(path):
    """The item of tests/everything.toml at a path, and all that it uses, as plain data."""
    if len(path) == 1:
        return {"format": 1, path[0]: WHOLE_DATA[path[0]]}
    items = [path[:2]]
    if path[0] == "lessons":
        items += [tuple(step.show.split(".")) for step in WHOLE.lessons[path[1]].steps]
    data = {"format": 1}
    for section, name in (each for item in items for each in needed_by(WHOLE, item)):
        data.setdefault(section, {})[name] = WHOLE_DATA[section][name]
    return data


@pytest.mark.parametrize("key", sorted(declared_keys()))
def test_damage_to_each_key(tmp_path, key, seed=0, rounds=1):
    rng = random.Random(f"{key} {seed}")
    paths = [path for given, path in keys_given(WHOLE) if given == key]
    *above, last = path = min(paths, key=lambda path: len(needed_for(path)))  # the quickest to compute
    for _ in range(rounds):
        data = copy.deepcopy(needed_for(path))
        holder = reduce(getitem, above, data)
        holder.update(damaged({last: holder.pop(last)}, rng))
        (tmp_path / "x.toml").write_text(tomli_w.dumps(data), "utf-8")
        answer(tmp_path / "x.toml", ".".join(path[:2]))


@pytest.mark.parametrize("sure", [1e-300, 1e-12, 1 - 1e-16])
@pytest.mark.parametrize("family", ["normal", "lognormal", "gamma", "beta"])
def test_a_range_that_is_all_but_impossible_or_certain(tmp_path, family, sure):
    amount = {"family": family, "between": [0.2, 0.4], "sure": sure}
    (tmp_path / "x.toml").write_text(tomli_w.dumps({"format": 1, "amounts": {"x": amount}}), "utf-8")
    answer(tmp_path / "x.toml", "amounts.x")


def test_a_damaged_silverdecisions_file(tmp_path, seed=0, rounds=400):
    rng = random.Random(seed)
    inner = node(
        "chance",
        ("w", ["f(k)", 2], "p"),
        ("l", ["k", 0], "#"),
        code="f(x) = x^2",
        name="c",
        folded=True,
        expressionScope={"k": 1},
    )
    data = {
        "trees": [node("decision", ("a", 1, None, inner), ("b", "2k"))],
        "code": "k = 2; p = random()",
        "expressionScope": {"p": 0.2},
    }
    whole = {
        "title": "t",
        "rule": "max-min",
        "data": {
            **data,
            "texts": [{"value": "v"}],
            "payoffNames": ["a", None],
            "defaultCriterion1Weight": "2",
        },
    }
    for _ in range(rounds):
        (tmp_path / "x.json").write_text(json.dumps(damaged(whole, rng)))
        answer(tmp_path / "x.json")


PIECES = [
    *"()+-*/^,<>=!%?:#.[];\n \"'\\",
    "a",
    "b",
    "1",
    "0",
    "9e99",
    "log(",
    "if(",
    "min(",
    "mod(",
    "factorial(",
    "round(",
    "not ",
    "f(x)=",
]
FORMULAS = st.lists(st.sampled_from(PIECES), max_size=9).map("".join)


@given(text=FORMULAS)
@settings(max_examples=400)
def test_a_damaged_expression(tmp_path, text):
    with suppress(Fault):
        assert abs(Variables({"a": 2, "b": text})["b"]) <= 1e100
    (tmp_path / "x.json").write_text(json.dumps(node("decision", ("x", text), code=f"a = 2; {text}")))
    answer(tmp_path / "x.json")


CELLS = [
    *',;\t|\n\n\n"\r :-',
    "a",
    "b",
    "H",
    "T",
    "1",
    "2",
    "1.",
    "3,0",
    "Total",
    "Mean",
    "NA",
    "\x00",
    "---",
]
REQUESTS = [
    {},
    {"outcomes": ["H", "T"]},
    {"columns": ["a"]},
    {"columns": ["a"], "counts": ["b"]},
    {"counts": ["a"], "of": "b"},
    {"columns": ["a"], "by": "b"},
]


@given(
    st.sampled_from(["", "a,b\n"]),
    st.lists(st.sampled_from(CELLS), max_size=25).map("".join),
    st.sampled_from(REQUESTS),
)
@settings(max_examples=600)
def test_a_damaged_table(heading, text, asked):
    with suppress(sodesk.ScenarioError):
        assert len(count_trials(Sheet.of_text("x", "x", heading + text), Request(**asked)).outcomes) > 1
