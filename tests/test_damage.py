"""Whatever a reader is given, the answer is a result or a message."""

import copy
import json
import random
import tomllib
from contextlib import suppress

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

import sodesk
from sodesk.files import scenarios
from sodesk.files.tables import Request, Sheet, count_trials
from sodesk.scenario.faults import Fault
from sodesk.scenario.variables.formulas import Variables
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


def answer(path):
    try:
        results = sodesk.evaluate(sodesk.load(path), [1])
    except sodesk.ScenarioError as error:
        assert str(error).startswith(str(path)) and "\n" not in str(error)
    else:
        assert json.dumps(results.to_dict(), allow_nan=False) and " nan" not in results.verdicts()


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


def test_a_damaged_belief_that_may_change(tmp_path, seed=0, rounds=150):
    belief = {
        "outcomes": ["a", "b"],
        "null": [0.25, 0.75],
        "change": 0.1,
        "mixture": [{"name": "fair", "known": [0.25, 0.75]}, {"prior": [1, 2]}],
        "observations": ["a", {"a": 2, "b": 9}, "b"],
    }
    rng = random.Random(seed)
    for _ in range(rounds):
        broken = damaged({"format": 1, "beliefs": {"x": belief}}, rng)
        (tmp_path / "x.toml").write_text(tomli_w.dumps(broken), "utf-8")
        answer(tmp_path / "x.toml")


def test_a_damaged_scheduler(tmp_path, seed=0, rounds=60):
    data = sodesk.load("long-shot").to_dict()
    ((name, search),) = data["searches"].items()
    tree = data["trees"][search["tree"]]
    times = [{"label": each["label"], "time": 2.5} for each in tree["nodes"][tree["root"]]["decision"][:2]]
    rng = random.Random(seed)
    for _ in range(rounds):
        broken = damaged({**search, "must_look": True, "times": times}, rng)
        (tmp_path / "x.toml").write_text(tomli_w.dumps({**data, "searches": {name: broken}}), "utf-8")
        answer(tmp_path / "x.toml")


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
