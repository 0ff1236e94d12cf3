"""Input just past each limit on size is refused, with a message that gives the limit."""

import re

import pytest

import sodesk
from sodesk.core import limits

COIN = {"outcomes": ["a", "b"], "values": [1, 0]}
OPTION = {"label": "o", "belief": "coin"}


def names(count):
    return [f"n{i}" for i in range(count)]


def belief(**keys):
    return {"beliefs": {"x": {**COIN, **keys}}}


def run(**keys):
    return {"runs": {"x": {"trials": 2, "options": [OPTION], **keys}}}


def plan(**keys):
    goals = [{"label": "g", "when": ["done"], "value": 1}]
    return {"plans": {"x": {"horizon": 1, "goals": goals, "actions": {"do": {"add": ["done"]}}, **keys}}}


def hidden_coins(count):
    coins = names(count.bit_length())
    hidden = [{"belief": name, "outcomes": {"a": [name]}} for name in coins]
    return {"beliefs": dict.fromkeys(coins, COIN), **plan(hidden=hidden)}


def slow_search(time):
    options = [{"label": name, "to": name} for name in names(3)]
    draws = {
        name: {"belief": name, "chance": [{"label": "a", "value": 1}, {"label": "b"}]} for name in names(3)
    }
    return {
        "beliefs": dict.fromkeys(names(3), COIN),
        "trees": {"t": {"root": "r", "nodes": {"r": {"decision": options}, **draws}}},
        "searches": {"x": {"tree": "t", "times": [{"label": "n0", "time": time}]}},
    }


REFUSED = {
    "EXPRESSION_LENGTH": lambda n: {"variables": {"x": "+".join(["1"] * (n // 2 + 1))}},
    "OUTCOMES": lambda n: {"beliefs": {"x": {"outcomes": names(n)}}},
    "COMPONENTS": lambda n: belief(mixture=[{"prior": [1, 1]}] * n),
    "CONSTRAINED_OUTCOMES": lambda n: belief(
        outcomes=names(n), values=[0] * n, constraints=[{"sum": list(range(n)), "mean": 3}]
    ),
    "CONSTRAINTS": lambda n: belief(constraints=[{"sum": [1, 0], "at_most": 0.5}] * n),
    "COUNT": lambda n: belief(observations=[{"a": n}]),
    "GROUPS": lambda n: {"beliefs": dict.fromkeys(names(n), COIN), "groups": {"x": {"members": names(n)}}},
    "CORRELATED": lambda n: {
        "amounts": {name: {"mean": 0, "sd": 1} for name in names(n)},
        "correlations": {"x": {"amounts": names(n), "value": 0.1}},
    },
    "CRITERIA": lambda n: {
        "trees": {
            "x": {
                "root": "r",
                "criteria": dict.fromkeys(names(n), 1),
                "nodes": {"r": {"decision": [{"label": "a"}]}},
            }
        }
    },
    "HORIZON": lambda n: plan(horizon=n),
    "ACTIONS": lambda n: plan(actions={"{x}": {"for": [{"x": name} for name in names(n)], "add": ["done"]}}),
    "CANDIDATES": lambda n: plan(
        actions={"do": {"belief": "coin"}},
        thinks=[{"label": name, "belief": "coin", "probabilities": [0.5, 0.5]} for name in names(n)],
    ),
    "STARTS": hidden_coins,
    "SEARCH_SLOTS": slow_search,
    "CHOICES": lambda n: {"lessons": {"x": {"steps": [{"question": "Which?", "choices": names(n)}]}}},
    "RUN_TRIALS": lambda n: run(trials={"2": 1, str(n): 1}),
    "RUN_OPTIONS": lambda n: run(options=[{**OPTION, "label": name} for name in names(n)]),
}
"""By limit, the sections of a scenario of a given size."""


@pytest.mark.parametrize("name", REFUSED)
def test_one_too_many_is_refused(name):
    limit = getattr(limits, name)
    with pytest.raises(sodesk.ScenarioError, match=f"{limit:,}|{limit}|{re.escape(f'{limit:g}')}"):
        sodesk.from_dict({"format": 1, "beliefs": {"coin": COIN}, **REFUSED[name](limit + 1)})
